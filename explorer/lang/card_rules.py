"""What a language knows of how papers present themselves. Each language's `card.py` has its `CARD`."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from explorer.lang.protocol import Regex
from explorer.lang.quantities import Date
from explorer.model.card import Kind

DATE_MARK = "\ue000"
DATE = f"(?P<date>{DATE_MARK}+)"
"""In the patterns for dates, which read a text whose dates are overwritten with the mark."""

AGREEMENTS: tuple[Kind, ...] = ("contract", "amendment", "annex")
ISSUED: tuple[Kind, ...] = ("report", "notice", "minutes", "extract", "charter")
"""A company's own papers."""
ISSUER, SENDER = "issuer", "sender"


class Side(NamedTuple):
    """A party where the document introduces it. `start` and `end` bound its name, and `reach` ends the quote.

    `spellings` match its name anywhere, and `short_names` only where they are no part of a longer name.
    `roles` match the words that mean it without naming it.
    """

    start: int
    end: int
    type: str
    name: str
    role: str = ""
    reach: int = 0
    spellings: tuple[Regex, ...] = ()
    short_names: tuple[Regex, ...] = ()
    roles: tuple[Regex, ...] = ()


class KindRule(NamedTuple):
    """`title` is found in a line near the top. `signs` must be in the text too: an article may bear any title."""

    kind: Kind
    title: Regex
    signs: Regex = ""


class Tie(NamedTuple):
    """The fact that two parties' roles state: the first is its subject."""

    subject: Regex
    relation: str
    object: Regex


class CardRules(NamedTuple):
    """Patterns match in any letter case, unless they say otherwise."""

    kinds: tuple[KindRule, ...]
    """Of two that fit one line, the first wins."""
    untitled_kinds: tuple[tuple[Kind, Regex], ...]
    """What gives a kind away with no title."""
    not_title: Regex
    """Cut from the start of a title."""
    title_end: Regex
    number: Regex
    """Labels the document's own number, which follows."""
    number_sign: Regex
    find_dates: Callable[[str], Sequence[Date]]
    preamble_dates: tuple[Regex, ...]
    """How an agreement dates itself, the surest first."""
    labelled_dates: tuple[Regex, ...]
    """How any document does, near its start or its end."""
    signatures: Regex
    """Where they begin, if annexes may follow them."""
    cover_dates: tuple[Regex, ...]
    """The end of the period that a report covers."""
    before_dateline: Regex
    """All that may stand before the date in a dateline."""
    cites: Regex
    """Names the document that an amendment or an annex belongs to. Its number or date follows."""
    find_sides: Callable[[str, str], list[Side]]
    """From a text with one line for each block, and the kind of its document."""
    ties: tuple[Tie, ...]
    obliges: Regex
    """Marks a clause of an agreement: what is to be done, and not what is so."""
    definition: Regex
    """Declares the group `term`. It minds letter case."""
    itself: Regex
    """A paper's words for itself, its parts and its parties at large."""
    is_everyday: Callable[[str], bool] = lambda word: False
    """Whether a word is in the language's common stock."""


def outside_brackets(text: str) -> str:
    """The text, of the same length, with what stands inside round brackets blanked."""
    kept, opened = list(text), []
    for bracket in re.finditer("[()（）]", text):
        if bracket[0] in "(（":
            opened.append(bracket.end())
        elif opened:
            start = opened.pop()
            kept[start : bracket.start()] = " " * (bracket.start() - start)
    return "".join(kept)


def with_reach(sides: Sequence[Side], end: int) -> Iterator[Side]:
    """Each side with the text that describes it, which runs to the next side."""
    ends = [side.start for side in sides[1:]] + [end]
    return (side._replace(reach=reach) for side, reach in zip(sides, ends, strict=False))
