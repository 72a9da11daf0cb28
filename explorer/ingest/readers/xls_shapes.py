"""The text boxes and the boxes to tick of an Excel 97-2003 workbook, which xlrd passes over. After [MS-XLS]."""

import io
import re
from collections.abc import Iterator
from struct import unpack, unpack_from

import olefile

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.cells import Checkbox, Sheet

_BEGIN, _END, _SHEET_ENTRY, _DRAWING, _OBJECT, _TEXT, _CONTINUED = 0x809, 0xA, 0x85, 0xEC, 0x5D, 0x1B6, 0x3C
_CHECKBOX, _RADIO_BUTTON, _COMMENT = 0xB, 0xC, 0x19
_TEXT_HEADER = b"\xb6\x01\x12\0"
_TICKED = re.compile(rb"[\x0a\x12]\0\x08\0\x01\0")  # LibreOffice gives the state's record the first number.
_ANCHOR = re.compile(rb"\0\0\x10\xf0\x12\0\0\0..(.{16})", re.DOTALL)


def add_shapes(data: bytes, sheets: list[Sheet]) -> None:
    if data.startswith(olefile.MAGIC):
        with olefile.OleFileIO(io.BytesIO(data)) as container:
            data = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    if _TEXT_HEADER not in data:
        return
    entries = (unpack_from("<IxB", body) for kind, body in _records(data, 0) if kind == _SHEET_ENTRY)
    for sheet, start in zip(sheets, (start for start, is_no_worksheet in entries if not is_no_worksheet), strict=False):
        boxes = []
        for settings, anchor, text in _objects(_records(data, start)):
            (kind,) = unpack_from("<H", settings, 4)
            if kind in (_CHECKBOX, _RADIO_BUTTON):
                left, across, top, down, _, _, bottom, further_down = unpack("<8H", anchor)
                middle = (top + bottom + (down + further_down) / 256) / 2
                boxes.append(Checkbox(middle, left + across / 1024, bool(_TICKED.search(settings)), text))
            elif kind != _COMMENT:
                sheet.text_boxes += map(Line, text.split("\n"))
        sheet.place(boxes)


def _records(data: bytes, offset: int) -> Iterator[tuple[int, bytes]]:
    """Of the part that begins there, with the charts inside it."""
    depth = 0
    while offset + 4 <= len(data):
        kind, size = unpack_from("<HH", data, offset)
        yield kind, data[offset + 4 : (offset := offset + 4 + size)]
        if not (depth := depth + (kind == _BEGIN) - (kind == _END)):
            return


def _objects(records: Iterator[tuple[int, bytes]]) -> Iterator[tuple[bytes, bytes, str]]:
    """The settings, the place and the text of each object that has text."""
    settings, anchor = bytes(6), bytes(16)
    for kind, body in records:
        if kind in (_DRAWING, _CONTINUED):
            anchor = [anchor, *_ANCHOR.findall(body)][-1]
        elif kind == _OBJECT:
            settings = body
        elif kind == _TEXT:
            units, (length,) = b"", unpack_from("<H", body, 10)
            while len(units) < 2 * length and (piece := next(records, (0, b""))[1]):
                units += piece[1:] if piece[0] & 1 else piece[1:].decode("latin-1").encode("utf-16-le")
            yield settings, anchor, units.decode("utf-16-le", "replace")
