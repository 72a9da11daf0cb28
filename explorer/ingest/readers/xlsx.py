"""Excel workbooks, read from their XML: as it streams, openpyxl does not tell what is hidden, merged or raised."""

import datetime
import io
import re
from collections.abc import Container, Iterable, Iterator
from functools import cache
from typing import Any

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils.cell import column_index_from_string, get_column_letter

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import BLANK, CellCount, Checkbox, Sheet, styled_cell, value_cell
from explorer.ingest.readers.drawings import attach_embedded, line_of, theme_palette
from explorer.ingest.readers.number_formats import built_in_format, shown_time
from explorer.ingest.readers.package import Package, attribute, name_of, parse_xml
from explorer.ingest.readers.run_format import UNKNOWN, WHITE, RunFormat, colour
from explorer.ingest.readers.tables import add_sheets
from explorer.model.parsed import Parsed

_TRUE = ("1", "true")
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")
_ESCAPE = re.compile(r"_x([\dA-Fa-f]{4})_")
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_PAINTS_CELLS = re.compile(rb"<(?:\w+:)?(?:conditionalFormatting|tablePart|picture)\b")
_BOX_TO_TICK = re.compile(rb"ObjectType=.(?:Checkbox|Radio)")
_ROW_PIXELS, _COLUMN_PIXELS = 20, 64
_Runs = list[tuple[str, Any]]
"""Pieces of a text, each with the element of its own font, if it has one."""


def read_package(package: Package, main: str) -> Parsed:
    builder, workbook = Builder(package.source.alive), _Workbook(package, main)
    add_sheets(builder, [workbook.sheet(entry, builder) for entry in workbook.root.iterfind("{*}sheets/{*}sheet")])
    return builder.finish()


def _streamed(data: bytes, *names: str) -> Iterator[Any]:
    """Each element is emptied once it has been used."""
    tags = [f"{{*}}{name}" for name in names]
    for _, element in etree.iterparse(io.BytesIO(data), tag=tags, resolve_entities=False, remove_comments=True):
        yield element
        element.clear()


def _place(address: str) -> tuple[int, int]:
    found = _ADDRESS.match(address)
    return (int(found[2]) - 1, column_index_from_string(found[1]) - 1) if found else (0, 0)


def _text(holder: Any) -> str | _Runs:
    def unescaped(text: str | None) -> str:
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text or "")

    runs = [(unescaped(run.findtext("{*}t")), run.find("{*}rPr")) for run in holder.iterfind("{*}r")]
    return [(unescaped(holder.findtext("{*}t")), None), *runs] if runs else unescaped(holder.findtext("{*}t"))


def _checkboxes(drawing: bytes) -> Iterator[Checkbox]:
    """A form's controls are kept in VML, in which Excel leaves line breaks unclosed."""

    def position(index: int, pixels: int, usual_size: int, last: int) -> float:
        return min(max(0, index), last) + min(0.95, max(0, pixels) / usual_size)

    if not _BOX_TO_TICK.search(drawing):
        return
    for control in parse_xml(drawing.replace(b"<br>", b" ")).iter("{*}ClientData"):
        shape, anchor = control.getparent(), control.findtext("{*}Anchor")
        is_shown = "visibility:hidden" not in shape.get("style", "").replace(" ", "")
        if control.get("ObjectType") in ("Checkbox", "Radio") and anchor and is_shown:
            left, across, top, down, _, _, bottom, further_down = map(int, anchor.split(","))
            edges = (position(*edge, _ROW_PIXELS, _LAST_ROW) for edge in ((top, down), (bottom, further_down)))
            yield Checkbox(
                sum(edges) / 2,
                position(left, across, _COLUMN_PIXELS, _LAST_COLUMN),
                (control.findtext("{*}Checked") or "").strip() == "1",
                "".join(text for box in shape.iterfind("{*}textbox") for text in box.itertext()),
            )


class _Workbook:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.root, self.relations = package, package.xml(main), package.relations(main)
        self.since_1904 = attribute(self.root.find("{*}workbookPr"), "date1904") in _TRUE
        self.is_uncalculated = attribute(self.root.find("{*}calcPr"), "fullCalcOnLoad") in _TRUE
        self.palette = theme_palette(package.optional_xml(package.related(main, "theme")))
        styles = package.optional_xml(package.related(main, "styles"))
        self.indexed = [one.get("rgb", "") for one in styles.iterfind(".//{*}rgbColor")] or COLOR_INDEX
        self.styles = dict(enumerate(self._styles(styles)))
        self.strings: list[str | _Runs] = []
        if (part := package.related(main, "sharedStrings") or "xl/sharedStrings.xml") in package:
            for entry in _streamed(package.data(part), "si"):
                self.strings.append(_text(entry))
        self.count = CellCount()

    def _styles(self, styles: Any) -> Iterator[tuple[str, RunFormat]]:
        formats = {one.get("numFmtId"): one.get("formatCode") for one in styles.iterfind("{*}numFmts/{*}numFmt")}
        fonts = dict(enumerate(styles.iterfind("{*}fonts//{*}font")))
        fills = dict(enumerate(styles.iterfind("{*}fills/{*}fill")))
        for style in styles.iterfind("{*}cellXfs//{*}xf"):
            key, fill = style.get("numFmtId", "0"), fills.get(int(style.get("fillId", 0)))
            pattern = "none" if fill is None else attribute(fill.find("{*}patternFill"), "patternType", "none")
            if fill is not None and pattern == "solid":
                ground = self._colour(fill.find("*/{*}fgColor")) or UNKNOWN
            else:
                ground = (
                    WHITE if pattern == "none" and (fill is None or fill.find("{*}gradientFill") is None) else UNKNOWN
                )
            indent = int(attribute(style.find("{*}alignment"), "indent", "0"))
            run = self.with_font(RunFormat(ground=ground, indent=indent), fonts.get(int(style.get("fontId", 0))))
            yield formats.get(key) or built_in_format(int(key)), run

    def with_font(self, run: RunFormat, font: Any) -> RunFormat:
        if font is None:
            return run
        strike, position = font.find("{*}strike"), attribute(font.find("{*}vertAlign"), "val")
        return run._replace(
            struck=strike is not None and strike.get("val", "1") in _TRUE,
            script="super" if position == "superscript" else "sub" if position == "subscript" else "",
            font=attribute(font.find("{*}name"), "val") or attribute(font.find("{*}rFont"), "val"),
            points=float(attribute(font.find("{*}sz"), "val", "10")),
            ink=self._colour(font.find("{*}color")),
        )

    def _colour(self, element: Any) -> str:
        if element is None or float(element.get("tint", 0)):
            return ""
        if theme := element.get("theme"):
            return self.palette.get(dict(enumerate(_THEME_ORDER)).get(int(theme), ""), "")
        return colour(element.get("rgb") or dict(enumerate(self.indexed)).get(int(element.get("indexed", -1)), ""))

    def sheet(self, entry: Any, builder: Builder) -> Sheet:
        sheet = Sheet(entry.get("name", ""), is_hidden=entry.get("state", "visible") != "visible")
        part = self.relations.get(attribute(entry, "id"), ("", ""))[1]
        if not part:  # A module of macros.
            return sheet
        data, relations = self.package.data(part), self.package.relations(part)
        rows = _Rows(self, sheet, is_painted=bool(_PAINTS_CELLS.search(data)))
        objects, controls = set(), dict[str, str]()
        for element in _streamed(data, "row", "col", "mergeCell", "oleObject", "control"):
            match name_of(element):
                case "row" if name_of(element.getparent()) == "sheetData":
                    rows.add(element)
                case "col" if element.get("hidden") in _TRUE or element.get("width") == "0":
                    sheet.hidden_columns.update(
                        range(int(element.get("min")) - 1, min(_LAST_COLUMN, int(element.get("max"))))
                    )
                case "mergeCell":
                    first, _, last = element.get("ref", "").partition(":")
                    top, column = _place(first)
                    sheet.merges.append((column, top, _place(last)[0] + 1))
                case "oleObject" if attribute(element, "id") not in objects:
                    objects.add(attribute(element, "id"))
                    attach_embedded(builder, self.package, element, relations, sheet.is_hidden)
                case "control":
                    controls[element.get("shapeId")] = relations.get(attribute(element, "id"), ("", ""))[1]
        self._add_remarks(sheet, part, controls.keys())
        drawings = (target for kind, target in relations.values() if kind == "vmlDrawing" and target in self.package)
        boxes = [box for drawing in drawings for box in _checkboxes(self.package.data(drawing))]
        sheet.place(self._ticked(boxes, controls.values()))
        return sheet

    def _ticked(self, boxes: list[Checkbox], control_parts: Iterable[str]) -> list[Checkbox]:
        """LibreOffice keeps a box's state only in the control's own part, which Excel 2007 does not write."""
        if not boxes or any(box.is_ticked for box in boxes):
            return boxes
        controls = (self.package.optional_xml(part) for part in control_parts if part.endswith(".xml"))
        states = [one.get("checked") == "Checked" for one in controls if one.get("objectType") in ("CheckBox", "Radio")]
        if len(states) != len(boxes):
            return boxes
        return [box._replace(is_ticked=state) for box, state in zip(boxes, states, strict=True)]

    def _add_remarks(self, sheet: Sheet, part: str, controls: Container[str]) -> None:
        """A thread of comments is kept twice: as it is, and as a note for older programs."""
        for kind, name in (("comments", "comment"), ("threadedComment", "threadedComment")):
            said: dict[tuple[int, int], str] = {}
            for comment in self.package.optional_xml(self.package.related(part, kind)).iter("{*}" + name):
                place = _place(comment.get("ref", ""))
                said[place] = f"{said.get(place, '')} {''.join(comment.itertext('{*}t', '{*}text', with_tail=False))}"
            sheet.comments |= said
        for shape in self.package.optional_xml(self.package.related(part, "drawing")).iter("{*}sp"):
            lines = [line_of(paragraph, {}) for paragraph in shape.iter("{*}p")]
            is_hidden = attribute(shape.find("*/{*}cNvPr"), "hidden") in _TRUE
            if name_of(shape.getparent()) != "Fallback" and attribute(shape.find("*/{*}cNvPr"), "id") not in controls:
                sheet.text_boxes += [line.concealed() for line in lines] if is_hidden else lines


class _Rows:
    """On a sheet that `is_painted` by rules or by a table's style, a cell with no fill may still have a colour."""

    def __init__(self, workbook: _Workbook, sheet: Sheet, is_painted: bool) -> None:
        self.workbook, self.sheet, self.is_painted = workbook, sheet, is_painted
        self.shared_formulas: dict[str, Translator] = {}
        self.line = cache(self._line)

    def add(self, row: Any) -> None:
        rows, cells = self.sheet.rows, list[Line]()
        number = max(len(rows), min(_LAST_ROW, int(row.get("r", 0))) - 1)
        rows += [[] for _ in range(number - len(rows))]
        if row.get("hidden") in _TRUE or row.get("ht") == "0":
            self.sheet.hidden_rows.add(number)
        column = -1
        for cell in row:
            column = (
                column_index_from_string(address.rstrip("0123456789")) - 1 if (address := cell.get("r")) else column + 1
            )
            if len(cell) and (line := self._cell(cell, f"{get_column_letter(column + 1)}{number + 1}")):
                cells += [BLANK] * (column - len(cells))
                cells.append(line)
        self.workbook.count.add(len(cells))
        rows.append(cells)
        if number % 1000 == 0:
            self.workbook.package.source.alive()

    def _cell(self, cell: Any, address: str) -> Line:
        kind, style = cell.get("t", "n"), int(cell.get("s", 0))
        parts = {name_of(part): part for part in cell}
        stored, formula = parts["v"].text if "v" in parts else None, parts.get("f")
        if formula is not None and formula.text and formula.get("t") == "shared":
            self.shared_formulas[formula.get("si")] = Translator(f"={formula.text}", address)
        if kind == "e":
            return BLANK
        if "is" in parts or (kind == "s" and stored):
            text = _text(parts["is"]) if "is" in parts else self.workbook.strings[int(stored or 0)]
            if isinstance(text, str):
                return self.line(text, style)
            return styled_cell((piece, self.workbook.with_font(self._style(style)[1], font)) for piece, font in text)
        if formula is not None:
            # Programs that cannot calculate store nothing or 0. A formula that gives no text stores an empty one.
            is_missing = stored is None and not (kind == "str" and "v" in parts)
            if is_missing or (stored == "0" and self.workbook.is_uncalculated):
                return self.line(self._formula(formula, address), style)
        if stored is None:
            return BLANK
        match kind:
            case "n":
                return self._line(float(stored), style) if stored.strip() else BLANK
            case "b":
                return self.line("TRUE" if stored in _TRUE else "FALSE", style)
            case "d":
                moment = datetime.datetime if "-" in stored else datetime.time
                return self.line(shown_time(moment.fromisoformat(stored.rstrip("Z"))), style)
        return self.line(stored, style)

    def _formula(self, formula: Any, address: str) -> str:
        first = self.shared_formulas.get(formula.get("si"))
        return f"={formula.text}" if formula.text else str(first.translate_formula(address)) if first else ""

    def _style(self, style: int) -> tuple[str, RunFormat]:
        number_format, run = self.workbook.styles.get(style, ("General", RunFormat()))
        return number_format, run.on(UNKNOWN) if self.is_painted and run.ground == WHITE else run

    def _line(self, value: str | float, style: int) -> Line:
        return value_cell(value, *self._style(style), self.workbook.since_1904)
