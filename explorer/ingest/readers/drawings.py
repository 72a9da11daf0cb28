"""DrawingML, which all Office formats share: the text of shapes, tables, charts, diagrams and embedded objects."""

import posixpath
from collections.abc import Mapping
from typing import Any

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import repeat_merged
from explorer.ingest.readers.embedded import attach_object
from explorer.ingest.readers.equations import add_equation
from explorer.ingest.readers.number_formats import shown_number
from explorer.ingest.readers.package import Package, attribute, name_of
from explorer.ingest.readers.run_format import UNKNOWN, RunFormat, colour, private_symbols
from explorer.ingest.readers.tables import add_table

Relations = Mapping[str, tuple[str, str]]
Palette = Mapping[str, str]
"""A theme's colours by name."""

ON_ANYTHING = RunFormat(ground=UNKNOWN)
_NO_PALETTE: Palette = {}


def theme_palette(theme: Any) -> dict[str, str]:
    colours = theme.iterfind("{*}themeElements/{*}clrScheme/*/*")
    return {name_of(found.getparent()): colour(found.get("lastClr") or found.get("val", "")) for found in colours}


def fill_of(properties: Any, palette: Palette) -> str:
    """Empty if it has no fill of its own, and unknown for a picture, a gradient or a colour that is altered."""
    for fill in () if properties is None else properties:
        if name_of(fill) in ("solidFill", "bgRef") and len(fill) and not len(fill[0]):
            return palette.get(fill[0].get("val", "")) or colour(fill[0].get("val", "")) or UNKNOWN
        if name_of(fill).endswith(("Fill", "bgRef")) and name_of(fill) != "noFill":
            return UNKNOWN
    return ""


def line_of(
    paragraph: Any, relations: Relations, outer: RunFormat = ON_ANYTHING, palette: Palette = _NO_PALETTE
) -> Line:
    line = Line()
    for run in paragraph:
        properties = run.find("{*}rPr")
        kind, target = relations.get(attribute(run.find("{*}rPr/{*}hlinkClick"), "id"), ("", ""))
        text = run.findtext("{*}t") or (" " if name_of(run) == "br" else "")
        text = private_symbols(text, attribute(run.find("{*}rPr/{*}sym"), "typeface"))
        _format(properties, outer, palette).write(line, text, target if kind == "hyperlink" else "")
        for equation in run.iter("{*}oMath"):
            add_equation(line, equation, outer)
    return line


def joined_lines(
    parent: Any, relations: Relations, outer: RunFormat = ON_ANYTHING, palette: Palette = _NO_PALETTE
) -> Line:
    line = Line()
    for paragraph in parent.iter("{*}p"):
        line.extend(line_of(paragraph, relations, outer, palette))
    return line


def add_graphic(builder: Builder, package: Package, graphic: Any, relations: Relations) -> None:
    """A table, a chart's data, the labels of a SmartArt diagram or an embedded file."""
    for child in graphic:
        part = relations.get(attribute(child, "dm") or attribute(child, "id"), ("", ""))[1]
        if name_of(child) == "tbl":
            add_table(builder, _rows(child, relations))
        elif name_of(child) == "relIds":
            for paragraph in package.optional_xml(part).iter("{*}p"):
                builder.add("paragraph", line_of(paragraph, {}))
        elif name_of(child) == "chart":
            _add_chart(builder, package.optional_xml(part))
    if (embedded := graphic.find(".//{*}oleObj")) is not None:
        attach_embedded(builder, package, embedded, relations)


def attach_embedded(
    builder: Builder, package: Package, element: Any, relations: Relations, hidden: bool = False
) -> None:
    _, part = relations.get(attribute(element, "id"), ("", ""))
    if part in package:
        attach_object(builder, package.source, posixpath.basename(part), package.data(part), hidden)


def _format(properties: Any, outer: RunFormat, palette: Palette) -> RunFormat:
    if properties is None:
        return outer
    baseline, size = properties.get("baseline", "0").rstrip("%"), properties.get("sz", "")
    return outer._replace(
        bold=properties.get("b") in ("1", "true"),
        struck=properties.get("strike", "noStrike") != "noStrike",
        script="" if baseline == "0" else "sub" if baseline.startswith("-") else "super",
        font=attribute(properties.find("{*}latin"), "typeface"),
        points=int(size) / 100 if size.isdecimal() else outer.points,
        ink=fill_of(properties, palette),
        highlight=colour(attribute(properties.find("{*}highlight/*"), "val")),
    )


def _rows(table: Any, relations: Relations) -> list[list[Line]]:
    grid = [row.findall("{*}tc") for row in table.iterfind("{*}tr")]
    rows = [[Line.listing(line_of(p, relations) for p in cell.iter("{*}p")) for cell in cells] for cells in grid]
    spans = ((x, y, int(cell.get("rowSpan", 1))) for y, cells in enumerate(grid) for x, cell in enumerate(cells))
    repeat_merged(rows, [(column, top, top + height) for column, top, height in spans])
    return rows


def _add_chart(builder: Builder, chart: Any) -> None:
    """A table for each run of series that share their categories."""
    for title in chart.iter("{*}title"):
        builder.add("paragraph", joined_lines(title, {}) or " ".join(_points(title, "tx").values()))
    tables: list[tuple[dict[int, str], list[Any]]] = []
    for series in chart.iter("{*}ser"):
        categories = _points(series, "cat") or _points(series, "xVal")
        if not tables or (categories and categories != tables[-1][0]):
            tables.append((categories, []))
        tables[-1][1].append(series)
    for categories, group in tables:
        columns = [categories, *(_points(series, "val") or _points(series, "yVal") for series in group)]
        header = ["", *(" ".join(_points(series, "tx").values()) or series.findtext("{*}tx/{*}v") for series in group)]
        rows = [[column.get(index) for column in columns] for index in sorted(set().union(*columns))]
        add_table(builder, [[Line(text or "") for text in row] for row in (header, *rows)])


def _points(series: Any, name: str) -> dict[int, str]:
    """By position: a blank point is left out of the file. The label of an outer level holds until the next."""
    holder = series.find("{*}" + name)
    if holder is None:
        return {}
    number_format = holder.findtext(".//{*}formatCode") or "General"
    is_numeric = holder.find(".//{*}numCache") is not None or holder.find("{*}numLit") is not None

    def shown(point: Any) -> str:
        text = str(point.findtext("{*}v") or "")
        try:
            return shown_number(float(text), point.get("formatCode", number_format)) if is_numeric else text
        except ValueError:
            return text

    levels = holder.findall(".//{*}lvl") or [holder]
    points, *outer_levels = ({int(pt.get("idx", 0)): shown(pt) for pt in level.iter("{*}pt")} for level in levels)
    for level in outer_levels:
        for index, label in points.items():
            above = level.get(max((start for start in level if start <= index), default=-1), "")
            points[index] = f"{above} {label}".strip()
    return points
