"""A PDF's links. Each is a rectangle over the page, so its words are looked up again in the text that was rebuilt."""

import ctypes
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from explorer.model.parsed import Mark, Parsed


class Link(NamedTuple):
    """The link is on the words' occurrence number `place`, of `occurrences` on its page."""

    target: str
    words: re.Pattern[str]
    place: int
    occurrences: int


def links_on(page: Any, layer: Any, characters: str) -> Iterator[Link]:
    """Links to other files and to the web. `characters` has one for each of the text layer's indexes."""
    position, link, area = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page.raw, position, link):
        target = _target(page.pdf.raw, pdfium.FPDFLink_GetAction(link))
        if not target or not pdfium.FPDFLink_GetAnnotRect(link, area):
            continue
        # A thin strip, since the rectangle often touches the lines and letters around it.
        left, right, middle = (
            min(area.left, area.right) + 1,
            max(area.left, area.right) - 1,
            (area.top + area.bottom) / 2,
        )
        words = re.findall(r"\w+", layer.get_text_bounded(left, middle - 1, right, middle + 1))
        if not words:
            continue
        pattern = re.compile(r"\W{1,5}".join(words))
        index = pdfium.FPDFText_GetCharIndexAtPos(layer.raw, left, middle, 8, 8)
        if starts := [found.start() for found in pattern.finditer(characters)]:
            nearest = min(starts, key=lambda start: abs(start - index))
            yield Link(target, pattern, starts.index(nearest), len(starts))


def link_marks(parsed: Parsed, pages: Sequence[Sequence[Link]]) -> tuple[Mark, ...]:
    """A link whose words cannot be told from others like them is left out."""
    marks = []
    for links, start, end in zip(pages, parsed.page_starts, (*parsed.page_starts[1:], len(parsed.text)), strict=False):
        for link in links:
            found = list(link.words.finditer(parsed.text, start, end))
            if len(found) == link.occurrences:
                marks.append(Mark("link", *found[link.place].span(), link.target))
    return tuple(sorted(set(marks), key=lambda mark: (mark.start, mark.target)))


def _target(document: Any, action: Any) -> str:
    buffer = ctypes.create_string_buffer(4096)
    if action and pdfium.FPDFAction_GetType(action) == pdfium.PDFACTION_URI:
        pdfium.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    elif action:
        pdfium.FPDFAction_GetFilePath(action, buffer, len(buffer))
    return buffer.value.decode("utf-8", "replace")
