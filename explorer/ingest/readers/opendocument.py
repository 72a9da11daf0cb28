"""OpenDocument text, spreadsheets and presentations, zipped or flat."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.cells import Merge, cell_text, repeat_merged
from explorer.ingest.readers.numbering import numbered
from explorer.ingest.readers.opendocument_numbering import Lists
from explorer.ingest.readers.package import Package, attribute, name_of
from explorer.ingest.readers.source import Refusal, Source
from explorer.ingest.readers.tables import add_sheets
from explorer.ingest.readers.wordlike import Writer, style_rank
from explorer.model.parsed import Parsed

_UNREAD = frozenset(
    {"tracked-changes", "table-of-content", "note-citation", "number", "binary-data", "forms", "desc", "title"}
)
_DURATION = re.compile(r"PT(\d{1,9})H(\d{1,2})M(\d{1,2})[.\d]*S")
_MOST_REPEATS = 1000


def read_package(package: Package, main: str) -> Parsed:
    if b"encryption-data" in (package.data("META-INF/manifest.xml") if "META-INF/manifest.xml" in package else b""):
        raise Refusal.locked()
    title = package.optional_xml("meta.xml").findtext("{*}meta/{*}title") or ""
    content = package.xml("content.xml")
    for link in content.iter("{*}a"):
        # Inside a package, addresses are written as if the file were a folder.
        link.attrib.update({key: value.removeprefix("../") for key, value in link.items() if key.endswith("href")})
    return read_tree(package.source, content, package.optional_xml("styles.xml"), title)


def read_tree(source: Source, content: Any, styles: Any, title: str) -> Parsed:
    document = _Document(Writer(source.alive), [styles, content])
    if (book := content.find("{*}body/{*}spreadsheet")) is not None:
        sheets = [(attribute(sheet, "name"), document.rows(sheet)) for sheet in book.iterfind("{*}table")]
        add_sheets(document.writer, sheets)
    else:
        document.blocks(content.find("{*}body"))
    return document.writer.document(title)


def _typed_value(cell: Any, shown: str) -> str | None:
    """A number, a date or an error as the other spreadsheet formats give it. `shown` follows the writer's locale."""
    kinds = {value for key, value in cell.items() if key.endswith("value-type")}
    try:
        if "error" in kinds:
            return ""
        if "date" in kinds:
            return cell_text(datetime.datetime.fromisoformat(attribute(cell, "date-value")))
        if "boolean" in kinds:
            return cell_text(attribute(cell, "boolean-value") == "true")
        if "time" in kinds and (found := _DURATION.fullmatch(attribute(cell, "time-value"))):
            return cell_text(datetime.timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=int(found[3])))
        if kinds & {"float", "currency", "percentage"} and not shown.isalpha():
            zeros = "0" * len(shown) if shown.isdecimal() else ""
            return cell_text(float(attribute(cell, "value")), "%" if "percentage" in kinds else zeros)
    except ValueError:
        pass
    return None


def _row_elements(parent: Any) -> Iterator[Any]:
    for child in parent:
        if name_of(child) == "table-row":
            yield child
        else:
            yield from _row_elements(child)


class _Document:
    def __init__(self, writer: Writer, trees: list[Any]) -> None:
        self.writer = writer
        self.lists = Lists(trees)
        self.hidden: set[str] = set()
        self.bold: set[str] = set()
        self.page_before: set[str] = set()
        self.ranks: dict[str, int] = {}
        for style in (style for tree in trees for style in tree.iter("{*}style")):
            name, parent = attribute(style, "name"), attribute(style, "parent-style-name")
            weight = attribute(style.find("{*}text-properties"), "font-weight")
            if weight == "bold" or (not weight and parent in self.bold):
                self.bold.add(name)
            if attribute(style.find("{*}text-properties"), "display") == "none":
                self.hidden.add(name)
            if attribute(style.find("{*}paragraph-properties"), "break-before") == "page":
                self.page_before.add(name)
            self.ranks[name] = style_rank(name) or self.ranks.get(parent, 0)
        self.pending: list[Any] = []
        self.breaks: list[int] = []

    def blocks(self, parent: Any, depth: int = 0) -> None:
        opens_item = name_of(parent) == "list-item"
        for child in parent:
            match name := name_of(child):
                case "p" | "h":
                    self._paragraph(child, depth if opens_item else 0)
                    opens_item = False
                case "list":
                    self.blocks(child, depth + 1)
                case "table":
                    self._table(child)
                case "soft-page-break":
                    self.writer.break_page()
                case "page":
                    self._slide(child)
                case "frame" if attribute(child, "class") in ("title", "page-number", "footer", "header", "date-time"):
                    pass
                case _ if name not in _UNREAD:
                    self.blocks(child, depth)
            pending, self.pending = self.pending, []
            for element in pending:
                self.blocks(element)

    def rows(self, table: Any) -> list[list[Line]]:
        is_sheet = name_of(table.getparent()) == "spreadsheet"
        rows: list[list[Line]] = []
        merges: list[Merge] = []
        reach = 0
        for row in _row_elements(table):
            cells: list[Line] = []
            blanks = 0
            for cell in row:
                lines = [Line()]
                self._inline(cell, lines, False, "")
                line = Line.listing(lines)
                if is_sheet and line and (value := _typed_value(cell, line.text)) is not None:
                    line = Line(value)
                repeats = min(_MOST_REPEATS, int(attribute(cell, "number-columns-repeated", "1")))
                if line:
                    if height := min(_MOST_REPEATS, int(attribute(cell, "number-rows-spanned", "0"))):
                        reach = max(reach, len(rows) + height)
                        merges.append((len(cells) + blanks, len(rows), len(rows) + height))
                    cells += [Line()] * blanks + [line] * repeats
                blanks = 0 if line else blanks + repeats
            rows.append(cells + [Line()] * (blanks if blanks < 20 else 0))
            # Equal rows are read once, but a merged cell's height counts them all.
            rows += [[]] * min(reach - len(rows), int(attribute(row, "number-rows-repeated", "1")) - 1)
        repeat_merged(rows, merges)
        return rows

    def _slide(self, slide: Any) -> None:
        """The title comes first, wherever it lies among the shapes."""
        self.writer.page()
        frames = {attribute(frame, "class"): frame for frame in slide.iterfind("{*}frame")}
        if "title" in frames:
            lines = [Line()]
            self._inline(frames["title"], lines, False, "")
            self.writer.broken_paragraph(lines, rank=1 if "subtitle" in frames else 2)
        if "outline" in frames and len(only := list(frames["outline"].iter("{*}p"))) == 1:
            frames["outline"][:] = only  # A lone paragraph is no list.
        self.blocks(slide)

    def _table(self, table: Any) -> None:
        rows = list(_row_elements(table))
        if len(rows) == 1 or all(len(row) == 1 for row in rows):
            for row in rows:
                self.blocks(row)
            return
        self.writer.table(self.rows(table))
        # Breaks inside a table are counted at its end, so the pages after it keep their numbers.
        for _ in table.iterfind("{*}soft-page-break"):
            self.writer.page_starts = [*(self.writer.page_starts or [0]), self.writer.size]

    def _paragraph(self, paragraph: Any, depth: int) -> None:
        style = attribute(paragraph, "style-name")
        is_heading = name_of(paragraph) == "h"
        rank = int(attribute(paragraph, "outline-level", "1")) if is_heading else self.ranks.get(style, 0)
        lines, self.breaks = [Line()], [0] if style in self.page_before else []
        self._inline(paragraph, lines, style in self.bold and not rank, "")
        label = self.lists.next_label(paragraph)
        added = numbered(label, lines[0], rank > 0).size - lines[0].size
        for within in self.breaks:
            self.writer.break_page(within and within + added)
        self.writer.broken_paragraph(lines, rank, depth, label)

    def _inline(self, parent: Any, lines: list[Line], bold: bool, link: str) -> None:
        if self.hidden and attribute(parent, "style-name") in self.hidden:
            return
        lines[-1].add(parent.text or "", bold, False, link)
        for child in parent:
            match name := name_of(child):
                case "line-break":
                    lines.append(Line())
                case "s" | "tab":
                    lines[-1].add(" ")
                case "soft-page-break":
                    self.breaks.append(sum(line.size for line in lines))
                case "note" | "frame" | "annotation" | "custom-shape":
                    self.pending.append(child)
                case _ if name not in _UNREAD:
                    if name in ("p", "h"):
                        lines.append(Line())
                    inner_bold = bold or attribute(child, "style-name") in self.bold
                    self._inline(child, lines, inner_bold, attribute(child, "href", link))
            lines[-1].add(child.tail or "", bold, False, link)
