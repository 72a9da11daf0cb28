"""The derived graph as readers see it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.model.checklist import Fields
from explorer.model.evidence import HEADING_JOINT, Document, Passage, Role
from explorer.model.facts import Origin, Qualifiers, Statement
from explorer.model.identifiers import Identifier, Trait
from explorer.text import fold

RELATED = "related"
"""Two entities merely named together. It has no direction: its source is the smaller id."""

WROTE_TO = "wrote_to"
PARTY_TO, AMENDS, ANNEX_OF, REPLIES_TO = "party_to", "amends", "annex_of", "replies_to"
STRUCTURE_RELATIONS = frozenset({PARTY_TO, AMENDS, ANNEX_OF, REPLIES_TO, "contains", "tagged", "links_to", "mentions"})
NOT_FACTS = (RELATED, *STRUCTURE_RELATIONS)

LABEL_JOINT = " · "
"""Between the names in a theme's label."""

Point = tuple[float, float]
"""Where a node is drawn; y points down."""


class Node(NamedTuple):
    """An entity or a part of the structure. A profile may rename `type`, never `role`."""

    id: str
    name: str
    type: str
    role: Role = "entity"
    aliases: tuple[str, ...] = ()
    mentions: int = 0
    documents: int = 0
    importance: float = 0.0
    description: str = ""
    note: str = ""
    lookalikes: tuple[str, ...] = ()
    origin: Origin = "rules"
    identifiers: tuple[Identifier, ...] = ()
    traits: tuple[Trait, ...] = ()
    """The year of birth or the region, which tell it from a namesake."""
    fields: Fields = ()
    """A test's id, status, steps and the like."""

    @property
    def folded_names(self) -> str:
        """What a look-up by fragment searches."""
        return fold("\n".join((self.name, *self.aliases)))


def breadcrumb(trail: Iterable[Node]) -> str:
    return HEADING_JOINT.join(node.name for node in trail)


def can_merge(nodes: Sequence[Node]) -> bool:
    """Entities merge with entities and tags with tags, each with others than itself."""
    roles = {node.role for node in nodes}
    return len({node.id for node in nodes}) == len(nodes) and roles in ({"entity"}, {"tag"})


class RelationKey(NamedTuple):
    source: str
    type: str
    target: str
    negated: bool = False


class Relation(NamedTuple):
    """`support` counts the independent sentences behind it.

    `qualifiers` is its latest value, and `history` holds the earlier ones, oldest first.
    """

    source: str
    type: str
    target: str
    negated: bool = False
    weight: float = 1.0
    support: int = 1
    origin: Origin = "rules"
    qualifiers: Qualifiers = Qualifiers()
    history: tuple[Qualifiers, ...] = ()
    confidence: float = 1.0
    """That of its surest sentence."""

    @property
    def key(self) -> RelationKey:
        return RelationKey(self.source, self.type, self.target, self.negated)

    @property
    def is_fact(self) -> bool:
        """Whether a sentence states (or denies) it, as opposed to structure or mere nearness."""
        return self.type not in NOT_FACTS

    def other_end(self, node_id: str) -> str:
        return self.target if node_id == self.source else self.source


def ends_of(relations: Iterable[Relation | RelationKey]) -> list[str]:
    """The ids at either end, each once, in the order met."""
    return list(dict.fromkeys(end for relation in relations for end in (relation.source, relation.target)))


class Quote(NamedTuple):
    """`text` is exactly the document's text from `start` to `end`.

    As evidence of a relation, it has the `statement` that it makes and its document's `date`.
    """

    document: str
    page: int | None
    start: int
    end: int
    text: str
    passage: str = ""
    statement: Statement | None = None
    date: str | None = None

    @property
    def bare(self) -> "Quote":
        """Only the place and the text."""
        return self._replace(statement=None, date=None)

    @property
    def qualifiers(self) -> Qualifiers:
        return self.statement.qualifiers if self.statement else Qualifiers()

    @property
    def origin(self) -> Origin | None:
        return self.statement.origin if self.statement else None

    @property
    def confidence(self) -> float:
        return self.statement.confidence if self.statement else 1.0

    @property
    def confirmed(self) -> bool:
        return bool(self.statement and self.statement.confirmed)

    def overlaps(self, other: "Quote") -> bool:
        return self.document == other.document and self.start < other.end and other.start < self.end


def is_hidden(words: Quote | Passage, ledger: Mapping[str, Document]) -> bool:
    """`ledger` need hold only the documents that have hidden text."""
    return words.document in ledger and ledger[words.document].hides(words.start, words.end)


class StatedFact(NamedTuple):
    """One sentence's word on a relation. The quote's qualifiers are its own, and may differ from the relation's."""

    relation: Relation
    quote: Quote


def quote_of(passage: Passage) -> Quote:
    return Quote(passage.document, passage.page, passage.start, passage.end, passage.text, passage.id)


@dataclass(frozen=True, slots=True)
class Subgraph:
    """Both ends of every relation are among `nodes`. `total` is how many nodes could have been shown."""

    nodes: tuple[Node, ...] = ()
    relations: tuple[Relation, ...] = ()
    total: int = 0


@dataclass(frozen=True, slots=True)
class Hop:
    """One step of a path. The relation keeps its own direction, whichever way the path walks it."""

    relation: Relation
    source: Node
    target: Node
    quotes: tuple[Quote, ...]


@dataclass(frozen=True, slots=True)
class Theme:
    """A community of entities. `nodes` and `passages` are ids, the most telling first."""

    id: str
    label: str
    nodes: tuple[str, ...]
    passages: tuple[str, ...]
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Counts:
    documents: int = 0
    passages: int = 0
    entities: int = 0
    node_types: dict[str, int] = field(default_factory=dict)
    relation_types: dict[str, int] = field(default_factory=dict)
