"""Word documents, read from their XML: python-docx opens no strict OOXML and skips footnotes and text boxes."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.dispatch import read_embedded
from explorer.ingest.readers.docx_numbering import Lists
from explorer.ingest.readers.numbering import numbered
from explorer.ingest.readers.package import Package, attribute, name_of, value_at
from explorer.ingest.readers.pptx import add_graphic
from explorer.ingest.readers.wordlike import Writer, field_link, style_rank
from explorer.model.parsed import Parsed

_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"})
_SCAN_BYTES = 30_000


class _Style(NamedTuple):
    rank: int = 0
    list_depth: int = 0
    bold: bool = False
    contents: bool = False
    list_key: str = ""


def read_package(package: Package, main: str) -> Parsed:
    return _Document(package, main).read()


def _switch(properties: Any, name: str, default: bool = False) -> bool:
    found = None if properties is None else properties.find("{*}" + name)
    return default if found is None else attribute(found, "val") not in ("0", "false", "off")


def _children(parent: Any, *names: str) -> Iterator[Any]:
    """Children of these names, also from inside content controls and tracked insertions."""
    for child in parent:
        name = name_of(child)
        if name in names:
            yield child
        elif name not in _UNREAD:
            yield from _children(child, *names)


def _with_properties(style: _Style, properties: Any) -> _Style:
    if properties is None:
        return style
    if (outline := value_at(properties, "{*}outlineLvl")).isdecimal():
        style = style._replace(rank=(int(outline) + 1) % 10)
    if (numbering := properties.find("{*}numPr")) is not None:
        key = value_at(numbering, "{*}numId", style.list_key)
        depth = int(value_at(numbering, "{*}ilvl", "0")) + 1
        style = style._replace(list_depth=0 if key == "0" else max(1, depth), list_key=key)
    return style


class _Document:
    def __init__(self, package: Package, main: str) -> None:
        self.package = package
        self.root = package.xml(main)
        self.relations = package.relations(main)
        self.writer = Writer(package.source.alive)
        definitions = package.optional_xml(package.related(main, "styles")).iter("{*}style")
        self.definitions = {attribute(style, "styleId"): style for style in definitions}
        self.styles: dict[str, _Style] = {}
        self.lists = Lists(package.optional_xml(package.related(main, "numbering")))
        self.notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote", "comment")
            for note in package.optional_xml(package.related(main, f"{kind}s"))
        }
        # Notes, text boxes and charts met inside a paragraph or a table, to be written after it.
        self.pending: list[Any] = []
        self.lines: list[Line] = []
        self.breaks: list[tuple[int, int]] = []
        self.field_link = ""

    def read(self) -> Parsed:
        self._blocks(self.root)
        if not self.writer.blocks:
            self._scans()
        return self.writer.document(self.package.title())

    def _scans(self) -> None:
        """A document of nothing but pictures is a scan pasted into Word."""
        for picture in self.root.iter("{*}blip", "{*}imagedata"):
            _, part = self.relations.get(attribute(picture, "embed") or attribute(picture, "id"), ("", ""))
            if part in self.package and len(data := self.package.data(part)) > _SCAN_BYTES:
                read_embedded(self.writer, self.package.source, part, data)

    def _style(self, key: str) -> _Style:
        if key not in self.styles:
            self.styles[key] = _Style(rank=style_rank(key))
            if (definition := self.definitions.get(key)) is not None:
                name = value_at(definition, "{*}name").lower()
                style = _with_properties(self._style(value_at(definition, "{*}basedOn")), definition.find("{*}pPr"))
                listed = re.fullmatch(r"list (?:bullet|number) ?(\d?)", name)
                self.styles[key] = _Style(
                    style_rank(name) or style.rank,
                    int(listed[1] or 1) if listed else style.list_depth,
                    _switch(definition.find("{*}rPr"), "b", style.bold),
                    bool(re.fullmatch(r"toc \d", name)),
                    style.list_key,
                )
        return self.styles[key]

    def _blocks(self, parent: Any) -> None:
        for child in _children(parent, "p", "tbl", "altChunk"):
            match name_of(child):
                case "p":
                    self._paragraph(child)
                case "tbl":
                    self._table(child)
                case _:
                    part = self.relations[attribute(child, "id")][1]
                    read_embedded(self.writer, self.package.source, part, self.package.data(part))
            self._write_pending()

    def _write_pending(self) -> None:
        pending, self.pending = self.pending, []
        for element in pending:
            if name_of(element) == "graphicData":
                add_graphic(self.writer, self.package, element, self.relations)
            else:
                self._blocks(element)

    def _gather(self, paragraph: Any) -> _Style:
        """Fill `lines` with the paragraph's text, one for each line break, and `breaks` with its page breaks."""
        properties = paragraph.find("{*}pPr")
        style = _with_properties(self._style(value_at(properties, "{*}pStyle")), properties)
        self.lines, self.breaks = [Line()], [(0, 0)] if _switch(properties, "pageBreakBefore") else []
        self._inline(paragraph, style.bold and not style.rank, "")
        first = next((index for index, line in enumerate(self.lines) if line), 0)
        if style.rank:
            for index in range(first + 1, len(self.lines)):
                self.lines[first].extend(self.lines[index])
                self.lines[index] = Line()
        if style.list_depth and paragraph.find("{*}pPr/{*}rPr/{*}del") is None:
            bare = self.lines[first]
            self.lines[first] = numbered(self.lists.next_label(style.list_key, style.list_depth), bare, style.rank > 0)
            added = self.lines[first].size - bare.size
            self.breaks = [(place, within + added * (place == first and within > 0)) for place, within in self.breaks]
        return style

    def _paragraph(self, paragraph: Any) -> None:
        style = self._gather(paragraph)
        breaks, depth = self.breaks, style.list_depth
        for index, line in enumerate(self.lines):
            for within in (within for place, within in breaks if place == index):
                if index and not line:
                    self._write_pending()  # Notes stay on the page that the paragraph ends.
                self.writer.break_page(0 if style.contents else within)
            if not style.contents:
                self.writer.paragraph(line, style.rank, depth)
                depth = 0 if line else depth
        section = paragraph.find("{*}pPr/{*}sectPr")
        if section is not None and self._next_section_starts_page(paragraph):
            self.writer.break_page()

    def _next_section_starts_page(self, paragraph: Any) -> bool:
        following = (found for sibling in paragraph.itersiblings() for found in sibling.iter("{*}sectPr"))
        return value_at(next(following, None), "{*}type") not in ("continuous", "nextColumn")

    def _inline(self, parent: Any, bold: bool, link: str) -> None:
        for child in parent:
            line = self.lines[-1]
            match name := name_of(child):
                case "t":
                    line.add(child.text or "", bold, False, link or self.field_link)
                case "r":
                    properties = child.find("{*}rPr")
                    if properties is None:
                        self._inline(child, bold, link)
                    elif not _switch(properties, "vanish"):
                        styled = bold or self._style(value_at(properties, "{*}rStyle")).bold
                        self._inline(child, _switch(properties, "b", styled), link)
                case "tab" | "ptab":
                    line.add(" ")
                case "noBreakHyphen":
                    line.add("-", bold)
                case "br" | "cr":
                    self.lines.append(Line())
                    if attribute(child, "type") == "page":
                        self.breaks.append((len(self.lines) - 1, 0))
                case "lastRenderedPageBreak":
                    self.breaks.append((len(self.lines) - 1, line.size))
                case "hyperlink":
                    self._inline(child, bold, self.relations.get(attribute(child, "id"), ("", ""))[1])
                case "instrText" if target := field_link(child.text or ""):
                    self.field_link = target
                case "fldChar" if attribute(child, "fldCharType") == "end":
                    self.field_link = ""
                case "footnoteReference" | "endnoteReference" | "commentReference":
                    if (note := self.notes.pop((name, attribute(child, "id")), None)) is not None:
                        self.pending.append(note)
                case "txbxContent":
                    self.pending.append(child)
                case "graphicData" if attribute(child, "uri").endswith(("chart", "diagram")):
                    self.pending.append(child)
                case _ if name not in _UNREAD:
                    self._inline(child, bold, link)

    def _table(self, table: Any) -> None:
        rows = [row for row in _children(table, "tr") if row.find("{*}trPr/{*}del") is None]
        grid = [list(_children(row, "tc")) for row in rows]
        if len(rows) == 1 or all(len(cells) == 1 for cells in grid):
            # A frame or a side-by-side layout, not data.
            for cell in (cell for cells in grid for cell in cells):
                self._blocks(cell)
            return
        above: list[Line] = []
        for row, cells in zip(rows, grid, strict=True):
            lines = [Line()] * min(63, int(value_at(row, "{*}trPr/{*}gridBefore", "0")))
            for cell in cells:
                merge = cell.find("{*}tcPr/{*}vMerge")
                continues = merge is not None and attribute(merge, "val") != "restart" and len(lines) < len(above)
                lines.append(self._cell(cell) or (above[len(lines)] if continues else Line()))
                lines += [Line()] * min(63, int(value_at(cell, "{*}tcPr/{*}gridSpan", "1")) - 1)
            if next(row.iter("{*}lastRenderedPageBreak"), None) is not None:
                self.writer.break_page()
            self.writer.row(lines, header=not any(above))
            above = lines if any(lines) else above

    def _cell(self, cell: Any) -> Line:
        lines = []
        for paragraph in _children(cell, "p"):
            self._gather(paragraph)
            lines += self.lines
        return Line.listing(lines)
