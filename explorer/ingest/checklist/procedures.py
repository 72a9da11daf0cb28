"""Lists that are the steps of one test though no label says so: "Open the form", "Type a name", "Click Save"."""

from collections.abc import Sequence

from explorer.ingest.checklist.lines import Line
from explorer.ingest.checklist.vocabulary import ACTION, FIRST_ACTION, plain


def are_actions(items: Sequence[Line]) -> bool:
    return bool(items) and 2 * sum(bool(_verb(item)) for item in items) >= len(items)


def is_procedure(items: Sequence[Line]) -> bool:
    """It starts by opening something, and goes on with other verbs. "Type a digit", "Type a letter" are two tests."""
    if not are_actions(items) or not FIRST_ACTION.fullmatch(_verb(items[0])):
        return False
    return any(verb and not FIRST_ACTION.fullmatch(verb) for verb in map(_verb, items[1:]))


def _verb(item: Line) -> str:
    """Empty for a line with a box, which is there to be ticked as a test."""
    word = plain(item.text[:40]).partition(" ")[0] if item.text[:1].isalpha() else ""
    return word if word and (ACTION.fullmatch(word) or FIRST_ACTION.fullmatch(word)) else ""
