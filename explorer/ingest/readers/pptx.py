"""PowerPoint files. A slide is a page, its title a heading, and its notes and comments follow it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.drawings import add_graphic, fill_of, joined_lines, line_of, theme_palette
from explorer.ingest.readers.package import Package, attribute, name_of
from explorer.ingest.readers.run_format import UNKNOWN, WHITE, RunFormat
from explorer.ingest.readers.slides import Box, Placed, reading_order
from explorer.ingest.readers.wordlike import Writer
from explorer.model.parsed import Parsed

_FURNITURE = frozenset({"sldNum", "dt", "ftr", "hdr", "sldImg"})
_TITLES = {"ctrTitle": 1, "title": 2}
_FALSE, _TRUE = ("0", "false"), ("1", "true")


def read_package(package: Package, main: str) -> Parsed:
    writer = Writer(package.source.alive)
    presentation, slides, shared_xml = package.xml(main), package.relations(main), cache(package.optional_xml)
    size = presentation.find("{*}sldSz")
    screen = Box(0, 0, *(float(attribute(size, side, "inf")) for side in ("cx", "cy")))
    for entry in presentation.iterfind("{*}sldIdLst/{*}sldId"):
        writer.page()
        part = slides[attribute(entry, "id")][1]
        layout = package.related(part, "slideLayout")
        master = package.related(layout, "slideMaster")
        templates = [shared_xml(layout), shared_xml(master)]
        slide = _Slide(writer, package, part, templates, shared_xml(package.related(master, "theme")), screen)
        with writer.hiding(slide.root.get("show") in _FALSE):
            slide.add()
            _add_remarks(writer, package, part)
    return writer.document(package.title())


def _add_remarks(writer: Writer, package: Package, part: str) -> None:
    notes = package.related(part, "notesSlide")
    relations = package.relations(notes) if notes else {}
    for shape in package.optional_xml(notes).iter("{*}sp"):
        for paragraph in () if _role(shape) in _FURNITURE else shape.iter("{*}p"):
            writer.paragraph(line_of(paragraph, relations))
    for remark in package.optional_xml(package.related(part, "comments")).iter("{*}text", "{*}p"):
        writer.paragraph(Line(remark.text or "") if name_of(remark) == "text" else line_of(remark, {}))


class _Slide:
    """`templates` are its layout and its master, which give places to placeholders and lie behind it."""

    def __init__(self, writer: Writer, package: Package, part: str, templates: list[Any], theme: Any, screen: Box):
        self.writer, self.package, self.templates, self.screen = writer, package, templates, screen
        self.root, self.relations = package.xml(part), package.relations(part)
        self.palette = theme_palette(theme)
        names = templates[-1].find("{*}clrMap")
        self.palette |= {name: self.palette.get(own, "") for name, own in ([] if names is None else names.items())}

    def add(self) -> None:
        self._add_group(self.root.find("{*}cSld/{*}spTree"), is_outermost=True)

    def _add_group(self, group: Any, is_outermost: bool = False) -> None:
        shapes = [shape for shape in _members(group) if _role(shape) not in _FURNITURE and _holds_text(shape)]
        others = [Placed(self._box(one), one, _is_label(one)) for one in shapes if _role(one) not in _TITLES]
        for shape in [*(shape for shape in shapes if _role(shape) in _TITLES), *reading_order(others)]:
            is_off_screen = is_outermost and not self._box(shape).meets(self.screen)
            with self.writer.hiding(is_off_screen or attribute(shape.find("*/{*}cNvPr"), "hidden") in _TRUE):
                if name_of(shape) == "grpSp":
                    self._add_group(shape)
                elif (graphic := shape.find("{*}graphic/{*}graphicData")) is not None:
                    add_graphic(self.writer, self.package, graphic, self.relations)
                else:
                    self._add_text(shape, RunFormat(ground=self._ground(shape) if is_outermost else UNKNOWN))

    def _add_text(self, shape: Any, outer: RunFormat) -> None:
        if rank := _TITLES.get(_role(shape)):
            self.writer.paragraph(joined_lines(shape, self.relations, outer, self.palette), rank)
            return
        paragraphs = shape.findall("{*}txBody/{*}p")
        is_list = _role(shape) == "body" and len(paragraphs) > 1
        for paragraph in paragraphs:
            properties = paragraph.find("{*}pPr")
            marks = set() if properties is None else set(map(name_of, properties))
            bulleted = marks & {"buChar", "buAutoNum"} or (is_list and "buNone" not in marks)
            depth = int(attribute(properties, "lvl", "0")) + 1 if bulleted else 0
            self.writer.paragraph(line_of(paragraph, self.relations, outer, self.palette), list_depth=depth)

    def _lineage(self, shape: Any) -> list[Any]:
        """The shape, and the placeholders that it takes what it lacks from."""
        lineage = [shape]
        for template in self.templates if _role(shape) else ():
            same = [one for one in template.iter("{*}sp") if _role(one)]
            by_index = [one for one in same if _index(one) == _index(shape) and template is self.templates[0]]
            lineage += (by_index or [one for one in same if _role(one) == _role(shape)])[:1]
        return lineage

    def _box(self, shape: Any) -> Box:
        for one in self._lineage(shape):
            for frame in (*one.iterfind("{*}xfrm"), *one.iterfind("*/{*}xfrm")):
                offset, extent = frame.find("{*}off"), frame.find("{*}ext")
                sides = ((offset, "x"), (offset, "y"), (extent, "cx"), (extent, "cy"))
                return Box(*(float(attribute(element, name, "0")) for element, name in sides))
        return Box()

    def _ground(self, shape: Any) -> str:
        """The colour behind a shape's text. It is looked for only if the text has a colour of its own."""
        if shape.find(".//{*}rPr/{*}solidFill") is None:
            return UNKNOWN
        if own := next(filter(None, map(self._fill, self._lineage(shape))), ""):
            return own
        layers, box = [self.root, *self.templates], self._box(shape)
        others = (other for layer in layers for other in _members(layer.find("{*}cSld/{*}spTree")))
        if any(self._fill(other) and self._box(other).meets(box) for other in others):
            return UNKNOWN
        backgrounds = (found for layer in layers for found in layer.iterfind("{*}cSld/{*}bg"))
        fills = (fill_of(one[0] if one.find("{*}bgPr") is not None else one, self.palette) for one in backgrounds)
        return next(fills, WHITE) or UNKNOWN

    def _fill(self, shape: Any) -> str:
        if name_of(shape) != "sp":
            return UNKNOWN
        is_styled = attribute(shape.find("{*}style/{*}fillRef"), "idx", "0") != "0"
        return fill_of(shape.find("{*}spPr"), self.palette) or (
            UNKNOWN if is_styled and shape.find("{*}spPr/{*}noFill") is None else ""
        )


def _members(group: Any) -> Iterator[Any]:
    for child in () if group is None else group:
        if name_of(child) in ("sp", "graphicFrame", "grpSp", "pic"):
            yield child
        elif name_of(child) in ("AlternateContent", "Choice"):
            yield from _members(child)


def _holds_text(shape: Any) -> bool:
    return any(name_of(one) == "graphicData" or one.text for one in shape.iter("{*}t", "{*}graphicData"))


def _is_label(shape: Any) -> bool:
    return "".join(shape.itertext("{*}t")).strip().endswith((":", "："))


def _role(shape: Any) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else attribute(placeholder, "type", "body")


def _index(shape: Any) -> str:
    return attribute(shape.find("*/{*}nvPr/{*}ph"), "idx", "0")
