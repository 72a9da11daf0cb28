"""The numbering of an OpenDocument text: its outline, and its lists."""

from typing import Any

from explorer.ingest.readers.numbering import Counter, Level
from explorer.ingest.readers.package import attribute, name_of

_MOST_LEVELS = 10


class Lists:
    def __init__(self, trees: list[Any]) -> None:
        self._levels: dict[str, dict[int, Level]] = {}
        self._outline = ""
        # For each paragraph style, the list style that it sets, which may be none, and the style that it is based on.
        self._paragraph_styles: dict[str, tuple[str | None, str]] = {}
        for style in (style for tree in trees for style in tree.iter("{*}style", "{*}list-style", "{*}outline-style")):
            name = attribute(style, "name")
            if name_of(style) == "style":
                own = next((value for key, value in style.items() if key.endswith("list-style-name")), None)
                self._paragraph_styles[name] = own, attribute(style, "parent-style-name")
            else:
                self._levels[name] = {_number(level, "level"): _level(level) for level in style}
                self._outline = name if name_of(style) == "outline-style" else self._outline
        self._by_list: dict[Any, Counter] = {}
        self._by_id: dict[str, Counter] = {}
        self._by_style: dict[str, Counter] = {}

    def next_label(self, paragraph: Any) -> str:
        if attribute(paragraph, "is-list-header") == "true":
            return ""
        parent = paragraph.getparent()
        if name_of(parent) == "list-item":
            return self._item_label(paragraph, parent) if paragraph is next(parent.iterchildren("{*}p", "{*}h")) else ""
        if name_of(paragraph) != "h" or name_of(parent) == "list-header":
            return ""
        if self._list_style(paragraph) not in (None, self._outline):
            return ""
        restart = _number(paragraph, "start-value") if attribute(paragraph, "restart-numbering") == "true" else None
        counter = self._by_style.setdefault(self._outline, Counter())
        depth = min(_number(paragraph, "outline-level"), _MOST_LEVELS)
        return counter.advance(self._levels.get(self._outline, {}), depth, restart)

    def _item_label(self, paragraph: Any, item: Any) -> str:
        lists = list(item.iterancestors("{*}list"))
        if not lists:
            return ""
        outer = lists[-1]
        style = attribute(outer, "style-name") or self._list_style(paragraph) or ""
        if outer not in self._by_list:
            continued = self._by_id.get(attribute(outer, "continue-list"))
            if continued is None and attribute(outer, "continue-numbering") == "true":
                continued = self._by_style.get(style)
            self._by_list[outer] = self._by_style[style] = continued or Counter()
            if key := attribute(outer, "id"):
                self._by_id[key] = self._by_list[outer]
        restart = _number(item, "start-value") if attribute(item, "start-value") else None
        levels = self._levels.get(attribute(item, "style-override") or style, {})
        return self._by_list[outer].advance(levels, len(lists), restart)

    def _list_style(self, paragraph: Any) -> str | None:
        own, name = None, attribute(paragraph, "style-name")
        for _ in range(_MOST_LEVELS):
            if own is None and name in self._paragraph_styles:
                own, name = self._paragraph_styles[name]
        return own


def _number(element: Any, name: str) -> int:
    value = attribute(element, name)
    return int(value) if value.isdecimal() else 1


def _level(element: Any) -> Level:
    # Formats beyond Latin are named by their opening, as in "а, б, .., аа, аб, ... (ru)".
    first = attribute(element, "num-format").partition(",")[0]
    if not first:
        return Level(first="")
    depth = min(_number(element, "level"), _MOST_LEVELS)
    shown = range(max(1, depth - _number(element, "display-levels") + 1), depth + 1)
    numbers = ".".join(f"%{level}" for level in shown)
    template = attribute(element, "num-prefix") + numbers + attribute(element, "num-suffix")
    return Level(template, first, _number(element, "start-value"))
