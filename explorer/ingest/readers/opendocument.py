"""OpenDocument text, spreadsheets and presentations, zipped or flat."""

from collections.abc import Iterator
from typing import Any

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.package import Package, attribute, name_of
from explorer.ingest.readers.source import Refusal, Source
from explorer.ingest.readers.tables import add_sheets
from explorer.ingest.readers.wordlike import Writer, style_rank
from explorer.model.parsed import Parsed

_UNREAD = frozenset({"tracked-changes", "table-of-content", "note-citation", "binary-data", "forms", "desc", "title"})
_MOST_REPEATS = 1000


def read_package(package: Package, main: str) -> Parsed:
    if b"encryption-data" in (package.data("META-INF/manifest.xml") if "META-INF/manifest.xml" in package else b""):
        raise Refusal.locked()
    title = package.optional_xml("meta.xml").findtext("{*}meta/{*}title") or ""
    return read_tree(package.source, package.xml("content.xml"), package.optional_xml("styles.xml"), title)


def read_tree(source: Source, content: Any, styles: Any, title: str) -> Parsed:
    document = _Document(Writer(source.alive), [*styles.iter("{*}style"), *content.iter("{*}style")])
    if (book := content.find("{*}body/{*}spreadsheet")) is not None:
        sheets = [(attribute(sheet, "name"), document.rows(sheet)) for sheet in book.iterfind("{*}table")]
        add_sheets(document.writer, sheets)
    else:
        document.blocks(content.find("{*}body"))
    return document.writer.document(title)


def _row_elements(parent: Any) -> Iterator[Any]:
    for child in parent:
        if name_of(child) == "table-row":
            yield child
        else:
            yield from _row_elements(child)


class _Document:
    def __init__(self, writer: Writer, styles: list[Any]) -> None:
        self.writer = writer
        self.bold: set[str] = set()
        self.page_before: set[str] = set()
        self.ranks: dict[str, int] = {}
        for style in styles:
            name, parent = attribute(style, "name"), attribute(style, "parent-style-name")
            weight = attribute(style.find("{*}text-properties"), "font-weight")
            if weight == "bold" or (not weight and parent in self.bold):
                self.bold.add(name)
            if attribute(style.find("{*}paragraph-properties"), "break-before") == "page":
                self.page_before.add(name)
            self.ranks[name] = style_rank(name) or self.ranks.get(parent, 0)
        self.pending: list[Any] = []
        self.breaks: list[int] = []

    def blocks(self, parent: Any, depth: int = 0, rank: int = 0) -> None:
        opens_item = name_of(parent) == "list-item"
        for child in parent:
            match name := name_of(child):
                case "p" | "h":
                    self._paragraph(child, depth if opens_item else 0, rank)
                    opens_item = False
                case "list":
                    self.blocks(child, depth + 1)
                case "table":
                    self._table(child)
                case "soft-page-break":
                    self.writer.break_page()
                case "page":
                    self.writer.page()
                    self.blocks(child)
                case "frame" if attribute(child, "class") in ("page-number", "footer", "header", "date-time"):
                    pass
                case "frame" if attribute(child, "class") == "title":
                    self.blocks(child, rank=2)
                case _ if name not in _UNREAD:
                    self.blocks(child, depth, rank)
            pending, self.pending = self.pending, []
            for element in pending:
                self.blocks(element)

    def rows(self, table: Any) -> list[list[Line]]:
        rows = []
        for row in _row_elements(table):
            cells: list[Line] = []
            blanks = 0
            for cell in row:
                line = Line()
                self._inline(cell, [line], False, "", flat=True)
                repeats = min(_MOST_REPEATS, int(attribute(cell, "number-columns-repeated", "1")))
                if line:
                    cells += [Line()] * blanks + [line] * repeats
                blanks = 0 if line else blanks + repeats
            if cells:
                rows.append(cells + [Line()] * (blanks if blanks < 20 else 0))
        return rows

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

    def _paragraph(self, paragraph: Any, depth: int, rank: int) -> None:
        style = attribute(paragraph, "style-name")
        if name_of(paragraph) == "h":
            rank = int(attribute(paragraph, "outline-level", "1"))
        rank = rank or self.ranks.get(style, 0)
        lines, self.breaks = [Line()], [0] if style in self.page_before else []
        self._inline(paragraph, lines, style in self.bold and not rank, "", flat=rank > 0)
        for within in self.breaks:
            self.writer.break_page(within)
        for index, line in enumerate(lines):
            self.writer.paragraph(line, rank, 0 if index else depth)

    def _inline(self, parent: Any, lines: list[Line], bold: bool, link: str, flat: bool) -> None:
        lines[-1].add(parent.text or "", bold, False, link)
        for child in parent:
            match name := name_of(child):
                case "line-break" if not flat:
                    lines.append(Line())
                case "s" | "tab" | "line-break":
                    lines[-1].add(" ")
                case "soft-page-break":
                    self.breaks.append(sum(line.size for line in lines))
                case "note" | "frame" | "annotation" | "custom-shape":
                    self.pending.append(child)
                case _ if name not in _UNREAD:
                    if name in ("p", "h"):
                        lines[-1].separate()
                    inner_bold = bold or attribute(child, "style-name") in self.bold
                    self._inline(child, lines, inner_bold, attribute(child, "href", link), flat)
            lines[-1].add(child.tail or "", bold, False, link)
