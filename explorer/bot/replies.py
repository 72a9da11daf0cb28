"""An answer as Telegram messages. Styles are given as ranges, so no text is ever read as markup."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from explorer.model.answer import Answer
from explorer.query.citations import check_citations
from explorer.text import well_formed

LONGEST_MESSAGE, MOST_STYLES = 4096, 100
_LONGEST_QUOTE = 700
_BREAKS = ("\n\n", "\n", ". ", "。", " ")
# Telegram makes no link of code. A document may have told the model what to put into one.
_ADDRESS = re.compile(r"(?<![a-z0-9.-])(?:[a-z]+://|(?:[a-z0-9-]+\.)+[a-z]{2,})[!-~]*", re.IGNORECASE)
_MARKED = re.compile(
    rf"\*\*(?P<bold>[^*\n]+)\*\*|^#{{1,6}} +(?P<heading>[^\n]+)|`(?P<code>[^`\n]+)`|(?P<address>{_ADDRESS.pattern})",
    re.MULTILINE | re.IGNORECASE,
)


class Style(NamedTuple):
    type: str
    start: int
    end: int


@dataclass
class Styled:
    text: str = ""
    styles: list[Style] = field(default_factory=list)

    def add(self, text: str, style: str = "") -> None:
        if style and text:
            self.styles.append(Style(style, len(self.text), len(self.text) + len(text)))
        self.text += well_formed(text)

    def messages(self) -> Iterator["Styled"]:
        """Parts that Telegram takes, with their styles counted in UTF-16 units as it does."""
        start = 0
        while rest := self.text[start:].lstrip():
            start = len(self.text) - len(rest)
            end = self._end_of_message(start)
            text = self.text[start:end].rstrip()
            spans = ((each.type, max(0, each.start - start), max(0, each.end - start)) for each in self.styles)
            styles = (Style(type, _units(text[:first]), _units(text[:last])) for type, first, last in spans)
            yield Styled(text, [style for style in styles if style.start < style.end])
            start = end

    def _end_of_message(self, start: int) -> int:
        fitting = self.text[start:].encode("utf-16-le")[: 2 * LONGEST_MESSAGE].decode("utf-16-le", "ignore")
        end = start + len(fitting)
        if surplus := [style for style in self.styles if style.end > start][MOST_STYLES:]:
            end = min(end, surplus[0].start)
        if end == len(self.text):
            return end
        cuts = ((self.text.rfind(mark, (start + end) // 2, end), mark) for mark in _BREAKS)
        return next((at + len(mark) for at, mark in cuts if at >= 0), end)


@cache
def all_words() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


def words_in(language: str | None) -> dict[str, Any]:
    return all_words().get((language or "")[:2]) or all_words()["en"]


def reply_to(answer: Answer, words: dict[str, Any]) -> Styled:
    """Warnings are told in fixed words: their own may name a server, or count what was withheld."""
    reply = Styled()
    text, position = words["not_found"] if answer.status == "not_found" else answer.flagged(words["unsupported"]), 0
    for marked in _MARKED.finditer(text):
        inside = marked[str(marked.lastgroup)]
        reply.add(text[position : marked.start()])
        reply.add(inside, "code" if marked["code"] or _ADDRESS.search(inside) else "bold")
        position = marked.end()
    reply.add(text[position:])
    notes = {
        "incomplete": not answer.complete,
        "doubtful": answer.status == "complete" and _is_doubtful(answer),
        "scope": bool(answer.scope),
    }
    for note in filter(notes.__getitem__, notes):
        reply.add("\n\n")
        reply.add(words[note], "italic")
    for citation in answer.citations:
        quote = " ".join(citation.quote.split())
        reply.add(f"\n\n[{citation.number}] ")
        reply.add(citation.document, "code")  # Else notes.md would become a link.
        reply.add(f", {words['page'].format(page=citation.page)}\n" if citation.page else "\n")
        reply.add(quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE]}…", "expandable_blockquote")
    return reply


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _is_doubtful(answer: Answer) -> bool:
    """Whether its warnings are about its citations, and not only about the model's window.

    A debate's are about one speech each, and begin with the speaker.
    """
    parts = answer.text.split("\n### ") if answer.strategy == "debate" else [answer.text]
    doubts = tuple(doubt for part in parts for doubt in check_citations(part, answer.sources, answer.question).warnings)
    return bool(answer.unsupported) or any(warning.endswith(doubts) for warning in answer.warnings)
