"""What an export holds, ready to be written in any format. Nothing in it is hidden or excluded."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from explorer.model.evidence import Document
from explorer.model.graph import Node, Point, Quote, Relation, RelationKey, Theme
from explorer.model.schema import SCHEMA, Schema, label_of
from explorer.model.wording import qualified


class Excerpt(NamedTuple):
    """A sentence to show, with the stretch of it to highlight."""

    document: str
    page: int | None
    text: str
    mark: tuple[int, int] = (0, 0)


@dataclass
class Content:
    """Nodes and relations come the most important first."""

    nodes: list[Node]
    relations: list[Relation]
    mentions: dict[str, list[Quote]] = field(default_factory=dict)
    evidence: dict[RelationKey, list[Quote]] = field(default_factory=dict)
    excerpts: dict[str, list[Excerpt]] = field(default_factory=dict)
    documents: list[tuple[Document, str]] = field(default_factory=list)
    themes: list[Theme] = field(default_factory=list)
    placed: Mapping[str, Point] = field(default_factory=dict)
    title: str = ""
    answer: str = ""
    nodes_over_limit: int = 0
    relations_over_limit: int = 0
    is_redacted: bool = False
    schema: Schema = field(default_factory=lambda: SCHEMA)

    def label(self, relation: Relation) -> str:
        verb = label_of(relation.type, schema=self.schema)
        words = qualified(verb, relation.type, relation.qualifiers, schema=self.schema, brief=True)
        return f"{words} (denied)" if relation.negated else words

    @cached_property
    def positions(self) -> dict[str, Point]:
        from explorer.graph.layout import force_layout

        edges = [(relation.source, relation.target, self._pull(relation)) for relation in self.relations]
        points = force_layout([node.id for node in self.nodes], edges, self.placed, self.placed.keys())
        # Named relations need longer lines.
        spread = 1.3 if not self.placed and len(points) <= 300 else 1.0
        return {node: (x * spread, y * spread) for node, (x, y) in points.items()}

    @cached_property
    def crowded_below(self) -> set[str]:
        """Nodes whose lines mostly run downwards, so that a label is better put above."""
        slope = dict.fromkeys(self.positions, 0.0)
        for relation in self.relations:
            gap = complex(*self.positions[relation.target]) - complex(*self.positions[relation.source])
            downward = gap.imag / (abs(gap) or 1) * (3 if relation.is_fact else 1)
            slope[relation.source] += downward
            slope[relation.target] -= downward
        return {node for node, total in slope.items() if total > 0}

    def _pull(self, relation: Relation) -> float:
        pull = max(relation.weight, 0.01) * (3 if relation.is_fact or relation.type == "contains" else 1)
        same_theme = self.theme_numbers.get(relation.source, -1) == self.theme_numbers.get(relation.target)
        return 6 * pull if same_theme else pull

    @cached_property
    def radii(self) -> dict[str, float]:
        top = max((node.importance for node in self.nodes), default=0)
        return {node.id: 7 + 15 * (max(node.importance, 0) / top) ** 0.7 if top > 0 else 10 for node in self.nodes}

    @cached_property
    def theme_numbers(self) -> dict[str, int]:
        return {node: number for number, theme in enumerate(self.themes) for node in theme.nodes}

    def theme_label(self, node_id: str) -> str:
        return self.themes[self.theme_numbers[node_id]].label if node_id in self.theme_numbers else ""

    @cached_property
    def bends(self) -> dict[RelationKey, float]:
        """How far to curve each relation to its own left, so that those between the same two nodes lie apart."""
        seen: dict[frozenset[str], int] = {}
        bends = {}
        for relation in self.relations:
            pair = frozenset((relation.source, relation.target))
            seen[pair] = earlier = seen.get(pair, -1) + 1
            side = (-1) ** earlier * (1 if relation.source < relation.target else -1)
            bends[relation.key] = side * 0.25 * ((earlier + 1) // 2)
        return bends


def line_width(relation: Relation) -> float:
    return min(4.0, (1.2 if relation.is_fact else 0.7) + 0.6 * math.log1p(max(relation.weight, 0)))
