"""What a model may read of the workspace: all of it comes through the gate."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from explorer.gate import Clearance, Gate
from explorer.model.conflicts import Conflict
from explorer.model.evidence import Passage
from explorer.model.graph import Hop, Node, Quote, RelationKey, Subgraph, Theme
from explorer.model.matches import FindResult
from explorer.model.paper import Paper
from explorer.model.search import Filter, Mode, SearchResult
from explorer.model.timeline import Timeline
from explorer.store.protocol import Store
from explorer.store.snapshots import in_one_snapshot
from explorer.workspace.browse import Browser

_QUOTES_EACH = 8
_MATCHES = 5
_THEME_NODES = 12


class Search(Protocol):
    def __call__(self, question: str, *, mode: Mode, k: int, within: Filter | None) -> SearchResult: ...


class Library:
    """With a `scope`, searches keep to those documents. It is a matter of topic, and withholds nothing."""

    def __init__(
        self,
        store: Store,
        search: Search,
        browser: Browser,
        mode: Mode,
        clearance: Clearance,
        scope: Sequence[str] = (),
    ) -> None:
        self._store, self._search, self._browser, self._mode = store, search, browser, mode
        self._clearance, self._scope = clearance, tuple(scope)
        self._gate: Gate | None = None

    @property
    def gate(self) -> Gate:
        self._gate = self._gate.renewed() if self._gate else Gate(self._store, self._clearance)
        return self._gate

    def search_here(self, question: str, k: int) -> SearchResult:
        within = self._clearance.within
        if self._scope:
            within = replace(within or Filter(), documents=self._scope)
        return self._search(question, mode=self._mode, k=k, within=within)

    @in_one_snapshot
    def cleared(self, found: SearchResult) -> SearchResult:
        return self.gate.search_result(found)

    @in_one_snapshot
    def search(self, question: str, k: int) -> SearchResult:
        return self.cleared(self.search_here(question, k))

    @in_one_snapshot
    def matches(self, query: str) -> FindResult:
        from explorer.query.find import find

        return find(self.gate, query, 1)

    @in_one_snapshot
    def find(self, name: str) -> Sequence[Node]:
        return self.gate.nodes(list(self._browser.nodes([name]).values()) or self._browser.find(name, _MATCHES))

    @in_one_snapshot
    def neighbours(self, node: str, limit: int) -> Subgraph:
        return self.gate.subgraph(self._browser.relations([node], limit, self._clearance.within))

    @in_one_snapshot
    def paths(self, source: str, target: str) -> Sequence[Sequence[Hop]]:
        return self.gate.paths(self._browser.paths(source, target)) if source != target else []

    @in_one_snapshot
    def dossier(self, node: str, limit: int) -> Paper:
        from explorer.workspace.dossiers import dossier_through

        return dossier_through(self._store, self.gate, node, "en", limit)

    @in_one_snapshot
    def timeline(self, nodes: Collection[str]) -> Timeline:
        from explorer.workspace.dossiers import timeline_through

        return timeline_through(self._store, self.gate, nodes, "en")

    @in_one_snapshot
    def conflicts(self, nodes: Collection[str]) -> Sequence[Conflict]:
        from explorer.workspace.conflicts import conflicts_of

        return conflicts_of(self._store, self.gate, nodes or None)

    @in_one_snapshot
    def themes(self) -> Sequence[Theme]:
        gate, themes = self.gate, self._browser.themes()
        if not gate.narrows:
            return themes
        leading = self._browser.nodes([node for theme in themes for node in theme.nodes[:_THEME_NODES]])
        nodes = {node.id: node for node in gate.nodes(leading.values())}
        return [cleared for theme in themes if (cleared := gate.theme(theme, nodes)).nodes]

    @in_one_snapshot
    def passages(self, ids: Collection[str]) -> Mapping[str, Passage]:
        return self.gate.passages(ids)

    @in_one_snapshot
    def mentions(self, node: str, limit: int) -> Sequence[Quote]:
        return self.gate.mentions([node], limit).get(node, [])

    @in_one_snapshot
    def evidence(self, keys: Collection[RelationKey]) -> Mapping[RelationKey, Sequence[Quote]]:
        return self.gate.evidence(keys, _QUOTES_EACH)
