"""Word's styles and direct formatting, reduced to what the text and its structure depend on."""

import re
from typing import Any, NamedTuple

from explorer.ingest.readers.package import attribute, name_of, value_at
from explorer.ingest.readers.run_format import BLACK, UNKNOWN, WHITE, RunFormat, colour
from explorer.ingest.readers.wordlike import style_rank

_OFF = ("0", "false", "off")
_SCRIPTS = {"superscript": "super", "subscript": "sub"}
_HIGHLIGHTS = {"black": BLACK, "white": WHITE, "none": "", "red": "FF0000", "yellow": "FFFF00", "blue": "0000FF"}


class Style(NamedTuple):
    """`run` holds the fields of a `RunFormat` that it sets."""

    run: dict[str, Any]
    rank: int = 0
    list_depth: int = 0
    list_key: str = ""
    contents: bool = False
    shades_cells: bool = False

    def applied_to(self, outer: RunFormat) -> RunFormat:
        return outer._replace(**self.run) if self.run else outer


def switch(properties: Any, name: str) -> bool:
    found = None if properties is None else properties.find("{*}" + name)
    return found is not None and attribute(found, "val") not in _OFF


def shading(properties: Any) -> str:
    """The colour behind a run, a paragraph or a cell. Empty if it has none of its own."""
    shade = None if properties is None else properties.find("{*}shd")
    pattern = attribute(shade, "val", "clear")
    if pattern == "solid":
        return colour(attribute(shade, "color")) or BLACK
    return colour(attribute(shade, "fill")) if pattern in ("clear", "nil") else UNKNOWN


def run_settings(properties: Any) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for child in () if properties is None else properties:
        match name_of(child):
            case "b":
                settings["bold"] = attribute(child, "val") not in _OFF
            case "vanish":
                settings["hidden"] = attribute(child, "val") not in _OFF
            case "strike" | "dstrike":
                settings["struck"] = settings.get("struck") or attribute(child, "val") not in _OFF
            case "vertAlign":
                settings["script"] = _SCRIPTS.get(attribute(child, "val"), "")
            case "color":
                settings["ink"] = colour(attribute(child, "val"))
            case "highlight":
                settings["highlight"] = _HIGHLIGHTS.get(attribute(child, "val"), UNKNOWN)
            case "shd" if ground := shading(properties):
                settings["ground"] = ground
            case "rFonts" if font := attribute(child, "ascii"):
                settings["font"] = font
            case "sz" if (half_points := attribute(child, "val")).isdecimal():
                settings["points"] = int(half_points) / 2
            case "textFill" | "textOutline":
                settings["ink"] = ""
    return settings


class Styles:
    def __init__(self, root: Any) -> None:
        self._definitions = {attribute(style, "styleId"): style for style in root.iter("{*}style")}
        self._resolved: dict[str, Style] = {}

    def named(self, key: str) -> Style:
        if key not in self._resolved:
            self._resolved[key] = Style({}, style_rank(key))
            if (definition := self._definitions.get(key)) is not None:
                name = value_at(definition, "{*}name").lower()
                style = _with_properties(self.named(value_at(definition, "{*}basedOn")), definition.find("{*}pPr"))
                listed = re.fullmatch(r"list (?:bullet|number) ?(\d?)", name)
                self._resolved[key] = style._replace(
                    run=style.run | run_settings(definition.find("{*}rPr")),
                    rank=style_rank(name) or style.rank,
                    list_depth=int(listed[1] or 1) if listed else style.list_depth,
                    contents=bool(re.fullmatch(r"toc \d", name)),
                    shades_cells=style.shades_cells or definition.find(".//{*}tcPr/{*}shd") is not None,
                )
        return self._resolved[key]

    def of_paragraph(self, properties: Any) -> Style:
        return _with_properties(self.named(value_at(properties, "{*}pStyle")), properties)

    def of_run(self, properties: Any, outer: RunFormat) -> RunFormat:
        if properties is None:
            return outer
        return outer._replace(**self.named(value_at(properties, "{*}rStyle")).run | run_settings(properties))


def _with_properties(style: Style, properties: Any) -> Style:
    if properties is None:
        return style
    if (outline := value_at(properties, "{*}outlineLvl")).isdecimal():
        style = style._replace(rank=(int(outline) + 1) % 10)
    if (numbering := properties.find("{*}numPr")) is not None:
        key = value_at(numbering, "{*}numId", style.list_key)
        depth = int(value_at(numbering, "{*}ilvl", "0")) + 1
        style = style._replace(list_depth=0 if key == "0" else max(1, depth), list_key=key)
    if ground := shading(properties):
        style = style._replace(run=style.run | {"ground": ground})
    return style
