"""Tests in their places: by tag, as a coverage table, and as a workbook for others."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from explorer.errors import InputError
from explorer.gate import Clearance, Gate
from explorer.graph.coverage import Columns, Coverage, Placed, Rows, coverage, placed_nodes
from explorer.model.evidence import Passage
from explorer.model.graph import Node, Relation, Subgraph, ends_of
from explorer.model.search import Filter
from explorer.store.protocol import Store
from explorer.store.snapshots import in_one_snapshot
from explorer.text import fold
from explorer.workspace.targets import refuse_source

_ALL = 10**7


class Checklists:
    def __init__(self, store: Store) -> None:
        self._store = store

    @in_one_snapshot
    def place(self, node_id: str) -> Placed | None:
        """What a node lies in, and the tags that it has or inherits."""
        return next((each for each in placed_nodes(self._with_all_above([node_id])) if each.node.id == node_id), None)

    @in_one_snapshot
    def above(self, ids: Collection[str]) -> list[Node]:
        """All that these nodes lie in, and their tags."""
        nodes, given = self._with_all_above(ids).nodes, set(ids)
        return [node for node in nodes if node.id not in given and node.role != "entity"]

    @in_one_snapshot
    def tests_in(self, passages: Collection[Passage]) -> Subgraph:
        """Under all that they lie in."""
        ids, forms = {passage.id for passage in passages}, list[str]()
        for evidence in self._store.evidence.load({passage.document for passage in passages}):
            tests = {name.form for name in evidence.findings.names if name.type == "test"}
            forms += [m.form for m in evidence.findings.mentions if m.form in tests and m.passage in ids]
        return self._with_all_above(forms)

    def test_at(self, passage: Passage, offset: int) -> str:
        """The name of the test that this place in a passage belongs to. Empty on the name's own line."""
        for evidence in self._store.evidence.load([passage.document]):
            tests = {name.form: name.name for name in evidence.findings.names if name.type == "test"}
            before = [m for m in evidence.findings.mentions if m.form in tests and m.start <= offset]
            if (last := max(before, key=lambda m: m.start, default=None)) and passage.start <= last.start:
                return "" if offset < last.end else tests[last.form]
        return ""

    @in_one_snapshot
    def tagged(self, within: Filter) -> list[Placed]:
        """In reading order, the parts that have or inherit one of the filter's tags, or name an entity that has."""
        graph, tags = self._store.graph, set(within.folded_tags)
        ids = {n.id for tag in tags for n in graph.nodes_named(tag) if n.role == "tag" and fold(n.name) in tags}
        carriers = graph.nodes({relation.source for relation in graph.relations_of_type(["tagged"], ids)})
        entities = {node.id for node in carriers.values() if node.role == "entity"}
        found = level = {r.source for r in graph.relations_of_type(["mentions"], entities)} | carriers.keys() - entities
        while level := {r.target for r in graph.relations_of_type(["contains"], level) if r.source in level} - found:
            found = found | level
        return self._in_order([p for p in placed_nodes(self._with_all_above(found)) if p.node.id in found], within)

    @in_one_snapshot
    def coverage(self, rows: Rows = "set", columns: Columns = "tag", within: Filter | None = None) -> Coverage:
        """Articles, layers or sets against tags, status or priority, and the tests that say the same."""
        return coverage(self._in_order(placed_nodes(self._outline()), within, only_tagged=True), rows, columns)

    def export_coverage(
        self,
        out: str | os.PathLike[str],
        rows: Rows = "set",
        columns: Columns = "tag",
        within: Filter | None = None,
        *,
        hidden: Collection[str] = (),
    ) -> Coverage:
        """Write it as XLSX, less the `hidden` nodes and any hidden text."""
        from explorer.export.coverage_book import coverage_book
        from explorer.export.files import write_files

        file = Path(out).expanduser()
        if file.suffix.lower() != ".xlsx":
            raise InputError("{path} does not end in .xlsx. Give the name of an Excel workbook.", path=file)
        refuse_source(self._store, file)

        def cleared() -> Coverage:
            graph = Gate(self._store, Clearance(hidden=hidden)).subgraph(self._outline())
            return coverage(self._in_order(placed_nodes(graph), within, only_tagged=True), rows, columns)

        found = self._store.snapshot(cleared)
        write_files({file: coverage_book(found, rows, columns)})
        return found

    def _outline(self) -> Subgraph:
        return self._with_all_above([n.id for n in self._store.graph.top_nodes(_ALL, types=("layer", "set", "test"))])

    def _with_all_above(self, ids: Collection[str]) -> Subgraph:
        graph, seen, level = self._store.graph, set(ids), set(ids)
        relations: list[Relation] = []
        while level:
            touching = graph.relations_of_type(["contains", "tagged"], level)
            upward = [r for r in touching if r.type == "contains" and r.target in level]
            relations += upward + [r for r in touching if r.type == "tagged" and r.source in level]
            level = {relation.source for relation in upward} - seen
            seen |= level
        nodes = graph.nodes({*seen, *ends_of(relations)})
        return Subgraph(tuple(nodes.values()), tuple(r for r in relations if r.source in nodes and r.target in nodes))

    def _in_order(self, placed: list[Placed], within: Filter | None, *, only_tagged: bool = False) -> list[Placed]:
        """A passage holds several tests, so tags are told by the graph, and the rest of a filter by the text."""
        rest = replace(within or Filter(), tags=())
        if only_tagged and within and within.tags:
            tagged = {each.node.id for each in self.tagged(within)}
            placed = [each for each in placed if each.node.id in tagged]
        first = self._store.graph.mentions([each.node.id for each in placed], 1, rest or None)
        places = {node: (quotes[0].document, quotes[0].start) for node, quotes in first.items()}
        return sorted((each for each in placed if each.node.id in places), key=lambda each: places[each.node.id])
