"""Sentences that cannot all be true."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from explorer.model.graph import Node, Quote, Relation, RelationKey
from explorer.model.schema import label_of
from explorer.model.wording import qualified

ConflictKind = Literal["denial", "value", "total", "post"]
"""A fact and its denial; two shares, sums or dates for one fact; shares over 100%; two holders of one post."""


class Side(NamedTuple):
    """One version, with every sentence that gives it. The relation has this version's qualifiers."""

    relation: Relation
    source: Node
    target: Node
    quotes: tuple[Quote, ...]
    keys: tuple[RelationKey, ...] = ()
    """The relation that each quote states: one may say "owns", and another "part of"."""

    @property
    def quote(self) -> Quote:
        return self.quotes[0]

    def claim(self) -> str:
        """In English, for the command line and for a model."""
        type = self.relation.type
        verb = qualified(f"{'NOT ' * self.relation.negated}{label_of(type)}", type, self.relation.qualifiers)
        return f"{self.source.name} — {verb} — {self.target.name}"


class Verdict(NamedTuple):
    """`kept` are the sides that stand, counted from 1. `number` is its entry in the journal."""

    kept: tuple[int, ...]
    note: str
    number: int


@dataclass(frozen=True, slots=True)
class Conflict:
    """`about` is a `Message`. The `id` lasts as long as the sides' nodes and values do."""

    id: str
    kind: ConflictKind
    about: str
    sides: tuple[Side, ...]
    verdict: Verdict | None = None

    @property
    def nodes(self) -> set[str]:
        return {node.id for side in self.sides for node in (side.source, side.target)}
