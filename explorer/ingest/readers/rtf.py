"""Rich Text Format, with the headings, lists, tables and footnotes that text-only converters flatten."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from lxml import etree

from explorer.ingest.readers.builder import Line, Script
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.embedded import attach_object, note_unread_object
from explorer.ingest.readers.equations import add_equation
from explorer.ingest.readers.rtf_definitions import Definitions
from explorer.ingest.readers.run_format import TICKED, UNKNOWN, UNTICKED, RunFormat, is_symbol_font
from explorer.ingest.readers.source import MAX_NESTING, Refusal, Source
from explorer.ingest.readers.wordlike import PAGE_NUMBER, Writer, counts_pages, field_link, field_symbol
from explorer.messages import Message
from explorer.model.parsed import Parsed

_TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|[^\\{}]++)++)|\\(.)|([{}])", re.DOTALL)
_ESCAPE = re.compile(rb"\\'(..)|[\r\n]")
_UNESCAPED = re.compile(rb"[\x80-\xff]+")
_SKIPPED = re.compile(
    r"info|pict|nonshppict|listtable|listoverridetable|shprslt|sn|sv|xe|tc|nonesttables|pntxt[ab]|deleted|mmathPict"
)
_MARGIN = re.compile(r"(header|footer)[lrf]?")
_DESTINATIONS = {
    "fonttbl": "fonts",
    "colortbl": "colours",
    "stylesheet": "styles",
    "footnote": "note",
    "annotation": "note",
    "fldinst": "field",
    "formfield": "form",
    "ffl": "choice",
    "objdata": "object",
    "listtext": "bullet",
    "pntext": "bullet",
}
_RUN_SWITCHES = {"b": "bold", "v": "hidden", "strike": "struck", "striked": "struck"}
_SCRIPTS: dict[str, Script] = {"super": "super", "sub": "sub", "nosupersub": ""}
_CHECKBOX, _DROP_DOWN, _NOT_SET = 1, 2, 25
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_SYMBOLS = {
    "emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•",
    "tab": " ", "emspace": " ", "enspace": " ", "nestcell": " ", "~": " ", "_": "-",
    "\\": "\\", "{": "{", "}": "}",
}  # fmt: skip


@dataclass(slots=True)
class _Group:
    """`equation` is the element of Office Math that the group stands for."""

    destination: str = "body"
    optional: bool = False
    font: int = 0
    fallback_length: int = 1
    run: RunFormat = field(default_factory=RunFormat)
    shading: str = ""
    style: int = 0
    rank: int = 0
    list_level: int = 0
    in_list: bool = False
    in_table: bool = False
    link: str = ""
    is_page_number: bool = False
    equation: Any = None


def read(source: Source) -> Parsed:
    source.stream.seek(0)
    return _Document(source).read(source.stream.read())


class _Document:
    def __init__(self, source: Source) -> None:
        self.source, self.writer = source, Writer(source.alive)
        self.groups = [_Group()]
        self.definitions = Definitions()
        self.lines = [Line()]
        self.margin: list[Line] = []
        self.label: str | None = None
        self.instruction = ""
        self.form: dict[str, int] = {}
        self.choices: list[str] = []
        self.object: list[str] = []
        self.notes: list[Line] = []
        self.cells: list[Line] = []
        self.rows: list[list[Line]] = []
        self.starts_page = self.has_shaded_cells = self.has_utf8 = False
        self.to_skip = 0
        self.high_surrogate = 0

    def read(self, data: bytes) -> Parsed:
        position = data.index(b"{")
        # Scripts that fill in a template write UTF-8 into it as it is.
        unescaped = b" ".join(_UNESCAPED.findall(data)[:1000]) if b"\\bin" not in data else b""
        self.has_utf8 = bool(unescaped) and decode(unescaped).encoding == "utf-8"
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
                if (closed := self.groups.pop()).destination != self.groups[-1].destination:
                    self._close(closed)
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
            self._open(group, _DESTINATIONS[word])
        elif margin := _MARGIN.fullmatch(word):
            group.destination, self.margin = margin[1], [Line()]
        elif word == "moMath" or (group.equation is not None and word.startswith("m")):
            group.destination = "equation"
            parent = etree.Element("oMath") if group.equation is None else group.equation
            group.equation = etree.SubElement(parent, word[1:]) if word[1:].isalpha() and number is None else parent
        elif (optional and word not in ("shpinst", "moMathPara")) or (_SKIPPED.fullmatch(word) and number != 0):
            group.destination = "skip"
        elif word in _SYMBOLS:
            self._text(_SYMBOLS[word])
        elif word in ("par", "\n", "\r", "sect", "page", "line", "cell", "row"):
            self._boundary(word)
        elif word == "pagebb":
            self.starts_page |= group.destination == "body" and number != 0
        elif word.startswith("ff"):
            self.form[word] = number or 0
        elif not self._run_setting(group, word, number):
            self._setting(group, word, number or 0)

    def _open(self, group: _Group, destination: str) -> None:
        group.destination = destination
        match destination:
            case "bullet":
                self.label = ""
            case "field":
                self.instruction, self.form, self.choices = "", {}, []
            case "note":
                self.notes.append(Line())
            case "choice":
                self.choices.append("")

    def _close(self, group: _Group) -> None:
        match group.destination:
            case "header" | "footer":
                self.writer.margin(self.margin, group.destination == "header")
            case "field":
                is_margin = self.groups[-1].destination in ("header", "footer")
                self._text(self._form_value() or field_symbol(self.instruction))
                if is_margin and counts_pages(self.instruction):
                    self._text(PAGE_NUMBER)
                    self.groups[-1].is_page_number = True
                elif self.choices:  # Some programs repeat the choice as the field's result.
                    self.groups[-1].destination = "skip"
            case "equation" if self.groups[-1].destination == "body":
                add_equation(self.lines[-1], group.equation, self._run(self.groups[-1])._replace(font=""))
            case "object":
                data, self.object = bytes.fromhex(re.sub(r"\s", "", "".join(self.object))), []
                if (start := data.find(_COMPOUND_FILE)) >= 0:
                    attach_object(self.writer, self.source, "object", data[start:], group.run.hidden)
                elif b"PBrush" not in data[:32]:
                    note_unread_object(self.writer)

    def _form_value(self) -> str:
        state = self.form.get("ffres", _NOT_SET)
        state = self.form.get("ffdefres", 0) if state == _NOT_SET else state
        if self.form.get("fftype") == _CHECKBOX:
            return TICKED if state else UNTICKED
        return "".join(self.choices[state : state + 1]) if self.form.get("fftype") == _DROP_DOWN else ""

    def _boundary(self, word: str) -> None:
        if self.groups[-1].destination in ("header", "footer"):
            self.margin.append(Line())
        elif self.groups[-1].destination != "body":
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

    def _run_setting(self, group: _Group, word: str, number: int | None) -> bool:
        changed: dict[str, Any]
        if word in _RUN_SWITCHES:
            changed = {_RUN_SWITCHES[word]: number != 0}
        elif word in _SCRIPTS:
            changed = {"script": _SCRIPTS[word]}
        elif word == "fs":
            changed = {"points": (number or 24) / 2}
        elif word in ("cf", "highlight", "chcbpat", "cb"):
            changed = {"ink" if word == "cf" else "highlight": self.definitions.colour(number or 0)}
        else:
            return False
        group.run = group.run._replace(**changed)
        return True

    def _setting(self, group: _Group, word: str, value: int) -> None:
        match word:
            case "u":
                self._unicode(value % 0x10000)
                self.to_skip = group.fallback_length
            case "uc":
                group.fallback_length = max(0, value)
            case "f" | "deff":
                group.font = value
            case "plain":
                group.run = RunFormat()
            case "fldrslt":
                group.link = field_link(self.instruction)
            case "pard":
                group.style = group.rank = group.list_level = 0
                group.in_list = group.in_table = False
                group.shading = ""
            case "cbpat":
                group.shading = self.definitions.colour(value)
            case "shptxt":
                group.run = group.run.on(UNKNOWN)
            case "clcbpat" | "clcbpatraw":
                self.has_shaded_cells = True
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
            case _:
                self.definitions.set(word, value, group.font)

    def _unicode(self, unit: int) -> None:
        if 0xD800 <= unit < 0xDC00:
            self.high_surrogate = unit
        elif 0xDC00 <= unit < 0xE000 and self.high_surrogate:
            self._text(chr(0x10000 + ((self.high_surrogate - 0xD800) << 10) + unit - 0xDC00))
        else:
            self._text(chr(unit))

    def _bytes(self, written: bytes) -> None:
        group = self.groups[-1]
        if group.destination == "skip":
            return
        data = _ESCAPE.sub(lambda found: bytes([int(found[1], 16)]) if found[1] else b"", written)
        data, self.to_skip = data[self.to_skip :], max(0, self.to_skip - len(data))
        if self.has_utf8 and not written.isascii():
            self._text(data.decode(errors="replace"))
        elif data.isascii() or is_symbol_font(self.definitions.font_name(group.font)):
            self._text(data.decode("latin-1"))
        else:
            self._text(data.decode(self.definitions.encoding(group.font) or decode(data).encoding, "replace"))

    def _run(self, group: _Group) -> RunFormat:
        """A row may tell of its cells' colours only after their text."""
        is_unsure = group.destination != "body" or (group.in_table and self.has_shaded_cells)
        return group.run.on(group.shading or (UNKNOWN if is_unsure else ""))._replace(
            font=self.definitions.font_name(group.font)
        )

    def _text(self, text: str) -> None:
        group = self.groups[-1]
        match group.destination:
            case "body":
                self._run(group).write(self.lines[-1], text, group.link)
            case "note":
                self._run(group).write(self.notes[-1], text)
            case "header" | "footer" if not group.is_page_number:
                self._run(group).write(self.margin[-1], text)
            case "bullet":
                self.label = (self.label or "") + text
            case "field":
                self.instruction += text
            case "choice":
                self.choices[-1] += text
            case "object":
                self.object.append(text)
            case "equation" if text.isprintable():
                group.equation.set("val", text)
                etree.SubElement(group.equation, "t").text = text if group.equation.tag == "r" else ""
            case "fonts" | "colours" | "styles":
                self.definitions.name(group.destination, text, group.font, group.style)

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
        self.writer.broken_paragraph(self.lines, group.rank or self.definitions.ranks.get(group.style, 0), depth, label)
        for note in self.notes:
            self.writer.add("paragraph", note)
        self.lines, self.label, self.starts_page, self.has_shaded_cells = [Line()], None, False, False
        self.notes, self.rows, self.cells = [], [], []
