"""The lists that a Word document defines in its numbering part."""

from collections import defaultdict
from typing import Any

from explorer.ingest.readers.numbering import Counter, Level
from explorer.ingest.readers.package import attribute, value_at
from explorer.lang import ANY

_FIRST = {
    "decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I",
    "none": "", "bullet": "",
    **{name: one for numerals in ANY.documents.numerals for name, one in numerals.word_formats.items()},
}  # fmt: skip


class Lists:
    """Lists made from one definition count on from each other, unless one says where it starts."""

    def __init__(self, numbering: Any) -> None:
        definitions = {attribute(found, "abstractNumId"): found for found in numbering.iterfind("{*}abstractNum")}
        by_style = {style: found for found in definitions.values() if (style := value_at(found, "{*}styleLink"))}
        counters: dict[Any, Counter] = defaultdict(Counter)
        self._lists: dict[str, tuple[Counter, dict[int, Level]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        for entry in numbering.iterfind("{*}num"):
            key = attribute(entry, "numId")
            definition = definitions.get(value_at(entry, "{*}abstractNumId"))
            definition = by_style.get(value_at(definition, "{*}numStyleLink"), definition)
            if definition is None:
                continue
            levels = {_depth(level): _level(level) for level in (*definition.iter("{*}lvl"), *entry.iter("{*}lvl"))}
            for override in entry.iterfind("{*}lvlOverride"):
                if (start := value_at(override, "{*}startOverride")).isdecimal():
                    self._restarts[key, _depth(override)] = int(start)
                    levels[_depth(override)] = levels.get(_depth(override), Level())._replace(start=int(start))
            self._lists[key] = counters[definition], levels

    def next_label(self, key: str, depth: int) -> str:
        if key not in self._lists:
            return ""
        counter, levels = self._lists[key]
        return counter.advance(levels, depth, self._restarts.pop((key, depth), None)) if depth in levels else ""


def _depth(element: Any) -> int:
    level = attribute(element, "ilvl")
    return int(level) + 1 if level.isdecimal() and len(level) == 1 else 1


def _level(element: Any) -> Level:
    kind, start = value_at(element, ".//{*}numFmt"), value_at(element, "{*}start")
    return Level(
        "" if kind == "bullet" else value_at(element, "{*}lvlText"),
        _FIRST.get(kind, "1"),
        int(start) if start.isdecimal() else 0,
        element.find("{*}isLgl") is not None,
    )
