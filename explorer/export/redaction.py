"""Blotting out what must not leave the machine."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from explorer.lang.tokens import tokens
from explorer.text import HAN, fold

BLOT = "█"

# Each Chinese character stands alone, since a name there has no spaces around it.
_UNIT = re.compile(rf"[{HAN}]|(?:[^\W_{HAN}][\u0300-\u036f\u00ad\u200b-\u200d]*)+(?:\+\+|#(?!\w))?")
_ROOT = r"(?<![\w:/\\.~])(?:file:/+(?:[A-Za-z]:)?|[A-Za-z]:|\\|~)?"
_FOLDERS = re.compile(_ROOT + r"[/\\](?:[^\s/\\:'\"<>|](?:[^\n/\\:'\"<>|]*[^\s/\\:'\"<>|])?[/\\]+)+")


class Redactor:
    """Blots out phrases in any letter case, spacing or case ending. Lengths are kept, and so are offsets."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self._by_first: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
        self._wordless: list[str] = []
        for phrase in set(phrases):
            if keys := tuple(map(_key, _UNIT.findall(phrase))):
                self._by_first[keys[0]].add(keys)
            elif phrase.strip():
                self._wordless.append(phrase.strip())

    def __call__(self, text: str) -> str:
        for symbols in self._wordless:
            text = text.replace(symbols, BLOT * len(symbols))
        if not self._by_first:
            return text
        units = list(_UNIT.finditer(text))
        keys = tuple(_key(unit[0]) for unit in units)
        letters = list(text)
        for index, key in enumerate(keys):
            for phrase in self._by_first.get(key, ()):
                if keys[index : index + len(phrase)] == phrase:
                    start, end = units[index].start(), units[index + len(phrase) - 1].end()
                    letters[start:end] = BLOT * (end - start)
        return "".join(letters)


@lru_cache(maxsize=100_000)
def _key(unit: str) -> str:
    """The stem of the stem: one pass takes Волков to волк, but Волкову only to волков."""
    return " ".join(tokens(" ".join(tokens(unit)))) or fold(unit)


def without_folders(text: str) -> str:
    """The text with each absolute path cut down to its last part."""
    return _FOLDERS.sub("", text)


def without_home(text: str) -> str:
    """For prose, where most things that look like paths are not local: only the user's own folder is taken out."""
    try:
        home = Path.home()
    except RuntimeError:
        return text
    if home == home.parent:
        return text
    return re.sub(rf"(?<!\w)(?:{re.escape(str(home))}|{re.escape(home.as_posix())})(?![\w-])", "~", text)
