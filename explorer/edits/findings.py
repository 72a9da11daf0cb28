"""The journal's entries on findings, and the list that they add up to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict


class FindingChange(BaseModel):
    """A finding is known by the number of the entry that added it. What was pinned is stored apart, under that number.

    An added or moved one goes `before` another, or with 0 to the end. A `title` or a `note` of None stays as it is.
    One that `renews` another takes its place and its words.
    """

    model_config = ConfigDict(frozen=True)

    action: Literal["add", "remove", "write", "move"]
    numbers: tuple[int, ...] = ()
    before: int = 0
    renews: int = 0
    title: str | None = None
    note: str | None = None


@dataclass(slots=True)
class Listed:
    title: str | None = None
    note: str = ""


def listed(changes: Iterable[tuple[int, FindingChange]]) -> dict[int, Listed]:
    """By number, in the report's order. A change may name a finding that another person has since taken back."""
    order: list[int] = []
    words: dict[int, Listed] = {}
    for own, change in changes:
        if change.renews in words:
            words[own] = words.pop(change.renews)
            order[order.index(change.renews)] = own
            continue
        if change.action == "add":
            words[own] = Listed()
        numbers = [number for number in change.numbers or (own,) if number in words]
        for number in numbers:
            entry = words[number]
            entry.title = entry.title if change.title is None else change.title
            entry.note = entry.note if change.note is None else change.note
            if change.action == "remove":
                del words[number]
        if change.action != "write":
            order = [number for number in order if number not in numbers]
            place = order.index(change.before) if change.before in order else len(order)
            order[place:place] = [number for number in numbers if number in words]
    return {number: words[number] for number in order}
