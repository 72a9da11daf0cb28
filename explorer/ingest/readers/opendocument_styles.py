"""OpenDocument's styles, reduced to what the text and its structure depend on."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from explorer.ingest.readers.package import attribute, name_of
from explorer.ingest.readers.run_format import RunFormat, colour
from explorer.ingest.readers.wordlike import style_rank


class Styles:
    def __init__(self, trees: Iterable[Any]) -> None:
        self._definitions = {attribute(style, "name"): style for tree in trees for style in tree.iter("{*}style")}
        self._lineage = cache(self._find_lineage)
        self._run_settings = cache(self._find_run_settings)

    def setting(self, element: Any, group: str, name: str) -> str:
        """From the element's style, or the nearest one above it."""
        return self._setting(attribute(element, "style-name"), group, name)

    def master_page(self, element: Any) -> str:
        """The style of the page that the element starts, if it starts one."""
        lineage = self._lineage(attribute(element, "style-name"))
        return next(filter(None, (attribute(style, "master-page-name") for style in lineage)), "")

    def rank(self, element: Any) -> int:
        name = attribute(element, "style-name")
        names = (name, *(attribute(style, "parent-style-name") for style in self._lineage(name)))
        return next(filter(None, map(style_rank, names)), 0)

    def applied(self, element: Any, outer: RunFormat, default_style: str = "") -> RunFormat:
        settings = self._run_settings(attribute(element, "style-name") or default_style)
        return outer._replace(**settings) if settings else outer

    def _find_lineage(self, name: str) -> list[Any]:
        lineage: list[Any] = []
        while (style := self._definitions.get(name)) is not None and style not in lineage:
            lineage.append(style)
            name = attribute(style, "parent-style-name")
        return lineage

    def _setting(self, style: str, group: str, name: str) -> str:
        groups = (child for one in self._lineage(style) for child in one if name_of(child) == f"{group}-properties")
        return next(filter(None, (attribute(properties, name) for properties in groups)), "")

    def _find_run_settings(self, style: str) -> dict[str, Any]:
        def text(name: str) -> str:
            return self._setting(style, "text", name)

        raised = text("text-position").partition(" ")[0].rstrip("%")
        stroke = text("text-line-through-style") or text("text-line-through-type")
        filled = self._setting(style, "graphic", "fill") == "solid" and self._setting(style, "graphic", "fill-color")
        grounds = (
            self._setting(style, group, "background-color")
            for group in ("paragraph", "table-cell", "table-row", "table", "section")
        )
        written_and_meant = {
            "bold": (text("font-weight"), text("font-weight") == "bold"),
            "hidden": (text("display") == "none", True),
            "struck": (stroke, stroke != "none"),
            "script": (raised, "" if raised == "0" else "sub" if raised.startswith(("sub", "-")) else "super"),
            "font": (text("font-name"), text("font-name").rstrip("1")),
            "points": (text("font-size") == "1pt", 1),
            "ink": (text("color"), "" if text("use-window-font-color") == "true" else colour(text("color"))),
            "highlight": (text("background-color"), colour(text("background-color"))),
            "ground": (ground := next(filter(None, map(colour, (filled or "", *grounds))), ""), ground),
        }
        return {field: meant for field, (written, meant) in written_and_meant.items() if written}
