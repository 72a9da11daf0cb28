"""Word 97-2003 files, after Microsoft's [MS-DOC]: the piece table gives the text, and property pages its structure."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from struct import unpack_from
from typing import Any, NamedTuple

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.source import Refusal, Source
from explorer.ingest.readers.wordlike import Writer, field_link
from explorer.messages import Message
from explorer.model.parsed import Parsed

_FIRST_WORD_97 = 0xC1
_ENCRYPTED, _SECOND_TABLE = 0x100, 0x200
# Offsets in the file's header.
_STORY_LENGTHS, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECE_TABLE = 0x4C, 0xFA, 0x102, 0x1A2
_IN_TABLE, _ROW_END, _LIST, _LIST_LEVEL, _OUTLINE = 0x2416, 0x2417, 0x460B, 0x260A, 0x2640
_PAGE_BEFORE = 0x2407
_DELETED, _BOLD, _HIDDEN = 0x0800, 0x0835, 0x083C
_ON = (1, 0x81)
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_STYLE = -1
_PAGE = 512
_TOKEN = re.compile(r"[\r\x07\x0b\x0c\x13-\x15]|[^\r\x07\x0b\x0c\x13-\x15]+")


class _Field(NamedTuple):
    """A field's instruction comes first, and then the text that is `shown`."""

    instruction: str = ""
    shown: bool = False


class _Runs(NamedTuple):
    """Properties by position in the file: `properties[i]` holds up to `ends[i]`."""

    ends: list[int]
    properties: list[dict[int, int]]

    def at(self, position: int) -> dict[int, int]:
        index = bisect_right(self.ends, position)
        return self.properties[index] if index < len(self.ends) else {}


def read_document(source: Source, container: Any) -> Parsed:
    data = container.openstream("WordDocument").read()
    version, flags = unpack_from("<H6xH", data, 2)
    if flags & _ENCRYPTED:
        raise Refusal.locked()
    writer = Writer(source.alive)
    if version < _FIRST_WORD_97:
        start, end = unpack_from("<II", data, 0x18)
        for text in decode(re.sub(rb"[\x00-\x08\x0e-\x1f]", b" ", data[start:end])).text.splitlines():
            writer.paragraph(Line(text))
        return writer.document()
    table = container.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    paragraphs = _runs(data, table, _PARAGRAPH_PAGES)
    lines, rows = [Line()], list[list[Line]]()
    cells: list[Line] = []
    fields: list[_Field] = []
    for token, position, style in _tokens(data, table):
        if token == "\x13":
            fields.append(_Field())
        elif token == "\x14":
            fields[-1:] = [field._replace(shown=True) for field in fields[-1:]]
        elif token == "\x15":
            del fields[-1:]
        elif token == "\x0b":
            lines.append(Line())
        elif token in "\r\x07\x0c":
            properties = paragraphs.at(position)
            fields = [_Field(shown=True)] * len(fields)
            if properties.get(_ROW_END):
                rows.append(cells)
                cells, lines = [], [Line()]
            elif token == "\x07":
                cells.append(Line.listing(lines))
                lines = [Line()]
            elif properties.get(_IN_TABLE):
                lines.append(Line())
            else:
                writer.table([*rows, cells])
                _add_paragraph(writer, lines, properties)
                lines, rows, cells = [Line()], [], []
                if token == "\x0c":
                    writer.break_page()
        elif not all(field.shown for field in fields):
            fields[-1] = fields[-1]._replace(instruction=fields[-1].instruction + token)
        elif not style.get(_DELETED) and style.get(_HIDDEN) not in _ON:
            link = field_link(fields[-1].instruction) if fields else ""
            lines[-1].add(token.replace("\x1e", "-").replace("\x1f", ""), style.get(_BOLD) in _ON, False, link)
    writer.table([*rows, cells])
    writer.broken_paragraph(lines)
    return writer.document()


def _add_paragraph(writer: Writer, lines: list[Line], properties: dict[int, int]) -> None:
    if properties.get(_PAGE_BEFORE):
        writer.break_page()
    # Styles 1 to 9 are always the built-in headings.
    style = properties.get(_STYLE, 0)
    rank = style if 1 <= style <= 9 else (properties.get(_OUTLINE, 9) + 1) % 10
    writer.broken_paragraph(lines, rank, properties.get(_LIST_LEVEL, 0) + 1 if properties.get(_LIST) else 0)


def _tokens(data: bytes, table: bytes) -> Iterator[tuple[str, int, dict[int, int]]]:
    """Control characters and the runs between them, with file position and style. Page headers are left out."""
    characters = _runs(data, table, _CHARACTER_PAGES)
    body, footnotes, headers = unpack_from("<3I", data, _STORY_LENGTHS)
    skip_from, skip_to = body + footnotes, body + footnotes + headers
    for first, last, position, width in _pieces(data, table):
        for start, end in ((first, min(last, skip_from)), (max(first, skip_to), last)):
            at, stop = position + (start - first) * width, position + (end - first) * width
            if at < stop > len(data):
                raise Refusal.damaged(Message("its text is cut short"))
            while at < stop:
                index = bisect_right(characters.ends, at)
                until = min(stop, characters.ends[index]) if index < len(characters.ends) else stop
                style = characters.at(at)
                for token in _TOKEN.findall(data[at:until].decode("utf-16-le" if width == 2 else "cp1252", "replace")):
                    yield token, at, style
                    at += len(token.encode("utf-16-le")) if width == 2 else len(token)
                at = until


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
                runs.properties.append({_STYLE: int.from_bytes(group[:2], "little"), **_properties(group[2:])})
    return runs


def _properties(group: bytes) -> dict[int, int]:
    found, at = {}, 0
    while at + 2 < len(group):
        code = int.from_bytes(group[at : at + 2], "little")
        size = _OPERAND_BYTES[code >> 13] or group[at + 2] + 1
        if code == 0xD608:  # A table's definition has a two-byte length.
            size = int.from_bytes(group[at + 2 : at + 4], "little") + 1
        elif code == 0x6646:  # Properties too long for the page are kept elsewhere; only a row's end has so many.
            found[_ROW_END] = 1
        found[code] = int.from_bytes(group[at + 2 : at + 2 + min(size, 4)], "little")
        at += 2 + size
    return found
