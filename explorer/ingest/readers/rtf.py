"""Rich Text Format, with the headings, lists, tables and footnotes that text-only converters flatten."""

import codecs
import re
from dataclasses import dataclass, replace

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.source import MAX_NESTING, Refusal, Source
from explorer.ingest.readers.wordlike import Writer, field_link, style_rank
from explorer.messages import Message
from explorer.model.parsed import Parsed

_TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|[^\\{}]++)++)|\\(.)|([{}])", re.DOTALL)
_ESCAPE = re.compile(rb"\\'(..)|[\r\n]")
_SKIPPED = re.compile(
    r"colortbl|info|pict|objdata|(?:header|footer)[lrf]?|nonshppict|listtable|listoverridetable|shprslt|sn|sv"
    r"|xe|tc|nonesttables|pntxt[ab]|deleted"
)
_DESTINATIONS = {
    "fonttbl": "fonts",
    "stylesheet": "styles",
    "footnote": "note",
    "fldinst": "field",
    "listtext": "bullet",
    "pntext": "bullet",
}
_SYMBOLS = {
    "emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•",
    "tab": " ", "emspace": " ", "enspace": " ", "nestcell": " ", "~": " ", "_": "-",
    "\\": "\\", "{": "{", "}": "}",
}  # fmt: skip
_CHARSETS = {
    77: "mac-roman", 89: "mac-cyrillic", 128: "cp932", 129: "cp949", 134: "gb18030", 136: "cp950", 161: "cp1253",
    162: "cp1254", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 238: "cp1250",
}  # fmt: skip


@dataclass(slots=True)
class _Group:
    destination: str = "body"
    optional: bool = False
    font: int = 0
    fallback_length: int = 1
    bold: bool = False
    style: int = 0
    rank: int = 0
    list_level: int = 0
    in_list: bool = False
    in_table: bool = False
    hidden: bool = False
    link: str = ""


def read(source: Source) -> Parsed:
    source.stream.seek(0)
    return _Document(Writer(source.alive)).read(source.stream.read())


class _Document:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.groups = [_Group()]
        self.code_page = ""
        self.fonts: dict[int, str] = {}
        self.style_ranks: dict[int, int] = {}
        self.lines = [Line()]
        self.label: str | None = None
        self.instruction = ""
        self.notes: list[Line] = []
        self.cells: list[Line] = []
        self.rows: list[list[Line]] = []
        self.starts_page = False
        self.to_skip = 0
        self.high_surrogate = 0

    def read(self, data: bytes) -> Parsed:
        position = data.index(b"{")
        while found := _TOKEN.search(data, position):
            position = found.end()
            word, number, text, symbol, brace = found.groups()
            if word == b"bin":
                position += max(0, int(number or 0))
            elif word or symbol:
                self._control((word or symbol).decode("latin-1"), int(number) if number else None)
            elif text:
                self._bytes(text)
            elif brace == b"{":
                self.groups.append(replace(self.groups[-1], optional=False))
                if len(self.groups) > MAX_NESTING:
                    raise Refusal.too_deep()
            elif len(self.groups) > 2:
                self.groups.pop()
                self.to_skip = 0
            else:
                break
        else:
            self.writer.problems.append(Message("The file ends too early. Copy it again."))
        self.groups[-1].in_table = False
        self._end_paragraph()
        return self.writer.document()

    def _control(self, word: str, number: int | None) -> None:
        group = self.groups[-1]
        optional, group.optional = group.optional, word == "*"
        if group.destination == "skip":
            return
        if word in _DESTINATIONS:
            group.destination = _DESTINATIONS[word]
            self.label = "" if group.destination == "bullet" else self.label
            self.instruction = ""
            self.notes += [Line()] * (word == "footnote")
        elif (optional and word != "shpinst") or (_SKIPPED.fullmatch(word) and number != 0):
            group.destination = "skip"
        elif word in _SYMBOLS:
            self._text(_SYMBOLS[word])
        elif word in ("par", "\n", "\r", "sect", "page", "line", "cell", "row"):
            self._boundary(word)
        else:
            self._setting(group, word, number)

    def _boundary(self, word: str) -> None:
        if self.groups[-1].destination != "body":
            self._text(" ")
        elif word == "line":
            self.lines.append(Line())
        elif word == "cell":
            self.cells.append(Line.listing(self.lines))
            self.lines, self.label = [Line()], None
        elif word == "row":
            self.rows.append(self.cells)
            self.cells = []
        else:
            self._end_paragraph()
            if word == "page":
                self.writer.break_page()

    def _setting(self, group: _Group, word: str, number: int | None) -> None:
        value = number or 0
        match word:
            case "u":
                self._unicode(value % 0x10000)
                self.to_skip = group.fallback_length
            case "uc":
                group.fallback_length = max(0, value)
            case "ansicpg":
                self.code_page = f"cp{value}"
            case "f" | "deff":
                group.font = value
            case "fcharset" if value in _CHARSETS:
                self.fonts[group.font] = _CHARSETS[value]
            case "b":
                group.bold = number != 0
            case "v":
                group.hidden = number != 0
            case "plain":
                group.bold = group.hidden = False
            case "fldrslt":
                group.link = field_link(self.instruction)
            case "pagebb" if group.destination == "body" and number != 0:
                self.starts_page = True
            case "pard":
                group.style = group.rank = group.list_level = 0
                group.in_list = group.in_table = False
            case "s":
                group.style = value
            case "outlinelevel":
                group.rank = (value + 1) % 10
            case "ls":
                group.in_list = value > 0
            case "ilvl":
                group.list_level = max(0, value)
            case "intbl":
                group.in_table = True

    def _unicode(self, unit: int) -> None:
        if 0xD800 <= unit < 0xDC00:
            self.high_surrogate = unit
        elif 0xDC00 <= unit < 0xE000 and self.high_surrogate:
            self._text(chr(0x10000 + ((self.high_surrogate - 0xD800) << 10) + unit - 0xDC00))
        else:
            self._text(chr(unit))

    def _bytes(self, written: bytes) -> None:
        if self.groups[-1].destination == "skip":
            return
        data = _ESCAPE.sub(lambda found: bytes([int(found[1], 16)]) if found[1] else b"", written)
        data, self.to_skip = data[self.to_skip :], max(0, self.to_skip - len(data))
        if data.isascii():
            self._text(data.decode())
            return
        try:
            encoding = codecs.lookup(self.fonts.get(self.groups[-1].font) or self.code_page).name
        except LookupError:
            encoding = decode(data).encoding
        self._text(data.decode(encoding, "replace"))

    def _text(self, text: str) -> None:
        group = self.groups[-1]
        if group.destination == "body":
            self.lines[-1].add("" if group.hidden else text, group.bold, False, group.link)
        elif group.destination == "bullet":
            self.label = (self.label or "") + text
        elif group.destination == "field":
            self.instruction += text
        elif group.destination == "note":
            self.notes[-1].add(text)
        elif group.destination == "styles" and (rank := style_rank(text.rstrip(";"))):
            self.style_ranks[group.style] = rank

    def _end_paragraph(self) -> None:
        group = self.groups[-1]
        if group.in_table:
            self.lines.append(Line())
            return
        self.writer.table([*self.rows, self.cells])
        if self.starts_page:
            self.writer.break_page()
        depth = group.list_level + 1 if group.in_list or self.label is not None else 0
        # A bullet is often a letter in a symbol font.
        label = self.label if self.label and (len(self.label.strip()) > 1 or self.label.strip().isdigit()) else ""
        self.writer.broken_paragraph(self.lines, group.rank or self.style_ranks.get(group.style, 0), depth, label)
        for note in self.notes:
            self.writer.add("paragraph", note)
        self.lines, self.label, self.starts_page = [Line()], None, False
        self.notes, self.rows, self.cells = [], [], []
