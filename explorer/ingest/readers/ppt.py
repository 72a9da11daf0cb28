"""PowerPoint 97-2003 files, after Microsoft's [MS-PPT]. They read as the newer kind does."""

import zlib
from collections.abc import Iterator
from enum import IntEnum
from struct import unpack_from
from typing import Any, NamedTuple

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.embedded import attach_object
from explorer.ingest.readers.run_format import RunFormat, private_symbols
from explorer.ingest.readers.slides import Box, Placed, reading_order
from explorer.ingest.readers.source import MAX_MEMBER_BYTES, Refusal, Source
from explorer.ingest.readers.wordlike import Writer
from explorer.model.parsed import Parsed


class _Kind(IntEnum):
    SLIDE_ATOM, SLIDE_ENTRY, SHOW_SETTINGS, PLACEHOLDER, SLIDE_LIST = 0x3EF, 0x3F3, 0x3F9, 0xBC3, 0xFF0
    OUTLINE_TEXT, TEXT_HEADER, WIDE_TEXT, TEXT_STYLE, NARROW_TEXT = 0xF9E, 0xF9F, 0xFA0, 0xFA1, 0xFA8
    FONTS, FONT = 0x7D5, 0xFB7
    OBJECT, GROUP, SHAPE, TEXT_BOX, CHILD_ANCHOR, ANCHOR, MORE_OPTIONS = (
        0x1011,
        0xF003,
        0xF004,
        0xF00D,
        0xF00F,
        0xF010,
        0xF122,
    )


_SLIDES, _NOTES = 0, 2
_TITLE_RANKS = {0: 2, 6: 1}
_BODY = 1
_FURNITURE = (7, 8, 9, 10)
# An asterisk stands for the slide's number, a date, a header or a footer.
_FIELDS = (0xFD8, 0xFF7, 0xFF8, 0xFF9, 0xFFA)
_HIDDEN_SLIDE, _IS_TABLE, _ENCRYPTED_EDIT_SIZE = 0x4, b"\x9f\x03\x01\0\0\0", 0x20
# The mask and the size of each field that a run's style may have, in their order. Tab stops have a length of their own.
_BULLET_FLAGS, _TAB_STOPS, _FONT_STYLE, _POSITION = 0xF, 0x100000, 0xFFFF, 0x80000
_FONT, _SYMBOL_FONT = 0x10000, 0x800000
_PARAGRAPH_FIELDS = (
    (_BULLET_FLAGS, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2), (0x4000, 2),
    (0x100, 2), (0x400, 2), (0x8000, 2), (_TAB_STOPS, 2), (0x10000, 2), (0xE0000, 2), (0x200000, 2),
)  # fmt: skip
_CHARACTER_FIELDS = (
    (_FONT_STYLE, 2), (_FONT, 2), (0x200000, 2), (0x400000, 2), (_SYMBOL_FONT, 2), (0x20000, 2), (0x40000, 4),
    (_POSITION, 2),
)  # fmt: skip


class _Record(NamedTuple):
    kind: int
    instance: int
    data: memoryview
    is_container: bool

    @classmethod
    def at(cls, data: memoryview, offset: int) -> "_Record":
        flags, kind, size = unpack_from("<HHI", data, offset)
        return cls(kind, flags >> 4, data[offset + 8 : offset + 8 + size], flags & 0xF == 0xF)

    def children(self) -> Iterator["_Record"]:
        offset = 0
        while self.is_container and offset + 8 <= len(self.data):
            yield (child := _Record.at(self.data, offset))
            offset += 8 + len(child.data)

    def find(self, *kinds: int) -> "_Record | None":
        """The first of these kinds, at any depth."""
        return next(filter(None, (one if one.kind in kinds else one.find(*kinds) for one in self.children())), None)


_Text = list[_Record]
"""A text's header and the records after it."""


def read_presentation(source: Source, container: Any) -> Parsed:
    data = memoryview(container.openstream("PowerPoint Document").read())
    document, objects = _live_objects(data, unpack_from("<I", container.openstream("Current User").read(), 16)[0])
    writer, fonts = Writer(source.alive), _fonts(objects[document])
    notes = {key: (objects[number], texts) for number, key, texts in _entries(objects[document], _NOTES)}
    for number, _, texts in _entries(objects[document], _SLIDES):
        writer.page()
        slide = objects[number]
        settings, atom = slide.find(_Kind.SHOW_SETTINGS), slide.find(_Kind.SLIDE_ATOM)
        with writer.hiding(bool(settings and unpack_from("<H", settings.data, 10)[0] & _HIDDEN_SLIDE)):
            _add_group(writer, slide.find(_Kind.GROUP), texts, fonts)
            if atom and (own_notes := notes.get(unpack_from("<I", atom.data, 16)[0])):
                _add_group(writer, own_notes[0].find(_Kind.GROUP), own_notes[1], fonts)
    for number, embedded in enumerate((one for one in objects.values() if one.kind == _Kind.OBJECT), 1):
        packed = bytes(embedded.data)
        content = zlib.decompressobj().decompress(packed[4:], MAX_MEMBER_BYTES) if embedded.instance else packed
        attach_object(writer, source, f"object {number}", content)
    return writer.document()


def _live_objects(data: memoryview, offset: int) -> tuple[int, dict[int, _Record]]:
    """The number of the document, and every object by number. Each save appends, so older versions lie about too."""
    objects: dict[int, _Record] = {}
    if len((edit := _Record.at(data, offset)).data) >= _ENCRYPTED_EDIT_SIZE:
        raise Refusal.locked()
    (document,) = unpack_from("<I", edit.data, 16)
    while offset:
        earlier, directory = unpack_from("<II", _Record.at(data, offset).data, 8)
        entries = _Record.at(data, directory).data
        numbers = iter(unpack_from(f"<{len(entries) // 4}I", entries))
        for entry in numbers:
            count, first = divmod(entry, 1 << 20)
            for number, place in zip(range(first, first + count), numbers, strict=False):
                objects.setdefault(number, _Record.at(data, place))
        offset = earlier if earlier < offset else 0
    return document, objects


def _fonts(document: _Record) -> dict[int, str]:
    listing = document.find(_Kind.FONTS)
    fonts = (one for one in (listing.children() if listing else ()) if one.kind == _Kind.FONT)
    return {font.instance: bytes(font.data[:64]).decode("utf-16-le", "ignore").partition("\0")[0] for font in fonts}


def _entries(document: _Record, instance: int) -> list[tuple[int, int, list[_Text]]]:
    """Each slide's number as an object, its id, and the texts of its placeholders."""
    entries: list[tuple[int, int, list[_Text]]] = []
    for listing in (one for one in document.children() if (one.kind, one.instance) == (_Kind.SLIDE_LIST, instance)):
        for record in listing.children():
            if record.kind == _Kind.SLIDE_ENTRY:
                number, key = unpack_from("<I8xI", record.data)
                entries.append((number, key, []))
            elif record.kind == _Kind.TEXT_HEADER:
                entries[-1][2].append([record])
            elif entries[-1][2]:
                entries[-1][2][-1].append(record)
    return entries


def _add_group(writer: Writer, group: _Record | None, outline: list[_Text], fonts: dict[int, str]) -> None:
    def lines_in(shape: _Record) -> list[tuple[Line, int]]:
        return _lines(_text(shape, outline), fonts)

    if not group or not group.data:
        return
    own, *members = group.children()
    shapes = [Placed(_box(one), one) for one in members if one.find(_Kind.TEXT_BOX) and not _is_furniture(one)]
    options = own.find(_Kind.MORE_OPTIONS)
    if options and _IS_TABLE in bytes(options.data):
        cells = {(box.top, box.left): Line.listing(line for line, _ in lines_in(one)) for box, one, _ in shapes}
        tops, lefts = (sorted(set(sides)) for sides in zip(*cells, strict=True)) if cells else ([], [])
        writer.table([[cells.get((top, left), Line()) for left in lefts] for top in tops])
        return
    shapes = [shape for shape in shapes if shape.content.kind == _Kind.GROUP or lines_in(shape.content)]
    titles = [shape for shape in shapes if _role(_text(shape.content, outline)) in _TITLE_RANKS]
    for shape in [*(title.content for title in titles), *reading_order([one for one in shapes if one not in titles])]:
        if shape.kind == _Kind.GROUP:
            _add_group(writer, shape, outline, fonts)
            continue
        role, lines = _role(_text(shape, outline)), lines_in(shape)
        if role in _TITLE_RANKS:
            writer.broken_paragraph([line for line, _ in lines], _TITLE_RANKS[role])
            continue
        for line, depth in lines:
            writer.paragraph(line, list_depth=depth if role == _BODY and len(lines) > 1 else 0)


def _box(shape: _Record) -> Box:
    anchor = shape.find(_Kind.ANCHOR, _Kind.CHILD_ANCHOR)
    if not anchor:
        return Box()
    first, second, right, bottom = unpack_from("<4h" if len(anchor.data) == 8 else "<4i", anchor.data)
    left, top = (second, first) if anchor.kind == _Kind.ANCHOR else (first, second)
    return Box(left, top, right - left, bottom - top)


def _is_furniture(shape: _Record) -> bool:
    placeholder = shape.find(_Kind.PLACEHOLDER) if shape.kind == _Kind.SHAPE else None
    return bool(placeholder and placeholder.data[4] in _FURNITURE)


def _text(shape: _Record, outline: list[_Text]) -> _Text:
    box = shape.find(_Kind.TEXT_BOX) if shape.kind == _Kind.SHAPE else None
    if reference := box and box.find(_Kind.OUTLINE_TEXT):
        return outline[unpack_from("<I", reference.data)[0]]
    return list(box.children()) if box else []


def _role(text: _Text) -> int:
    return next((record.data[0] for record in text if record.kind == _Kind.TEXT_HEADER), -1)


def _lines(text: _Text, fonts: dict[int, str]) -> list[tuple[Line, int]]:
    """Each paragraph that holds anything, with its depth in a list."""
    atoms = {record.kind: bytes(record.data) for record in text}
    units = atoms.get(_Kind.WIDE_TEXT) or atoms.get(_Kind.NARROW_TEXT, b"").decode("latin-1").encode("utf-16-le")
    for (place,) in (unpack_from("<I", record.data) for record in text if record.kind in _FIELDS):
        units = units[: 2 * place] + units[2 * place :].replace(b"*\0", b" \0", 1)
    count, style = len(units) // 2, atoms.get(_Kind.TEXT_STYLE, b"")
    paragraphs, offset = _style_runs(style, 0, count, "<IHI", _PARAGRAPH_FIELDS)
    runs, _ = _style_runs(style, offset, count, "<II", _CHARACTER_FIELDS)
    lines, starts = [Line()], [0]
    for start, end, _, fields in runs:
        position = fields.get(_POSITION, 0)
        font, symbol_font = (fonts.get(fields.get(field, -1), "") for field in (_FONT, _SYMBOL_FONT))
        run = RunFormat(
            bold=bool(fields.get(_FONT_STYLE, 0) & 1),
            script="super" if position > 0 else "sub" if position else "",
            font=font,
        )
        for index, piece in enumerate(units[2 * start : 2 * end].decode("utf-16-le", "replace").split("\r")):
            if index:
                lines.append(Line())
                starts.append(start)
            run.write(lines[-1], private_symbols(piece, symbol_font or font))
            start += len(piece) + 1
    depths = [next((level for _, end, level, _ in paragraphs if start < end), 0) + 1 for start in starts]
    return [(line, depth) for line, depth in zip(lines, depths, strict=True) if line]


def _style_runs(
    style: bytes, offset: int, count: int, head: str, known: tuple[tuple[int, int], ...]
) -> tuple[list[tuple[int, int, int, dict[int, int]]], int]:
    """The start, end, indent and fields of each run over `count` characters, and the offset after the last."""
    runs, start = [], 0
    while start <= count and offset + 8 <= len(style):
        length, *indent, mask = unpack_from(head, style, offset)
        offset += 10 if indent else 8
        fields = {}
        for field, size in (one for one in known if mask & one[0]):
            fields[field] = int.from_bytes(style[offset : offset + size], "little", signed=True)
            offset += size + (4 * max(0, fields[field]) if field == _TAB_STOPS else 0)
        runs.append((start, start + length, sum(indent), fields))
        start += length
    return [*runs, (start, count, 0, {})], offset
