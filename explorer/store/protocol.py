"""What every store provides. Calls are batched, each is one transaction, and any thread may make them.

Results come in a stated order with ties broken by id, so that stores agree with each other.
Failures are raised as `WorkspaceError`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol, TypeVar

from explorer.model.evidence import Claim, Document, DocumentEvidence, NameUse, Passage, Role
from explorer.model.graph import Counts, Node, Quote, Relation, RelationKey
from explorer.model.parsed import page_at
from explorer.model.search import Filter
from explorer.store.search_protocol import SearchIndex

T = TypeVar("T")


def heaviest_first(relations: Iterable[Relation]) -> list[Relation]:
    return sorted(relations, key=lambda relation: (-relation.weight, relation.key))


class TextEntry(NamedTuple):
    """Documents with the same `digest` have the same whole text."""

    path: str
    date: str | None
    digest: str


class PassageSpan(NamedTuple):
    start: int
    end: int
    id: str
    tags: tuple[str, ...]


class DocumentText(NamedTuple):
    """`passages` are in the order of the text."""

    path: str
    text: str
    page_starts: tuple[int, ...]
    passages: tuple[PassageSpan, ...]

    def quote(self, start: int, end: int) -> Quote:
        passage = next((each.id for each in self.passages if each.start <= start < each.end), "")
        return Quote(self.path, page_at(self.page_starts, start), start, end, self.text[start:end], passage)


class EvidenceStore(Protocol):
    def documents(self) -> list[Document]:
        """The ledger, by path."""

    def text(self, path: str) -> str:
        """A document's whole text; empty if there is none."""

    def text_entries(self) -> list[TextEntry]:
        """Of the documents that have text, by path. It is far quicker than the ledger."""

    def texts(self, paths: Collection[str]) -> list[DocumentText]:
        """By path. It is far quicker than `load`."""

    def load(self, paths: Collection[str]) -> list[DocumentEvidence]:
        """What `replace` was given for these documents, by path."""

    def passages(self, ids: Collection[str]) -> dict[str, Passage]: ...

    def replace(self, batch: Sequence[DocumentEvidence]) -> None:
        """Store each document in place of any at its path. Blocks of the old and new names become pending."""

    def remove(self, paths: Collection[str]) -> None:
        """Blocks of the removed names become pending."""

    def restamp(self, stamps: Mapping[str, str]) -> None:
        """Change the stamps of documents, by path, and nothing else."""

    def prune(self) -> None:
        """Drop vectors and records whose passage digest is gone, and every trace of removed text."""


class Derivation(Protocol):
    """The two steps that bring the graph in line with the evidence. Their marks outlive a crash."""

    def pending_blocks(self) -> list[str]: ...

    def mark_pending(self, blocks: Collection[str]) -> None: ...

    def names(self, blocks: Collection[str]) -> list[NameUse]:
        """Every use whose `form` or `stands_for` lies in one of the blocks, in any order."""

    def uses(self, node_id: str) -> list[NameUse]:
        """The uses that belong to a node, in any order."""

    def replace_nodes(self, blocks: Collection[str], nodes: Sequence[Node], moved: Sequence[NameUse]) -> None:
        """Make `nodes` the only nodes of these blocks, and give each `moved` use its new node.

        Other nodes of the blocks go, with their relations. The blocks stop being pending; the nodes become stale.
        """

    def stale_nodes(self) -> list[str]: ...

    def claims(self, node_ids: Collection[str]) -> list[Claim]:
        """Every statement with one end in these nodes and the other in any node, once, in any order."""

    def replace_relations(self, node_ids: Collection[str], relations: Sequence[Relation]) -> None:
        """Make `relations` the only ones that touch these nodes, which stop being stale."""


class GraphStore(Protocol):
    def counts(self) -> Counts: ...

    def nodes(self, ids: Collection[str]) -> dict[str, Node]: ...

    def top_nodes(
        self, limit: int, *, offset: int = 0, roles: Collection[Role] = (), types: Collection[str] = ()
    ) -> list[Node]:
        """The most important first."""

    def nodes_named(self, name: str) -> list[Node]:
        """Nodes whose name or one of whose aliases has the same `name_key`, the most important first."""

    def nodes_containing(self, fragments: Sequence[str], limit: int) -> list[Node]:
        """Nodes whose folded name and aliases hold any fragment: most fragments first, then most important."""

    def nodes_with_lookalikes(self, limit: int) -> list[Node]:
        """The most important first."""

    def relations(self, node_ids: Collection[str], limit_each: int | None = None) -> list[Relation]:
        """Relations that touch the nodes, each once, heaviest first. A limit keeps facts before the rest."""

    def relations_among(self, node_ids: Collection[str]) -> list[Relation]:
        """Relations with both ends among the nodes, heaviest first."""

    def relations_of_type(self, types: Collection[str], node_ids: Collection[str] | None = None) -> list[Relation]:
        """Those that touch these nodes, or any, by key. With no types, the stated facts."""

    def degrees(self, node_ids: Collection[str]) -> dict[str, int]: ...

    def mentions(
        self, node_ids: Collection[str], limit_each: int | None = None, within: Filter | None = None
    ) -> dict[str, list[Quote]]:
        """By document and offset. A node with none is left out."""

    def evidence(
        self, keys: Collection[RelationKey], limit_each: int | None = None, within: Filter | None = None
    ) -> dict[RelationKey, list[Quote]]:
        """Quotes with their statements: those of the latest value first, and otherwise by document and offset.

        A relation with none, such as one that the user added, is left out.
        """


class Record(NamedTuple):
    """`value` is anything that JSON holds. With a passage `digest`, the record lasts as long as such a passage."""

    kind: str
    key: str
    value: Any
    digest: str = ""


class RecordStore(Protocol):
    """Small things kept beside the graph: settings, corrections, views, chats and caches."""

    def get(self, kind: str, key: str) -> Any:
        """The value, or None."""

    def get_many(self, kind: str, keys: Collection[str]) -> dict[str, Any]: ...

    def find(self, kind: str | None = None) -> list[Record]:
        """Records of one kind or of all, by kind and key."""

    def put(self, records: Sequence[Record]) -> None: ...

    def delete(self, kind: str, keys: Collection[str]) -> None: ...


class Store(Protocol):
    @property
    def evidence(self) -> EvidenceStore: ...

    @property
    def derivation(self) -> Derivation: ...

    @property
    def graph(self) -> GraphStore: ...

    @property
    def search(self) -> SearchIndex: ...

    @property
    def records(self) -> RecordStore: ...

    def revision(self) -> int:
        """Grows whenever any client changes the evidence, the graph or the vectors. It is cheap to ask."""

    def writing(self) -> AbstractContextManager[None]:
        """Be the one writer of evidence and graph, or raise `WorkspaceBusyError` after a short wait. Re-entrant."""

    def snapshot(self, work: Callable[[], T]) -> T:
        """Run `work`, whose reads in this thread all see one revision. It may be run twice, and must not write."""

    def after_snapshot(self, action: Callable[[], object]) -> None:
        """Run `action`, which may write, when this thread's snapshot is over; with none, at once."""

    def check(self) -> list[str]:
        """Faults in the storage itself, a sentence each."""

    def close(self) -> None: ...
