"""The text as the language rules read it, cut into sentences, with the way back to the original offsets."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from explorer.lang import ANY, SMALL
from explorer.lang.alphabets import in_one_alphabet
from explorer.lang.found import Sentence
from explorer.lang.sentences import sentences
from explorer.model.parsed import Block, Mark, Parsed
from explorer.text import trimmed

LONGEST_SENTENCE = 1500
"""Text with no full stops is cut at this length, which bounds both a quote and the work of any rule."""

_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_STRESS = "\u0300\u0301"
_BLANK = re.compile("[\x00-\x09\x0b-\x1f\x7f-\xa0\u2000-\u200a\u202f\ud800-\udfff]")
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
# Checkboxes, a form's blanks, and the raised number of a footnote.
_NO_WORD = re.compile(r"___+|[☐☑☒□✓✔✅]|\[[ xX]\]|[⁰¹²³⁴-⁹](?:(?<=[^\W\d]{3}.)|(?<=[.,;:)»”].))[⁰¹²³⁴-⁹]*")
_ADDRESS = re.compile(
    r"(?:\b(?:https?|ftp|file)://|\bwww\.)[^\s<>«»\u3000-\u9fff\uff00-\uffef]*[^\s<>«».,;:!?)\]\"'\u3000-\uffef]"
    r"|(?<![\w.+-])[a-zA-Z0-9][a-zA-Z0-9_.+-]{0,63}@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+"
    r"|(?<!\S)#[^\W\d][\w/-]*"
)
_BOILERPLATE = re.compile(f"©|{ANY.documents.boilerplate}", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")
_ONLY_WORDS = re.compile(r"\w(?:[\w ,-]{0,200}\w)?")
_LINE = re.compile(r"[^\n]+")
_UNFINISHED = re.compile(rf"(?:[,(«“—–-]|\b(?:[{SMALL}]{{1,3}}|{ANY.grammar.unfinished}))$")


class Cleaned:
    """`text`, `blocks` and `marks` are those of the document, less stress marks, control characters and addresses.

    A letter typed in the wrong alphabet is put right.
    """

    def __init__(self, parsed: Parsed) -> None:
        text, self._removed = _without_invisibles(parsed.text)
        self._gaps = [offset - index for index, offset in enumerate(self._removed)]
        text = _NO_WORD.sub(lambda mark: " " * len(mark[0]), _BLANK.sub(" ", text))
        if "\n>" in text:
            text = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
        self.with_addresses = text
        self._masks: set[int] = set()
        if "://" in text or "www." in text or "@" in text or "#" in text:
            text = _ADDRESS.sub(self._mask, text)
        self.text = in_one_alphabet(text)
        self.blocks = parsed.blocks or tuple(Block("paragraph", *m.span()) for m in re.finditer(r"(?:.+\n?)+", text))
        self.marks = sorted(parsed.marks, key=lambda mark: mark.start)
        self._paged = len(parsed.page_starts) > 2
        if self._removed:
            at = self.offset
            self.marks = [mark._replace(start=at(mark.start), end=at(mark.end)) for mark in self.marks]
            if parsed.blocks:
                self.blocks = tuple(
                    b._replace(start=at(b.start), end=at(b.end), cells=tuple((at(x), at(y)) for x, y in b.cells))
                    for b in parsed.blocks
                )

    def _mask(self, address: re.Match[str]) -> str:
        """The bar keeps the words on either side of an address from being read as one name."""
        self._masks.add(address.start())
        return "|".ljust(len(address[0]))

    def offset(self, offset: int) -> int:
        """Of a place in the original text."""
        return offset - bisect_left(self._removed, offset)

    def original(self, offset: int) -> int:
        """A removed mark stays with the letter before it."""
        return offset + bisect_right(self._gaps, offset) if self._gaps else offset

    def sentences(self, with_numbers: bool = False) -> list[Sentence]:
        """Everything but code, struck-out text, boilerplate and the running heads of pages.

        A cell that has no letter names nothing, unless a profile's pattern says so: then ask `with_numbers`.
        """
        found = []
        mark_starts = [mark.start for mark in self.marks]
        seen: Counter[str] = Counter()
        for index, block in enumerate(self.blocks):
            for start, end in self._stretches(block, with_numbers):
                # A mask's blanks are trimmed, so a quote that ended with its bar would end inside the address.
                while end > start and end - 1 in self._masks:
                    _, end = trimmed(self.text, start, end - 1)
                text = self.text[start:end].replace("\n", " ")
                if not text or (len(text) < 120 and _BOILERPLATE.search(text)):
                    continue
                if self._paged and len(text) < 120 and not block.cells:
                    seen[shape := re.sub(r"\d+", "", text)] += 1
                    if seen[shape] > 2 and not text.endswith("."):
                        continue
                inside = self.marks[bisect_left(mark_starts, start) : bisect_left(mark_starts, end)]
                marks: tuple[Mark, ...] = tuple(mark for mark in inside if mark.end <= end) if inside else ()
                found.append(Sentence(text, start, block.kind, index, marks))
        return found

    def _stretches(self, block: Block, with_numbers: bool) -> Iterator[tuple[int, int]]:
        if block.kind in ("code", "struck"):
            return
        for cell in block.cells or ((block.start, block.end),):
            if block.cells and not with_numbers and not _LETTER.search(self.text, *cell):
                continue
            if block.cells and (words := _ONLY_WORDS.fullmatch(self.text, *cell)):
                yield words.span()
                continue
            for line in _unwrapped_lines(self.text, *cell):
                for start, end in (
                    [trimmed(self.text, *line)] if block.kind == "heading" else _sentences(self.text, *line)
                ):
                    while end - start > LONGEST_SENTENCE:
                        window = self.text[start : start + LONGEST_SENTENCE]
                        cut = max(window.rfind(stop, LONGEST_SENTENCE // 2) for stop in ";,，")
                        cut = start + 1 + (cut if cut > 0 else max(window.rfind(" "), LONGEST_SENTENCE // 2))
                        yield trimmed(self.text, start, cut)
                        start = trimmed(self.text, cut, end)[0]
                    if start < end:
                        yield start, end


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A full stop inside a short bracket, as in "(b. 1961)", ends nothing."""
    opened = None
    for first, last in sentences(text, start, end):
        first, opened = first if opened is None else opened, None
        is_open = text.rfind("(", first, last) > text.rfind(")", first, last)
        if is_open and text.find(")", last, min(end, last + 100)) >= 0:
            opened = first
        else:
            yield first, last


def _without_invisibles(text: str) -> tuple[str, list[int]]:
    """Accents join their letters and stress marks go. Also returns the offsets of the characters removed."""
    pieces: list[str] = []
    removed, position = [], 0
    for match in () if text.isascii() else _INVISIBLE.finditer(text):
        if match.start() > position:
            pieces.append(text[position : match.start()])
        if pieces and not (match[0] in _STRESS and "\u0400" <= pieces[-1][-1] <= "\u04ff"):
            composed = unicodedata.normalize("NFC", pieces[-1][-1] + match[0])
            if len(composed) == 1:
                pieces[-1] = pieces[-1][:-1] + composed
        removed.append(match.start())
        position = match.end()
    return "".join(pieces) + text[position:], removed


def _unwrapped_lines(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Split at the line breaks that a writer made, and not at those that the page's width made."""
    if text.find("\n", start, end) >= 0:
        lines = [line for match in _LINE.finditer(text, start, end) if (line := trimmed(text, *match.span()))]
        lines = [(a, b) for a, b in lines if a < b]
        width = max((b - a for a, b in lines), default=0)
        for (line_start, line_end), (next_start, next_end) in pairwise(lines):
            first_word = text[next_start:next_end].partition(" ")[0]
            was_full = 30 <= width <= 200 and line_end - line_start + len(first_word) >= max(0.8 * width, 30)
            continues = first_word[0].islower() or _UNFINISHED.search(text, max(line_start, line_end - 6), line_end)
            if not was_full and not continues:
                yield start, line_end
                start = next_start
    yield start, end
