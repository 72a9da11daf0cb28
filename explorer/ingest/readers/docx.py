"""Word documents, read from their XML: python-docx opens no strict OOXML and skips footnotes and text boxes."""

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.dispatch import read_embedded
from explorer.ingest.readers.docx_numbering import Lists
from explorer.ingest.readers.docx_styles import Style, Styles, shading, switch
from explorer.ingest.readers.drawings import add_graphic, attach_embedded
from explorer.ingest.readers.equations import add_equation
from explorer.ingest.readers.numbering import numbered
from explorer.ingest.readers.package import Package, attribute, name_of, value_at
from explorer.ingest.readers.run_format import TICKED, UNKNOWN, UNTICKED, WHITE, RunFormat, colour, look_of
from explorer.ingest.readers.wordlike import PAGE_NUMBER, Writer, counts_pages, field_link, field_symbol
from explorer.model.parsed import Parsed

_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"})
_SCAN_BYTES = 30_000


class _Pending(NamedTuple):
    """A note, a text box or a chart met inside a paragraph or a table, to be written after it."""

    element: Any
    hidden: bool


def read_package(package: Package, main: str) -> Parsed:
    return _Document(package, main).read()


def _children(parent: Any, *names: str) -> Iterator[Any]:
    """Children of these names, also from inside content controls and tracked insertions."""
    for child in parent:
        name = name_of(child)
        if name in names:
            yield child
        elif name not in _UNREAD:
            yield from _children(child, *names)


def _form_value(form: Any) -> str:
    """A checkbox or a drop-down list of a form has its state in its settings, not in the text."""
    if (box := form.find("{*}checkBox")) is not None:
        return TICKED if switch(box, "default" if box.find("{*}checked") is None else "checked") else UNTICKED
    entries = dict(enumerate(form.iterfind("{*}ddList/{*}listEntry")))
    chosen = value_at(form, "{*}ddList/{*}result") or value_at(form, "{*}ddList/{*}default", "0")
    return attribute(entries.get(int(chosen)), "val")


class _Document:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.main = package, main
        self.root = package.xml(main)
        self.relations = package.relations(main)
        self.writer = Writer(package.source.alive)
        self.styles = Styles(package.optional_xml(package.related(main, "styles")))
        self.lists = Lists(package.optional_xml(package.related(main, "numbering")))
        self.notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote", "comment")
            for note in package.optional_xml(package.related(main, f"{kind}s"))
        }
        self.paper = RunFormat(ground=colour(attribute(self.root.find("{*}background"), "color")) or WHITE)
        self.pending: list[_Pending] = []
        self.lines: list[Line] = []
        self.breaks: list[tuple[int, int]] = []
        self.instruction = ""
        self.field_link = ""
        self.in_margin = False
        self.backdrop_page: int | None = None

    def read(self) -> Parsed:
        self._margins()
        before = len(self.writer.blocks)
        self._blocks(self.root, self.paper)
        if len(self.writer.blocks) == before:
            self._scans()
        return self.writer.document(self.package.title())

    def _margins(self) -> None:
        """A header for the first or the even pages is shown only where that is switched on."""
        has_even = switch(self.package.optional_xml(self.package.related(self.main, "settings")), "evenAndOddHeaders")
        self.in_margin = True
        for section in self.root.iter("{*}sectPr"):
            shown = {"first": switch(section, "titlePg"), "even": has_even}
            references = _children(section, "headerReference", "footerReference")
            for reference in sorted(references, key=lambda reference: attribute(reference, "type") != "first"):
                root = self.package.optional_xml(self.relations.get(attribute(reference, "id"), ("", ""))[1])
                outer = self.paper.on(UNKNOWN)._replace(hidden=not shown.get(attribute(reference, "type"), True))
                lines = self._lines(root, outer)
                while self.pending:
                    lines += self._lines(self.pending.pop(0).element, outer)
                self.writer.margin(lines, name_of(reference) == "headerReference")
        self.in_margin, self.backdrop_page = False, None

    def _scans(self) -> None:
        """A document of nothing but pictures is a scan pasted into Word."""
        for picture in self.root.iter("{*}blip", "{*}imagedata"):
            _, part = self.relations.get(attribute(picture, "embed") or attribute(picture, "id"), ("", ""))
            is_scan = part in self.package and posixpath.splitext(part)[1] not in (".emf", ".wmf")
            if is_scan and len(data := self.package.data(part)) > _SCAN_BYTES:
                read_embedded(self.writer, self.package.source, part, data)

    def _blocks(self, parent: Any, outer: RunFormat) -> None:
        for child in _children(parent, "p", "tbl", "altChunk"):
            match name_of(child):
                case "p":
                    self._paragraph(child, outer)
                case "tbl":
                    self._table(child, outer)
                case _:
                    part = self.relations[attribute(child, "id")][1]
                    read_embedded(self.writer, self.package.source, part, self.package.data(part))
            self._write_pending()

    def _write_pending(self) -> None:
        pending, self.pending = self.pending, []
        for element, hidden in pending:
            with self.writer.hiding(hidden):
                if name_of(element) == "graphicData":
                    add_graphic(self.writer, self.package, element, self.relations)
                else:
                    self._blocks(element, self.paper.on(UNKNOWN if name_of(element) == "txbxContent" else ""))

    def _gather(self, paragraph: Any, outer: RunFormat) -> Style:
        """Fill `lines` with the paragraph's text, one for each line break, and `breaks` with its page breaks."""
        properties = paragraph.find("{*}pPr")
        style = self.styles.of_paragraph(properties)
        self.lines, self.breaks = [Line()], [(0, 0)] if switch(properties, "pageBreakBefore") else []
        # On a cover, white text lies on a picture or a shape that is anchored somewhere on that page.
        if any(anchor.get("behindDoc") in ("1", "true") for anchor in paragraph.iter("{*}anchor")):
            self.backdrop_page = len(self.writer.page_starts) or 1
        if self.backdrop_page == (len(self.writer.page_starts) or 1):
            outer = outer.on(UNKNOWN)
        run = style.applied_to(outer)
        self._inline(paragraph, run._replace(bold=False) if style.rank else run, "")
        first = next((index for index, line in enumerate(self.lines) if line), 0)
        if style.rank:
            for index in range(first + 1, len(self.lines)):
                self.lines[first].extend(self.lines[index])
                self.lines[index] = Line()
        mark = paragraph.find("{*}pPr/{*}rPr")
        if style.list_depth and not switch(mark, "del") and not switch(mark, "vanish"):
            bare = self.lines[first]
            self.lines[first] = numbered(self.lists.next_label(style.list_key, style.list_depth), bare, style.rank > 0)
            added = self.lines[first].printed_size - bare.size
            self.breaks = [(place, within + added * (place == first and within > 0)) for place, within in self.breaks]
        return style

    def _paragraph(self, paragraph: Any, outer: RunFormat) -> None:
        style = self._gather(paragraph, outer)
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

    def _inline(self, parent: Any, run: RunFormat, link: str) -> None:
        for child in parent:
            line = self.lines[-1]
            match name := name_of(child):
                case "t" if not (self.in_margin and counts_pages(self.instruction)):
                    run.write(line, child.text or "", link or self.field_link)
                case "r":
                    self._inline(child, self.styles.of_run(child.find("{*}rPr"), run), link)
                case "tab" | "ptab":
                    line.add(" ")
                case "noBreakHyphen":
                    run._replace(font="").write(line, "-")
                case "sym":
                    run._replace(font=attribute(child, "font")).write(line, chr(int(attribute(child, "char"), 16)))
                case "oMath":
                    add_equation(line, child, run)
                case "br" | "cr":
                    self.lines.append(Line())
                    if attribute(child, "type") == "page":
                        self.breaks.append((len(self.lines) - 1, 0))
                case "lastRenderedPageBreak":
                    self.breaks.append((len(self.lines) - 1, line.size))
                case "hyperlink":
                    self._inline(child, run, self.relations.get(attribute(child, "id"), ("", ""))[1])
                case "instrText" | "fldChar" | "fldSimple":
                    self._field(child, run, link)
                case "footnoteReference" | "endnoteReference" | "commentReference":
                    if (note := self.notes.pop((name, attribute(child, "id")), None)) is not None:
                        self.pending.append(_Pending(note, run.hidden))
                case "anchor" | "inline" if attribute(child.find("{*}docPr"), "hidden") in ("1", "true"):
                    self._inline(child, run._replace(hidden=True), link)
                case "txbxContent":
                    self.pending.append(_Pending(child, run.hidden))
                case "graphicData" if attribute(child, "uri").endswith(("chart", "diagram")):
                    self.pending.append(_Pending(child, run.hidden))
                case "OLEObject" | "objectEmbed" if not self.in_margin:
                    attach_embedded(self.writer, self.package, child, self.relations, look_of(run).hidden)
                case _ if name not in _UNREAD:
                    self._inline(child, run, link)

    def _field(self, element: Any, run: RunFormat, link: str) -> None:
        step = attribute(element, "fldCharType") or name_of(element)
        if step == "instrText":
            self.instruction += element.text or ""
            self.field_link = field_link(self.instruction) or self.field_link
            return
        if step in ("begin", "fldSimple"):
            self.instruction = attribute(element, "instr")
        if (form := element.find("{*}ffData")) is not None:
            run.write(self.lines[-1], _form_value(form))
        if step == "fldSimple":
            self._inline(element, run, field_link(self.instruction) or link)
        if step in ("end", "fldSimple"):
            is_page_number = self.in_margin and counts_pages(self.instruction)
            run._replace(font="").write(
                self.lines[-1], PAGE_NUMBER if is_page_number else field_symbol(self.instruction)
            )
            self.instruction = self.field_link = ""

    def _table(self, table: Any, outer: RunFormat) -> None:
        rows = [row for row in _children(table, "tr") if row.find("{*}trPr/{*}del") is None]
        grid = [list(_children(row, "tc")) for row in rows]
        is_shaded = self.styles.named(value_at(table, "{*}tblPr/{*}tblStyle")).shades_cells
        outer = outer.on(UNKNOWN if is_shaded else shading(table.find("{*}tblPr")))
        if len(rows) == 1 or all(len(cells) == 1 for cells in grid):
            # A frame or a side-by-side layout, not data.
            for cell in (cell for cells in grid for cell in cells):
                self._blocks(cell, outer.on(shading(cell.find("{*}tcPr"))))
            return
        above: list[Line] = []
        for row, cells in zip(rows, grid, strict=True):
            lines = [Line()] * min(63, int(value_at(row, "{*}trPr/{*}gridBefore", "0")))
            for cell in cells:
                merge = cell.find("{*}tcPr/{*}vMerge")
                continues = merge is not None and attribute(merge, "val") != "restart" and len(lines) < len(above)
                line = Line.listing(self._lines(cell, outer.on(shading(cell.find("{*}tcPr")))))
                lines.append(line or (above[len(lines)] if continues else Line()))
                lines += [Line()] * min(63, int(value_at(cell, "{*}tcPr/{*}gridSpan", "1")) - 1)
            if next(row.iter("{*}lastRenderedPageBreak"), None) is not None:
                self.writer.break_page()
            self.writer.row(lines, header=not any(above))
            above = lines if any(lines) else above
        self.writer.end_table()

    def _lines(self, parent: Any, outer: RunFormat) -> list[Line]:
        """All the text of a cell or a margin, with that of any table inside it."""
        lines = []
        for child in _children(parent, "p", "tc"):
            if name_of(child) == "tc":
                lines += self._lines(child, outer.on(shading(child.find("{*}tcPr"))))
            else:
                self._gather(child, outer)
                lines += self.lines
        return lines
