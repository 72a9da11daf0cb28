"""What a header, a label or a cell means, in any language."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib import import_module

from explorer.lang import CAPITAL, LANGUAGES
from explorer.lang.checklist_words import ChecklistWords
from explorer.text import fold

NAMES = ("test", "title", "scenario", "description")
"""The roles that may name a test, the likeliest first."""
LEVELS = ("article", "layer", "set", "path", "group")

_WORDS: list[ChecklistWords] = [import_module(f"explorer.lang.{each.code}.checklist").CHECKLIST for each in LANGUAGES]
_LONGEST_LABEL = 60
_SIGNS = {"passed": "☑☒✓✔✅🟢+", "failed": "❌✗✘✖🔴", "blocked": "⛔🚫", "skipped": "⏭", "untested": "☐□⬜"}
_STATUS_OF_SIGN = {sign: status for status, signs in _SIGNS.items() for sign in signs}
SIGN = f"(?:[{''.join(_STATUS_OF_SIGN).replace('+', '')}]\ufe0f?|\\[[ xX\u0445\u0425]?\\])"


def _any(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, patterns)))


def _by_key(tables: list[Mapping[str, str]]) -> dict[str, re.Pattern[str]]:
    return {key: _any(table.get(key, "") for table in tables) for each in tables for key in each}


_LABELS = _by_key([words.labels for words in _WORDS])
_STATUSES = _by_key([words.statuses for words in _WORDS])
GHERKIN = _by_key([words.gherkin for words in _WORDS])
NOTHING = _any(words.nothing for words in _WORDS)
UNTITLED = _any(words.untitled for words in _WORDS)
ASIDE = _any(words.aside for words in _WORDS)
PROSE = _any(words.prose for words in _WORDS)
BUGS = _any(words.bugs for words in _WORDS)
INNER = _any(words.inner for words in _WORDS)
FIRST_ACTION = _any(words.first_action for words in _WORDS)
ACTION = _any(words.action for words in _WORDS)
TOTAL = _any(words.total for words in _WORDS)

CODE = rf"[{CAPITAL}][{CAPITAL}\d]{{0,11}}(?:[-_][{CAPITAL}\d]{{1,12}}){{0,3}}[-_]\d+(?:\.\d+)*"
_CASE = _any(words.case for words in _WORDS).pattern.replace(" ?", "[- ]?")
_ID = re.compile(
    rf"(?:\d+[.)] )?\[?(?P<id>(?P<case>(?i:{_CASE})(?:[-_][{CAPITAL}]+)*[-_ ]?(?:(?:[#№]|ID:?) ?)?\d+(?:[-_.]\d+)*)"
    rf"|{CODE})\]?(?:\s*[-–—:.：|)]+\s*|\s+|$)"
)
_NUMBER = re.compile(r"[#№]?\s?[^\W\d]{0,12}(?:[-_ .][^\W\d]{1,12}){0,3}?[-_.]?\d+(?:[-_.]\d+)*[a-z.)]?")


def plain(text: str) -> str:
    return " ".join(re.sub(r"[^\w#]|_", " ", fold(text).replace("#", " # ")).split())


def says(words: re.Pattern[str], text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and bool(words.fullmatch(plain(text)))


def role_of(label: str) -> str:
    """Empty for an unknown label. One with a gloss, as in "Status (Chrome)" or "Module / page", goes by its start."""
    return _role_of(label) if 0 < len(label) <= _LONGEST_LABEL else ""


@lru_cache(maxsize=4_096)
def _role_of(label: str) -> str:
    for words in dict.fromkeys(map(plain, (label, re.split(r"[(/;（]", label)[0]))):
        if role := next((role for role, pattern in _LABELS.items() if pattern.fullmatch(words)), ""):
            return role
    return ""


@lru_cache(maxsize=4_096)
def status_of(text: str) -> str:
    """Empty if the text is no status. A remark may follow it, as in "Failed (BUG-7)"."""
    if sign := re.match(rf"{SIGN}|\+$", text):
        return _STATUS_OF_SIGN.get(text[0]) or ("passed" if sign[0].strip("[ ]") else "untested")
    if text == ":x:":  # Markdown's name for a cross. A bare "x" is as often a tick.
        return "failed"
    words = plain(re.split(rf"[(,;:]| [-–—] |{CODE}", text.lstrip(":"))[0])
    return next((status for status, pattern in _STATUSES.items() if pattern.fullmatch(words)), "")


def is_blank(text: str) -> bool:
    return not re.search(r"[^\s\-–—_.]", text) or says(NOTHING, text)


def is_number(text: str) -> bool:
    """Such as 7, 2.1, C1019 or TC_LOGIN_004."""
    return len(text) <= 40 and bool(_NUMBER.fullmatch(text) or ((found := _ID.fullmatch(text)) and found["case"]))


def opening_id(text: str) -> re.Match[str] | None:
    """The group `case` is there if the id itself says that it is a test's, as "TC-4" and "Test 4" do."""
    found = _ID.match(text)
    # "Test 3 failed logins" opens with a verb and a count.
    is_phrase = found and " " in found["id"] and found[0].rstrip() == found["id"] and text[found.end() :][:1].islower()
    return None if is_phrase else found
