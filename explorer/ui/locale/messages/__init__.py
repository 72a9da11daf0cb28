"""Errors, warnings and reasons reach the window in English. This puts the sentences that it knows in its language.

The `[messages]` of a catalogue are templates, worded exactly as the source words them: a test compares the two. One
that ends with a full stop or a question mark is a sentence, and any other takes the rest of the message. What stands
in a placeholder stays as it is, except in those of `_READ_FURTHER`.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from explorer.ui.locale import catalogue, language, term, tr

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SENTENCE = re.compile(r"\s+|.+?(?:[.?](?=\s)|\Z)", re.DOTALL)
_SHAPES = {"type": r"\w+", "names": "“.+?”"}
_READ_FURTHER: dict[str, Callable[[str], str]] = {
    "message": lambda text: localised(text),
    "type": term,
    "names": lambda text: _requoted(text),
    "kept": lambda text: _requoted(text),
}


def localised(message: str | Exception) -> str:
    """A sentence that no template matches stays English."""
    return "".join(_pieces(str(message), catalogue(language()).get("messages", {})))


def _pieces(text: str, templates: dict[str, str]) -> Iterator[str]:
    possible = [template for template in templates if all(words in text for words in _fixed_words(template))]
    at = 0
    while possible and (sentence := _SENTENCE.match(text, at)):
        matches = [(template, found) for template in possible if (found := _pattern(template).match(text, at))]
        if matches:
            template, found = min(matches, key=_looseness)
            values = {name: _READ_FURTHER.get(name, str)(value) for name, value in found.groupdict().items()}
            yield templates[template].format(**values)
            at = found.end()
        else:
            yield sentence[0]
            at = sentence.end()
    yield text[at:]


def _requoted(names: str) -> str:
    return re.sub("“(.*?)”", lambda name: tr("“{name}”", name=name[1]), names)


def _looseness(match: tuple[str, re.Match[str]]) -> tuple[bool, int, int]:
    """A placeholder can swallow whole sentences, above all one that comes first."""
    template, found = match
    return template.startswith("{"), found.end(), -sum(map(len, _fixed_words(template)))


@cache
def _fixed_words(template: str) -> list[str]:
    return _PLACEHOLDER.split(template)[::2]


@cache
def _pattern(template: str) -> re.Pattern[str]:
    parts = _PLACEHOLDER.split(template)
    body = "".join(
        f"(?P<{part}>{_SHAPES.get(part, '.+?')})" if i % 2 else re.escape(part) for i, part in enumerate(parts)
    )
    return re.compile(r"(?!\s)" + body + (r"(?=\s|\Z)" if template.endswith((".", "?")) else r"\Z"), re.DOTALL)
