"""OpenDocument text, spreadsheets and presentations, zipped or flat."""

import posixpath
import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any

from explorer.ingest.readers.builder import Line, scripted
from explorer.ingest.readers.cells import BLANK, CellCount, Checkbox, Sheet, styled_cell
from explorer.ingest.readers.embedded import attach_object
from explorer.ingest.readers.numbering import numbered
from explorer.ingest.readers.opendocument_cells import typed_value
from explorer.ingest.readers.opendocument_numbering import Lists
from explorer.ingest.readers.opendocument_styles import Styles
from explorer.ingest.readers.package import Package, attribute, name_of
from explorer.ingest.readers.run_format import TICKED, UNKNOWN, UNTICKED, RunFormat
from explorer.ingest.readers.slides import Box, Placed, reading_order
from explorer.ingest.readers.source import Refusal, Source
from explorer.ingest.readers.tables import add_sheets
from explorer.ingest.readers.wordlike import PAGE_NUMBER, Writer
from explorer.model.parsed import Parsed

_UNREAD = frozenset(
    {"tracked-changes", "table-of-content", "note-citation", "number", "binary-data", "forms", "desc", "title", "math"}
)
_FURNITURE = ("title", "page-number", "footer", "header", "date-time")
_MOST_REPEATS = 1000
_LENGTH = re.compile(r"(-?\d+(?:\.\d+)?)(cm|mm|in|pt)")
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1}


def read_package(package: Package, main: str) -> Parsed:
    if b"encryption-data" in (package.data("META-INF/manifest.xml") if "META-INF/manifest.xml" in package else b""):
        raise Refusal.locked()
    title = package.optional_xml("meta.xml").findtext("{*}meta/{*}title") or ""
    content, writer = package.xml("content.xml"), Writer(package.source.alive)
    for link in content.iter("{*}a"):
        # Inside a package, addresses are written as if the file were a folder.
        link.attrib.update({key: value.removeprefix("../") for key, value in link.items() if key.endswith("href")})
    for holder in list(content.iter("{*}object", "{*}object-ole")):
        part = posixpath.normpath(attribute(holder, "href"))
        if f"{part}/content.xml" in package:
            holder.append(package.xml(f"{part}/content.xml"))  # Where a flat file has it.
        elif part in package:
            attach_object(writer, package.source, part, package.data(part))
    return _Document(writer, content, package.optional_xml("styles.xml")).read(title)


def read_flat(source: Source, root: Any) -> Parsed:
    return _Document(Writer(source.alive), root, root).read("")


def _nested(parent: Any, wanted: str) -> Iterator[Any]:
    """A table's rows or columns, also from inside groups."""
    for child in parent:
        if name_of(child) == wanted:
            yield child
        elif name_of(child) != "table-row":
            yield from _nested(child, wanted)


def _repeats(element: Any, what: str) -> int:
    return int(attribute(element, f"number-{what}-repeated", "1"))


def _box(shape: Any) -> Box:
    if name_of(shape) == "g" and (boxes := [box for box in map(_box, shape) if any(box)]):
        left, top = min(box.left for box in boxes), min(box.top for box in boxes)
        right, bottom = max(box.left + box.width for box in boxes), max(box.top + box.height for box in boxes)
        return Box(left, top, right - left, bottom - top)
    return Box(*(_points(attribute(shape, side)) for side in ("x", "y", "width", "height")))


def _points(length: str) -> float:
    return float(found[1]) * _POINTS[found[2]] if (found := _LENGTH.fullmatch(length)) else 0


class _Document:
    def __init__(self, writer: Writer, content: Any, styles: Any) -> None:
        self.writer, self.body = writer, content.find("{*}body")
        self.masters = {attribute(master, "name"): master for master in styles.iter("{*}master-page")}
        self.lists, self.styles = Lists([styles, content]), Styles([styles, content])
        self.checkboxes = {attribute(box, "id"): _checkbox(box) for box in content.iter("{*}checkbox", "{*}radio")}
        self.pending: list[tuple[Any, RunFormat]] = []
        self.breaks: list[int] = []
        self.in_margin = False
        self.count = CellCount()

    def read(self, title: str) -> Parsed:
        if (book := self.body.find("{*}spreadsheet")) is not None:
            add_sheets(self.writer, [self._sheet(table, RunFormat()) for table in book.iterfind("{*}table")])
            return self.writer.finish()
        if self.body.find("{*}text") is not None:
            self._margins()
        self._blocks(self.body, RunFormat())
        return self.writer.document(title)

    def _margins(self) -> None:
        self.in_margin = True
        margins = (margin for master in self._masters_used() for margin in sorted(master, key=_is_not_for_first_page))
        for margin in margins:
            outer = RunFormat(ground=UNKNOWN, hidden=attribute(margin, "display") == "false")
            lines = self._lines(margin, outer)
            while self.pending:
                lines += self._lines(*self.pending.pop(0))
            self.writer.margin(lines, name_of(margin).startswith("header"))
        self.in_margin = False

    def _masters_used(self) -> list[Any]:
        """The styles of the pages, in their order. Each has its own header and footer, and may name the next."""
        parts = (part for part in self.body.find("{*}text") if name_of(part) not in _UNREAD)
        blocks = (block for part in parts for block in part.iter("{*}p", "{*}h", "{*}table"))
        first, *later = [*map(self.styles.master_page, blocks)] or [""]
        used = {}
        for name in (first or next(iter(self.masters), ""), *later):
            while name in self.masters and name not in used:
                used[name] = self.masters[name]
                name = attribute(used[name], "next-style-name")
        return list(used.values())

    def _blocks(self, parent: Any, outer: RunFormat, depth: int = 0) -> None:
        opens_item = name_of(parent) == "list-item"
        for child in parent:
            match name := name_of(child):
                case "p" | "h":
                    self._paragraph(child, outer, depth if opens_item else 0)
                    opens_item = False
                case "list":
                    self._blocks(child, outer, depth + 1)
                case "table":
                    self._table(child, self.styles.applied(child, outer))
                case "soft-page-break":
                    self.writer.break_page()
                case "page":
                    self._slide(child)
                case "frame" | "custom-shape":
                    self._blocks(child, outer.on(UNKNOWN), depth)
                case _ if name not in _UNREAD:
                    with self.writer.hiding(attribute(child, "display") == "none"):
                        self._blocks(child, self.styles.applied(child, outer), depth)
            pending, self.pending = self.pending, []
            for element, around in pending:
                with self.writer.hiding(around.hidden):
                    self._blocks(element, RunFormat(ground=UNKNOWN))

    def _sheet(self, table: Any, outer: RunFormat) -> Sheet:
        sheet = Sheet(attribute(table, "name"), is_hidden=self.styles.setting(table, "table", "display") == "false")
        is_workbook = name_of(table.getparent()) == "spreadsheet"
        column_styles: list[str] = []
        for column in _nested(table, "table-column"):
            for _ in range(min(_MOST_REPEATS, _repeats(column, "columns"))):
                if attribute(column, "visibility", "visible") != "visible":
                    sheet.hidden_columns.add(len(column_styles))
                column_styles.append(attribute(column, "default-cell-style-name"))
        rows, reach = sheet.rows, 0
        tops, top = list[tuple[float, int]](), 0.0
        for row in _nested(table, "table-row"):
            if self.checkboxes:
                tops.append((top, len(rows)))
                top += self._extent(row, "table-row", "row-height") * _repeats(row, "rows")
            cells: list[Line] = []
            blanks = 0
            for cell in row:
                column = len(cells) + blanks
                run = self.styles.applied(
                    cell, self.styles.applied(row, outer), "".join(column_styles[column : column + 1])
                )
                line = self._value(cell, run, sheet, column) if is_workbook else Line.listing(self._lines(cell, run))
                if attribute(cell, "value") == "NaN":  # A chart's blank point.
                    line = BLANK
                repeats = min(_MOST_REPEATS, _repeats(cell, "columns"))
                if line:
                    if height := min(_MOST_REPEATS, int(attribute(cell, "number-rows-spanned", "0"))):
                        reach = max(reach, len(rows) + height)
                        sheet.merges.append((column, len(rows), len(rows) + height))
                    cells += [BLANK] * blanks + [line] * repeats
                blanks = 0 if line else blanks + repeats
            # Equal rows are stored once. Empty ones matter only to the height of a merged cell.
            times = max(1, _repeats(row, "rows") if cells else min(reach - len(rows), _repeats(row, "rows")))
            self.count.add(len(cells) * times)
            if attribute(row, "visibility", "visible") != "visible":
                sheet.hidden_rows.update(range(len(rows), len(rows) + times))
            rows += [cells + [BLANK] * (blanks if blanks < 20 else 0) for _ in range(times)]
        for shapes in table.iterfind("{*}shapes"):
            sheet.text_boxes += self._drawn_lines(shapes)
            sheet.place(self._floating_boxes(shapes, tops))
        return sheet

    def _floating_boxes(self, shapes: Any, tops: list[tuple[float, int]]) -> Iterator[Checkbox]:
        """`tops` has where each stored row begins, and its number in the sheet."""
        lefts = [0.0]
        for column in _nested(shapes.getparent(), "table-column"):
            width = self._extent(column, "table-column", "column-width")
            lefts += [lefts[-1] + width * (n + 1) for n in range(min(_MOST_REPEATS, _repeats(column, "columns")))]
        for control in shapes.iter("{*}control"):
            if tops and (state := self.checkboxes.get(attribute(control, "control"))):
                box = _box(control)
                _, row = tops[max(0, bisect(tops, (box.top + box.height / 2,)) - 1)]
                number = max(0, bisect(lefts, box.left + 1) - 1)
                yield Checkbox(row, number + min(0.9, max(0, box.left - lefts[number]) / 1000), *state)

    def _extent(self, element: Any, group: str, name: str) -> float:
        is_shown = attribute(element, "visibility", "visible") == "visible"
        return _points(self.styles.setting(element, group, name)) if is_shown else 0

    def _value(self, cell: Any, run: RunFormat, sheet: Sheet, column: int) -> Line:
        line = Line.listing(self._lines(cell, run._replace(bold=False)))
        for element, _ in self.pending:
            if name_of(element) == "annotation":
                sheet.comments[len(sheet.rows), column] = " ".join(one.text for one in self._drawn_lines(element))
            else:
                sheet.text_boxes += self._drawn_lines(element)
        self.pending = []
        shown = next((part.text for part in (line.hidden, line.struck) if part and not line.size), line.text)
        value = typed_value(cell, shown)
        is_blanked = not shown and value not in (None, "0") and not str(value).startswith("=")
        return line if value is None else styled_cell([(value, run._replace(hidden=run.hidden or is_blanked))])

    def _drawn_lines(self, shape: Any) -> list[Line]:
        """A chart on a sheet only repeats the cells."""
        paragraphs = (one for one in shape.iter("{*}p") if next(one.iterancestors("{*}object"), None) is None)
        return [line for paragraph in paragraphs for line in self._lines(paragraph, RunFormat(ground=UNKNOWN))]

    def _slide(self, slide: Any) -> None:
        """The title comes first, wherever it lies among the shapes."""
        self.writer.page()
        outer = RunFormat(ground=UNKNOWN)
        frames = {attribute(frame, "class"): frame for frame in slide.iterfind("{*}frame")}
        if "outline" in frames and len(only := list(frames["outline"].iter("{*}p"))) == 1:
            frames["outline"][:] = only  # A lone paragraph is no list.
        for group in [slide, *slide.iter("{*}g", "{*}notes")]:
            shapes = [one for one in group if name_of(one) != "notes" and attribute(one, "class") not in _FURNITURE]
            texts = ((one, "".join(one.itertext()).strip()) for one in shapes)
            placed = [Placed(_box(one), one, text.endswith((":", "："))) for one, text in texts if text]
            group[:] = [*reading_order(placed), *group.iterfind("{*}notes")]
        with self.writer.hiding(self.styles.setting(slide, "drawing-page", "visibility") == "hidden"):
            if "title" in frames:
                self.writer.broken_paragraph(self._lines(frames["title"], outer), rank=1 if "subtitle" in frames else 2)
            self._blocks(slide, outer)

    def _table(self, table: Any, outer: RunFormat) -> None:
        rows = list(_nested(table, "table-row"))
        if len(rows) == 1 or all(len(row) == 1 for row in rows):
            for row in rows:
                self._blocks(row, outer)
            return
        self.writer.table(self._sheet(table, outer).shown_rows())
        # Breaks inside a table are counted at its end, so the pages after it keep their numbers.
        for _ in table.iterfind("{*}soft-page-break"):
            self.writer.page_starts = [*(self.writer.page_starts or [0]), self.writer.size]

    def _paragraph(self, paragraph: Any, outer: RunFormat, depth: int) -> None:
        is_heading = name_of(paragraph) == "h"
        rank = int(attribute(paragraph, "outline-level", "1")) if is_heading else self.styles.rank(paragraph)
        self.breaks = [0] if self.styles.setting(paragraph, "paragraph", "break-before") == "page" else []
        run, lines = self.styles.applied(paragraph, outer), [Line()]
        if any(attribute(switch, "is-hidden") == "true" for switch in paragraph.iterfind("{*}hidden-paragraph")):
            run = run._replace(hidden=True)
        self._inline(paragraph, lines, run._replace(bold=False) if rank else run, "")
        label = self.lists.next_label(paragraph)
        added = numbered(label, lines[0], rank > 0).printed_size - lines[0].size
        for within in self.breaks:
            self.writer.break_page(within and within + added)
        self.writer.broken_paragraph(lines, rank, depth, label)

    def _lines(self, parent: Any, run: RunFormat) -> list[Line]:
        lines = [Line()]
        self._inline(parent, lines, run, "")
        return lines

    def _inline(self, parent: Any, lines: list[Line], run: RunFormat, link: str) -> None:
        run.write(lines[-1], parent.text or "", link)
        for child in parent:
            match name := name_of(child):
                case "line-break":
                    lines.append(Line())
                case "s" | "tab":
                    lines[-1].add(" ")
                case "soft-page-break":
                    self.breaks.append(sum(line.size for line in lines))
                case "page-number" | "page-count" if self.in_margin:
                    run.write(lines[-1], PAGE_NUMBER)
                case "frame" if (formula := child.find("{*}object/{*}math")) is not None:
                    run.write(lines[-1], _written_formula(formula))
                case "note" | "frame" | "annotation" | "custom-shape":
                    self.pending.append((child, run))
                case "control" if (key := attribute(child, "control")) in self.checkboxes:
                    is_ticked, label = self.checkboxes[key]
                    run.write(lines[-1], f" {TICKED if is_ticked else UNTICKED} {label} ")
                case "fieldmark" | "fieldmark-start":
                    run.write(lines[-1], _form_value(child))
                case "hidden-text" if attribute(child, "is-hidden") == "true":
                    run._replace(hidden=True).write(lines[-1], attribute(child, "string-value"))
                case _ if name not in _UNREAD:
                    if name in ("p", "h"):
                        lines.append(Line())
                    self._inline(child, lines, self.styles.applied(child, run), attribute(child, "href", link))
            run.write(lines[-1], child.tail or "", link)


def _is_not_for_first_page(margin: Any) -> bool:
    return not name_of(margin).endswith("-first")


def _checkbox(box: Any) -> tuple[bool, str]:
    is_ticked = attribute(box, "current-state") == "checked" or attribute(box, "current-selected") == "true"
    return is_ticked, attribute(box, "label")


def _form_value(field: Any) -> str:
    """A checkbox or a drop-down list that came from Word."""
    settings = [(attribute(setting, "name"), attribute(setting, "value")) for setting in field]
    if attribute(field, "type").endswith("FORMCHECKBOX"):
        return TICKED if ("Checkbox_Checked", "true") in settings else UNTICKED
    entries = dict(enumerate(value for name, value in settings if name == "Dropdown_ListEntry"))
    return entries.get(int(dict(settings).get("Dropdown_Selected", 0)), "") if name_of(field) == "fieldmark" else ""


def _written_formula(formula: Any) -> str:
    """As it was typed, such as "1 over 3"."""
    typed = formula.findtext(".//{*}annotation") or " ".join(formula.itertext())
    typed = re.sub(r"\{\s*([\w.,]+)\s*\}", r"\1", typed)
    typed = re.sub(r"\s*\^\s*(\d+)\b(?![.,]\d)", lambda found: scripted(found[1], "super"), typed)
    return re.sub(r"\s*\bover\b\s*", "/", typed).translate(str.maketrans("{}", "()"))
