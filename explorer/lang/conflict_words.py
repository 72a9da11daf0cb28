"""The words that tell whether two sentences can both be true."""

from collections.abc import Mapping
from typing import NamedTuple

HEAD = "chief executive"
"""The post of whoever is only said to lead a company."""
CHAIRMAN = "chairman"


class ConflictWords(NamedTuple):
    """Patterns, matched in any letter case."""

    sole_posts: Mapping[str, str] = {}
    """Posts that have one holder at a time, each with the titles that mean it."""
    chairs: str = ""
    """A verb that makes one the chairman with no title."""
    shared_post: str = ""
    """In or just before a title, it makes the post another one: a deputy's, a joint one, a stand-in's."""
    unit: str = ""
    """A title together with the unit that follows it: that is no post in the whole company."""
    also: str = ""
    """Joins two titles with no space or comma."""
    ever_since: str = ""
    """Beside a date, it says that the fact has held from then until the day of writing."""
    begins: str = ""
    """Says that a date is the fact's first day, and not just one on which it held."""
    still: str = ""
    """Says that the fact was there before its date."""
    never: str = ""
    indirectly: str = ""
    """Such a share may be counted again under the holder that it is held through."""
