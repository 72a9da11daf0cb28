"""What the three writers share: the numbers of the sources, their wording, and pictures."""

import base64
import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from explorer.errors import InputError
from explorer.export.tables import printable
from explorer.model.graph import Quote
from explorer.model.paper import Block, Line, Paper
from explorer.text import well_formed

_WORDS: dict[str, dict[str, str]] = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
_PIXELS_ACROSS = 2_000
_SANS_SERIF = "DejaVu Sans"
"""Where there is neither Arial nor Helvetica."""
_LINK = re.compile(r"href\s*=|<!ENTITY", re.IGNORECASE)


def words_in(language: str) -> dict[str, str]:
    return _WORDS.get(language, _WORDS["en"])


class Source(NamedTuple):
    number: int
    place: str
    words: str
    remark: str


class Typesetter:
    def __init__(self, paper: Paper) -> None:
        self._paper, self._numbers = paper, paper.sources()
        self.words = words_in(paper.language)
        self.blocks = [block for block in paper.blocks if block.rows]

    def numbers(self, line: Line) -> list[int]:
        return sorted(self._numbers[quote] for quote in line.quotes)

    def place(self, quote: Quote) -> str:
        return one_line(
            self.words["page"].format(file=quote.document, page=quote.page) if quote.page else quote.document
        )

    def attribution(self, block: Block) -> Line:
        """The line under a quotation."""
        return Line(self.place(block.line.quotes[0]), block.line.quotes)

    def sources(self) -> Iterator[Source]:
        for quote, number in self._numbers.items():
            words = self.words["quoted"].format(one_line(quote.text)) if quote.text else ""
            yield Source(number, self.place(quote), words, self._paper.remarks.get(quote, ""))


def one_line(text: str) -> str:
    return " ".join(printable(well_formed(text)).split())


def lines_of(text: str) -> list[str]:
    """A note keeps its own line breaks."""
    return [line for line in map(one_line, text.splitlines()) if line]


def png(svg: str) -> bytes:
    from resvg_py import svg_to_bytes

    try:
        # A pinned picture may come from somebody else's workspace, and a link in it would read a file of ours.
        if _LINK.search(svg):
            raise ValueError("it links to a file")
        return svg_to_bytes(svg, background="#fff", width=_PIXELS_ACROSS, sans_serif_family=_SANS_SERIF)
    except ValueError as error:
        raise InputError("A picture cannot be drawn: {reason}.", reason=error) from error


def data_address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
