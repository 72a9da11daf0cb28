"""What an export holds, ready to be written in any format. Nothing in it is hidden or excluded."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from typing import Any, NamedTuple

from explorer.export.lead import Lead
from explorer.export.lettering import text_size
from explorer.model.as_of import is_undated
from explorer.model.evidence import Document
from explorer.model.graph import RELATED, Node, Point, Quote, Relation, RelationKey, Theme
from explorer.model.schema import SCHEMA, Schema
from explorer.model.wording import qualified, term_of

WORDS: dict[str, dict[str, Any]] = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
"""By language."""


class Excerpt(NamedTuple):
    """A sentence to show, with the stretch of it to highlight."""

    document: str
    page: int | None
    text: str
    mark: tuple[int, int] = (0, 0)


@dataclass
class Content:
    """Nodes and relations come the most important first, beginning with the nodes that it is `about`.

    `names` has a node's names in other scripts, by language, and `script` the language whose names are preferred.
    """

    nodes: list[Node]
    relations: list[Relation]
    mentions: dict[str, list[Quote]] = field(default_factory=dict)
    evidence: dict[RelationKey, list[Quote]] = field(default_factory=dict)
    excerpts: dict[str, list[Excerpt]] = field(default_factory=dict)
    documents: list[tuple[Document, str]] = field(default_factory=list)
    cards: dict[str, Document] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)
    offsets: dict[str, int] = field(default_factory=dict)
    inherited_tags: dict[str, list[str]] = field(default_factory=dict)
    names: dict[str, dict[str, str]] = field(default_factory=dict)
    themes: list[Theme] = field(default_factory=list)
    placed: Mapping[str, Point] = field(default_factory=dict)
    title: str = ""
    as_of: str | None = None
    about: list[str] = field(default_factory=list)
    lead: Lead = field(default_factory=Lead)
    language: str = "en"
    script: str = ""
    nodes_over_limit: int = 0
    relations_over_limit: int = 0
    is_part: bool = False
    is_redacted: bool = False
    schema: Schema = field(default_factory=lambda: SCHEMA)

    def name(self, node: Node) -> str:
        return self.names.get(node.id, {}).get(self.script, node.name)

    def label(self, relation: Relation) -> str:
        verb = term_of(relation.type, self.language, self.schema)
        words = qualified(verb, relation.type, relation.qualifiers, self.language, self.schema, brief=True)
        marks = {"denied": relation.negated, "undated": self.is_undated(relation)}
        said = ", ".join(WORDS[self.language][mark] for mark, applies in marks.items() if applies)
        return f"{words} ({said})" if said else words

    def is_undated(self, relation: Relation) -> bool:
        return bool(self.as_of) and is_undated(relation)

    @staticmethod
    def kind(relation: Relation) -> str:
        """How its line is drawn."""
        if relation.is_fact:
            return "denial" if relation.negated else "past" if relation.qualifiers.ended else "fact"
        return "near" if relation.type == RELATED else "structure"

    @cached_property
    def positions(self) -> dict[str, Point]:
        from explorer.graph.layout import force_layout

        edges = [(relation.source, relation.target, self._pull(relation)) for relation in self.relations]
        points = force_layout([node.id for node in self.nodes], edges, self.placed, self.placed.keys())
        # Named relations need longer lines.
        spread = 1.3 if not self.placed and len(points) <= 300 else 1.0
        return {node: (x * spread, y * spread) for node, (x, y) in points.items()}

    def on_a_sheet(self, sizes: Mapping[str, complex], font_size: float, sheet: complex) -> dict[str, complex]:
        """Places for nodes of these sizes that leave room for the facts' labels. For a hundred nodes at most."""
        from explorer.export.sheet import arranged

        numbers = {node: number for number, node in enumerate(sizes)}
        labels = defaultdict[tuple[int, int], list[str]](list)
        for relation in (r for r in self.relations if r.source in sizes and r.target in sizes):
            one, other = sorted((numbers[relation.source], numbers[relation.target]))
            labels[one, other] += [self.label(relation)] if relation.is_fact else []
        links = [(one, other, text_size(texts, font_size)) for (one, other), texts in labels.items()]
        start = [complex(*self.positions[node]) for node in sizes]
        places = arranged(start, list(sizes.values()), links, sheet, keep_shape=bool(self.placed))
        return dict(zip(sizes, places, strict=True))

    def _pull(self, relation: Relation) -> float:
        pull = max(relation.weight, 0.01) * (6 if relation.type == "contains" else 3 if relation.is_fact else 1)
        same_theme = self.theme_numbers.get(relation.source, -1) == self.theme_numbers.get(relation.target)
        return 6 * pull if same_theme else pull

    @cached_property
    def radii(self) -> dict[str, float]:
        """What the export is about is the largest."""
        top, most = max((node.importance for node in self.nodes), default=0), 8 if self.about else 15
        radii = {n.id: 7 + most * (max(n.importance, 0) / top) ** 0.7 if top > 0 else 10.0 for n in self.nodes}
        return radii | dict.fromkeys(self.about, 22.0)

    @cached_property
    def theme_numbers(self) -> dict[str, int]:
        return {node: number for number, theme in enumerate(self.themes) for node in theme.nodes}

    def theme_label(self, node_id: str) -> str:
        return self.themes[self.theme_numbers[node_id]].label if node_id in self.theme_numbers else ""
