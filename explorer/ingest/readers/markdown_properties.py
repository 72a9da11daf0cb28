"""A Markdown note's front matter."""

import re
import tomllib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from explorer.lang import ANY

_FRONT_MATTER = re.compile(r"\s{0,4}(---|\+\+\+)[ \t]*\n(.{0,20000}?)^(?:\1|\.\.\.)[ \t]*$\n?", re.DOTALL | re.M)
_FIELD = re.compile(r"^(\w[\w -]*?) *[:=][ \t]*(.*)$", re.MULTILINE)
# These tell a site generator how to lay the page out.
_PRESENTATION = re.compile(
    r"layout|template|slug|permalink|icon|cover[xy]?|image|banner|css-?class(?:es)?|toc|draft|publish(?:ed)?|weight"
    r"|(?:sidebar|nav|toc|hide|pagination)[_-].*"
)
# YAML's anchors can make a few lines into millions of values.
_MOST_VALUES = 5000


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields of a YAML or TOML header, and the text after it."""
    found = _FRONT_MATTER.match(text)
    if not found or not _FIELD.search(found[2]):
        return {}, text
    import yaml

    fields: object
    try:
        # The base loader keeps every value as text: a tag "no" or a title "1.10" stays as written.
        fields = tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        fields = None
    written = {key: value.strip("\"'[] ") for key, value in _FIELD.findall(found[2])}
    if not isinstance(fields, dict):
        # Its first lines may be fields, and the rest prose between two rules.
        loose = _FIELD.sub("", found[2]).strip()
        return {key.lower(): value for key, value in written.items()}, f"{loose}\n\n{text[found.end() :]}"
    # To YAML, "tags: #a #b" is an empty value and a comment.
    return {str(key).lower(): value or written.get(key) for key, value in fields.items()}, text[found.end() :]


def properties(fields: dict[str, Any]) -> list[str]:
    """Lines of "key: value", for the fields that are not the note's title, tags or date."""
    known = {"title", *ANY.documents.keys["tags"], *ANY.documents.keys["date"]}
    values = {
        key: ", ".join(filter(None, islice(_values(value), _MOST_VALUES)))
        for key, value in fields.items()
        if key not in known and not _PRESENTATION.fullmatch(key)
    }
    return [f"{key}: {value}" for key, value in values.items() if value]


def _values(value: object) -> Iterator[str]:
    yield ""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _values(inner) if isinstance(inner, dict | list) else [f"{key}: {inner}"]
    elif isinstance(value, list):
        # To YAML, a wiki link without quotes is a list in a list.
        is_link = len(value) == 1 and isinstance(value[0], list) and [type(inner) for inner in value[0]] == [str]
        for inner in [f"[[{value[0][0]}]]"] if is_link else value:
            yield from _values(inner)
    elif value is not None:
        yield str(value)
