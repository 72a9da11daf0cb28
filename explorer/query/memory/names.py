"""Names in a message. The workspace supplies the extractor that finds them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from explorer.text import tokens


class Named(NamedTuple):
    """`name` is the dictionary form of the words from `start` to `end`."""

    start: int
    end: int
    name: str
    type: str


FindNames = Callable[[str], Sequence[Named]]


def mentions(text: str, name: str) -> bool:
    """Whether the text holds the name, in any letter case and with any endings."""
    wanted = " ".join(tokens(name))
    return bool(wanted) and f" {wanted} " in f" {' '.join(tokens(text))} "
