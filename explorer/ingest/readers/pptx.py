"""PowerPoint files. A slide is a page, its title a heading, and its notes follow it."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.cells import repeat_merged
from explorer.ingest.readers.package import Package, attribute, name_of
from explorer.ingest.readers.wordlike import Writer
from explorer.model.parsed import Parsed

Relations = dict[str, tuple[str, str]]
_FURNITURE = frozenset({"sldNum", "dt", "ftr", "hdr", "sldImg"})


def read_package(package: Package, main: str) -> Parsed:
    writer = Writer(package.source.alive)
    slides = package.relations(main)
    for entry in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        writer.page()
        part = slides[attribute(entry, "id")][1]
        _add_slide(writer, package, part, is_notes=False)
        if (notes := package.related(part, "notesSlide")) in package:
            _add_slide(writer, package, notes, is_notes=True)
    return writer.document(package.title())


def add_graphic(writer: Writer, package: Package, graphic: Any, relations: Relations) -> None:
    """A table, a chart's data or the labels of a SmartArt diagram."""
    for child in graphic:
        part = relations.get(attribute(child, "dm") or attribute(child, "id"), ("", ""))[1]
        if name_of(child) == "tbl":
            writer.table(_rows(child, relations))
        elif name_of(child) == "relIds":
            for paragraph in package.optional_xml(part).iter("{*}p"):
                writer.paragraph(_line(paragraph, {}))
        elif name_of(child) == "chart":
            chart = package.optional_xml(part)
            for title in chart.iter("{*}title"):
                writer.paragraph(_joined(title, {}))
            if series := list(chart.iter("{*}ser")):
                columns = [["", *_points(series[0], "cat")]]
                columns += [[" ".join(_points(one, "tx")), *_points(one, "val")] for one in series]
                writer.table([[Line(value) for value in row] for row in zip_longest(*columns, fillvalue="")])


def _rows(table: Any, relations: Relations) -> list[list[Line]]:
    grid = [row.findall("{*}tc") for row in table.iterfind("{*}tr")]
    rows = [[Line.listing(_line(p, relations) for p in cell.iter("{*}p")) for cell in cells] for cells in grid]
    spans = ((x, y, int(cell.get("rowSpan", 1))) for y, cells in enumerate(grid) for x, cell in enumerate(cells))
    repeat_merged(rows, [(column, top, top + height) for column, top, height in spans])
    return rows


def _points(series: Any, name: str) -> list[str]:
    return [value.text or "" for value in series.iterfind(f"{{*}}{name}//{{*}}v")]


def _add_slide(writer: Writer, package: Package, part: str, is_notes: bool) -> None:
    relations = package.relations(part)
    shapes = [(shape, _role(shape)) for shape in _shapes(package.xml(part))]
    for shape, role in sorted(shapes, key=lambda pair: pair[1] not in ("title", "ctrTitle")):
        if role in _FURNITURE:
            continue
        if role in ("title", "ctrTitle"):
            writer.paragraph(_joined(shape, relations), rank=1 if role == "ctrTitle" else 2)
        elif (graphic := shape.find("{*}graphic/{*}graphicData")) is not None:
            add_graphic(writer, package, graphic, relations)
        else:
            paragraphs = shape.findall("{*}txBody/{*}p")
            is_list = role == "body" and not is_notes and len(paragraphs) > 1
            for paragraph in paragraphs:
                properties = paragraph.find("{*}pPr")
                marks = set() if properties is None else set(map(name_of, properties))
                bulleted = marks & {"buChar", "buAutoNum"} or (is_list and "buNone" not in marks)
                depth = int(attribute(properties, "lvl", "0")) + 1 if bulleted else 0
                writer.paragraph(_line(paragraph, relations), list_depth=depth)


def _shapes(parent: Any) -> Iterator[Any]:
    for child in parent:
        if name_of(child) in ("sp", "graphicFrame"):
            yield child
        elif name_of(child) != "Fallback":
            yield from _shapes(child)


def _role(shape: Any) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else attribute(placeholder, "type", "body")


def _line(paragraph: Any, relations: Relations) -> Line:
    line = Line()
    for run in paragraph:
        if name_of(run) == "br":
            line.add(" ")
        link = relations.get(attribute(run.find("{*}rPr/{*}hlinkClick"), "id"), ("", ""))
        bold = attribute(run.find("{*}rPr"), "b") in ("1", "true")
        line.add(run.findtext("{*}t") or "", bold, False, link[1] if link[0] == "hyperlink" else "")
    return line


def _joined(parent: Any, relations: Relations) -> Line:
    line = Line()
    for paragraph in parent.iter("{*}p"):
        line.extend(_line(paragraph, relations))
    return line
