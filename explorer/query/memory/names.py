"""Names in a message. The workspace supplies the extractor that finds them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Named(NamedTuple):
    """`name` is the dictionary form of the words from `start` to `end`."""

    start: int
    end: int
    name: str
    type: str


FindNames = Callable[[str], Sequence[Named]]
