"""A sentence as the fact model reads it. Training uses the same code."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Span

WEIGHTS = Path(__file__).with_name("weights.npz")
PROBE = 1000
"""The token whose row ships with the weights, to tell the token table that they were trained on."""

FAMILIES = ("work", "owns", "founded", "based", "supplies", "partners", "spouse", "parent", "studied")
FAMILY_OF = {
    "works_at": "work", "leads": "work", "member_of": "work", "owns": "owns", "acquired": "owns",
    "invested_in": "owns", "part_of": "<owns", "founded": "founded", "located_in": "based", "supplies": "supplies",
    "partner_of": "partners", "spouse_of": "spouse", "parent_of": "parent", "studied_at": "studied",
}  # fmt: skip
"""By relation type. One with `<` runs against its family."""

MUTUAL = ("partners", "spouse")
OUTSIDE, BEGINS, CONTINUES = TAGS = range(3)
"""What a character is to a company's name."""

PLAIN, NUMBER, OTHER_NAME = range(3)
MARKS = {PERSON: 3, ORGANIZATION: 4, LOCATION: 5}
MOST_SLOTS = 160
FARTHEST = 60
"""In slots. Names that are farther apart are no pair."""

TAGGED_LETTERS = 4
"""A slot has a tag for each of its first characters. The last tag serves for any further ones."""

DISTANCES = (2, 3, 4, 6, 9, 14, 22, 35)
MOST_BETWEEN = 3

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ANY_NUMBER = "12"
_OPENING, _CLOSING = 0, 2


class Slot(NamedTuple):
    """One position of the model's input: the mean of these tokens, plus the mark."""

    tokens: tuple[int, ...]
    mark: int
    start: int
    end: int


def slots_of(tokenizer: Any, text: str, names: Sequence[Span], *, folded: bool) -> list[Slot]:
    """A number takes one slot, and so does a name if `folded`. That shortens the sentence by a third.

    Where the model is to find names itself they cannot be folded, and `names` are only hints.
    """
    owners: list[tuple[int, int] | None] = [None] * len(text)
    for index, number in enumerate(_NUMBER.finditer(text)):
        owners[number.start() : number.end()] = [(NUMBER, index)] * len(number[0])
    for index, name in enumerate(names):
        for at in range(name.start, name.end):
            if folded or not owners[at]:
                owners[at] = MARKS.get(name.type, OTHER_NAME), index
    # The batch call lets other threads run meanwhile; the single one does not.
    encoded = tokenizer.encode_batch([text], add_special_tokens=False)[0]
    any_number = (tokenizer.token_to_id(f"▁{_ANY_NUMBER}"),)
    slots, previous = [Slot((_OPENING,), PLAIN, 0, 0)], None
    for token, piece, (start, end) in zip(encoded.ids, encoded.tokens, encoded.offsets, strict=True):
        start += text[start : start + 1].isspace()
        if piece == "▁" or start >= end:
            continue
        owner = owners[start] or owners[end - 1]
        mark = owner[0] if owner else PLAIN
        tokens: tuple[int, ...] = any_number if mark == NUMBER else (token,)
        if owner and owner == previous and (folded or mark == NUMBER):
            last = slots.pop()
            tokens, start = tokens if mark == NUMBER else last.tokens + tokens, last.start
        slots.append(Slot(tokens, mark, start, end))
        previous = owner
    # The last token counts twice, because it bears a Russian name's case.
    slots = [slot._replace(tokens=slot.tokens + slot.tokens[-1:]) if slot.tokens[1:] else slot for slot in slots]
    return [*slots[: MOST_SLOTS - 1], Slot((_CLOSING,), PLAIN, len(text), len(text))]


def extent(slots: Sequence[Slot], name: Span) -> tuple[int, int] | None:
    """The first slot of a name and the one after its last. None if it lies past the part that is read."""
    inside = [index for index, slot in enumerate(slots) if slot.start < name.end and name.start < slot.end]
    return (inside[0], inside[-1] + 1) if inside else None
