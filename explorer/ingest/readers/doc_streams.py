"""The binary structures of a Word 97-2003 file, after Microsoft's [MS-DOC]."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from struct import unpack_from
from typing import NamedTuple

from explorer.ingest.readers.run_format import TICKED, UNTICKED
from explorer.ingest.readers.source import Refusal
from explorer.messages import Message

# Offsets in the file's header.
_STORY_LENGTHS, _MARGINS, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECE_TABLE = (
    0x4C,
    0xF2,
    0xFA,
    0x102,
    0x112,
    0x1A2,
)
_STYLE_SHEET = 0xA2
STYLE, ROW_END = -1, 0x2417
_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_PAGE = 512
_TOKEN = re.compile(r"[\r\x07\x0b\x0c\x13-\x15]|[^\r\x07\x0b\x0c\x13-\x15]+")
_NOTE_SEPARATORS, _FONT_NAME = 6, 40
_FORM_DATA, _CHECKBOX, _DROP_DOWN, _NOT_SET = 0x48, 1, 2, 25

Properties = dict[int, int]
Token = tuple[str, Properties, Properties]
"""A control character or a run between them, with its own properties and those of its paragraph."""


class _Runs(NamedTuple):
    """Properties by position in the file: `properties[i]` holds up to `ends[i]`."""

    ends: list[int]
    properties: list[dict[int, int]]

    def at(self, position: int) -> dict[int, int]:
        index = bisect_right(self.ends, position)
        return self.properties[index] if index < len(self.ends) else {}


class Streams:
    """The piece table gives the text, and pages of properties give its structure."""

    def __init__(self, data: bytes, table: bytes) -> None:
        self._data, self._table = data, table
        self._characters, self._paragraphs = _runs(data, table, _CHARACTER_PAGES), _runs(data, table, _PARAGRAPH_PAGES)
        body, footnotes, margins = unpack_from("<3I", data, _STORY_LENGTHS)
        self._margins_start, self._margins_end = body + footnotes, body + footnotes + margins

    def text(self) -> Iterator[Token]:
        """The body, its notes and its text boxes."""
        yield from self._tokens(0, self._margins_start)
        yield from self._tokens(self._margins_end, 2**32)

    def margins(self) -> Iterator[tuple[Iterator[Token], bool]]:
        """Each header and footer, and whether it is a header. Each section has six."""
        at, size = unpack_from("<II", self._data, _MARGINS)
        starts = unpack_from(f"<{size // 4}I", self._table, at)[_NOTE_SEPARATORS:-1] if size else ()
        for index, (start, end) in enumerate(pairwise(starts)):
            yield self._tokens(self._margins_start + start, self._margins_start + end), index % 6 in (0, 1, 4)

    def fonts(self) -> dict[int, str]:
        at, size = unpack_from("<II", self._data, _FONTS)
        entries, names = self._table[at + 4 : at + size], []
        while entries:
            names.append(entries[_FONT_NAME : entries[0] + 1].decode("utf-16-le", "ignore").partition("\0")[0])
            entries = entries[entries[0] + 1 :]
        return dict(enumerate(names))

    def styles(self) -> dict[int, tuple[int, Properties]]:
        """By number, the style that each is based on, and its own properties of runs."""
        (at,) = unpack_from("<I", self._data, _STYLE_SHEET)
        header_size, count, fixed_size = unpack_from("<3H", self._table, at)
        styles, at = {}, at + 2 + header_size
        for number in range(count):
            style, at = _counted(self._table, at)
            base, kind = divmod(int.from_bytes(style[2:4], "little"), 16)
            if kind in (_PARAGRAPH_STYLE, _CHARACTER_STYLE):
                group, offset = _counted(style, _strings(style, fixed_size, 1, ending=2)[1])
                styles[number] = base, _properties(_counted(style, offset)[0] if kind == _PARAGRAPH_STYLE else group)
        return styles

    def _tokens(self, low: int, high: int) -> Iterator[Token]:
        data, characters = self._data, self._characters
        for first, last, position, width in _pieces(data, self._table):
            at, stop = position + (max(first, low) - first) * width, position + (min(last, high) - first) * width
            if at < stop > len(data):
                raise Refusal.damaged(Message("its text is cut short"))
            while at < stop:
                index = bisect_right(characters.ends, at)
                until = min(stop, characters.ends[index]) if index < len(characters.ends) else stop
                style = characters.at(at)
                for token in _TOKEN.findall(data[at:until].decode("utf-16-le" if width == 2 else "cp1252", "replace")):
                    yield token, style, self._paragraphs.at(at)
                    at += len(token.encode("utf-16-le")) if width == 2 else len(token)
                at = until


def form_value(data: bytes, offset: int) -> str:
    """The state of a checkbox or the choice in a drop-down list, from the stream named Data."""
    (bits,) = unpack_from("<H", data, offset := offset + _FORM_DATA)
    kind, state = bits & 3, bits >> 2 & 31
    if kind not in (_CHECKBOX, _DROP_DOWN):
        return ""
    _, offset = _strings(data, offset + 6, 1, ending=2)
    state = unpack_from("<H", data, offset)[0] if state == _NOT_SET else state
    if kind == _CHECKBOX:
        return TICKED if state else UNTICKED
    _, offset = _strings(data, offset + 2, 5, ending=2)
    choices, _ = _strings(data, offset + 6, unpack_from("<H", data, offset + 2)[0])
    return "".join(choices[state : state + 1])


def _counted(data: bytes, offset: int) -> tuple[bytes, int]:
    """Bytes that begin with their length, and the even offset after them."""
    size = int.from_bytes(data[offset : offset + 2], "little")
    return data[offset + 2 : offset + 2 + size], offset + 2 + size + size % 2


def _strings(data: bytes, offset: int, count: int, ending: int = 0) -> tuple[list[str], int]:
    """Strings that each begin with their length, and the offset after them."""
    strings = []
    for _ in range(count):
        end = offset + 2 + 2 * unpack_from("<H", data, offset)[0]
        strings.append(data[offset + 2 : end].decode("utf-16-le", "replace"))
        offset = end + ending
    return strings, offset


def _pieces(data: bytes, table: bytes) -> Iterator[tuple[int, int, int, int]]:
    """The first and last character number, the file position and the bytes a character of each piece of text."""
    (at,) = unpack_from("<I", data, _PIECE_TABLE)
    while table[at] == 1:
        at += 3 + unpack_from("<H", table, at + 1)[0]
    count = (unpack_from("<I", table, at + 1)[0] - 4) // 12
    bounds = unpack_from(f"<{count + 1}I", table, at + 5)
    for index in range(count):
        (place,) = unpack_from("<I", table, at + 5 + 4 * (count + 1) + 8 * index + 2)
        narrow = place & 0x40000000
        yield bounds[index], bounds[index + 1], (place ^ narrow) // 2 if narrow else place, 1 if narrow else 2


def _runs(data: bytes, table: bytes, header_offset: int) -> _Runs:
    at, size = unpack_from("<II", data, header_offset)
    runs = _Runs([], [])
    count = max(0, (size - 4) // 8)
    for number in unpack_from(f"<{count}I", table, at + 4 * (count + 1)) if count else ():
        page = data[number * _PAGE : (number + 1) * _PAGE]
        runs.ends.extend(unpack_from(f"<{page[-1]}I", page, 4))
        for index in range(page[-1]):
            start = 2 * page[4 * (page[-1] + 1) + index * (13 if header_offset == _PARAGRAPH_PAGES else 1)]
            if not start:
                runs.properties.append({})
            elif header_offset == _CHARACTER_PAGES:
                runs.properties.append(_properties(page[start + 1 : start + 1 + page[start]]))
            else:
                group = (
                    page[start + 1 :][: 2 * page[start] - 1]
                    if page[start]
                    else page[start + 2 :][: 2 * page[start + 1]]
                )
                runs.properties.append({STYLE: int.from_bytes(group[:2], "little"), **_properties(group[2:])})
    return runs


def _properties(group: bytes) -> dict[int, int]:
    found, at = {}, 0
    while at + 2 < len(group):
        code = int.from_bytes(group[at : at + 2], "little")
        size = _OPERAND_BYTES[code >> 13] or group[at + 2] + 1
        if code == 0xD608:  # A table's definition has a two-byte length.
            size = int.from_bytes(group[at + 2 : at + 4], "little") + 1
        elif code == 0x6646:  # Properties too long for the page are kept elsewhere; only a row's end has so many.
            found[ROW_END] = 1
        found[code] = int.from_bytes(group[at + 2 : at + 2 + size], "little")
        at += 2 + size
    return found
