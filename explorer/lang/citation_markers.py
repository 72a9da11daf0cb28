"""How a model cites its numbered sources: [1], [1, 2], [1–3], 【2】 or [Source 2]."""

import re
from collections.abc import Iterator

from explorer.lang import ANY

_MOST_IN_A_RANGE = 50
_REFERENCE = rf"(?:{ANY.questions.source}\s*|\^)?\d{{1,4}}"
MARKER = re.compile(
    rf" ?[\[【［]\s*({_REFERENCE}(?:\s*[,;，、–-]\s*{_REFERENCE})*)\s*[\]】］](?!\(\w+:)", re.IGNORECASE
)
CODE = re.compile(r"```.*?(?:```|$)|`[^`\n]*`", re.DOTALL)


def without_code(text: str) -> str:
    """With spaces in its place, as `rows[1]` cites nothing."""
    return CODE.sub(lambda code: " " * len(code[0]), text)


def numbers_in(references: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", references):
        if last and 0 < int(last) - int(first) < _MOST_IN_A_RANGE:
            yield from range(int(first), int(last) + 1)
        else:
            yield from map(int, filter(None, (first, last)))


def with_plain_markers(text: str, sources: int) -> str:
    """Each marker as a list such as [1, 2, 3], unless it names a number that is no source's, as [2019–2021] does."""
    for marker in reversed(list(MARKER.finditer(without_code(text)))):
        if max(numbers := list(numbers_in(marker[1]))) <= sources:
            text = text[: marker.start() + marker[0].startswith(" ")] + str(numbers) + text[marker.end() :]
    return text
