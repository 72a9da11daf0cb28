"""From passages to the graph and back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import Any

from explorer.batches import batches
from explorer.model.evidence import Mention, Passage, block_of
from explorer.model.graph import RELATED, STRUCTURE_RELATIONS, Node, Relation
from explorer.model.search import Filter
from explorer.store.codec import decode_all
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.filters import filter_values, passage_condition
from explorer.store.neo4j.layout import MOST_CLAUSES, NAMES_INDEX, name_token, seek, uses_of
from explorer.store.neo4j.marks import PENDING_BLOCKS
from explorer.store.neo4j.memory import Memory
from explorer.store.neo4j.rows import NODE, NODES, PASSAGE, PASSAGES, RELATION, RELATIONS
from explorer.store.neo4j.statements import statements_from
from explorer.store.search_protocol import NodeMention

_CHOSEN = f"UNWIND $ids AS id {seek('p', 'Passage', '= $w + id')}"


def mentioning_each(ids: str, limit: str, within: Filter | None) -> str:
    """An expression: each of the nodes that has any, with its passages."""
    inside = f"{seek('p', 'Passage', '= $w + passage')} AND {passage_condition(within)}" if within else ""
    return f"""COLLECT {{ UNWIND {ids} AS id CALL (id) {{
        {uses_of("u", "id")} UNWIND split(u.passages, ' ') AS passage WITH DISTINCT passage WHERE passage <> ''
        {inside} RETURN passage ORDER BY passage LIMIT {limit}
    }} WITH id, collect(passage) AS passages RETURN [id, passages] }}"""


class Neo4jLinks:
    """The passages and nodes that a look-up meets come along, since search asks for them next."""

    _database: Database
    _memory: Memory

    def entities_named(self, phrases: Collection[str], limit_each: int) -> dict[str, list[Node]]:
        by_token = {name_token(self._database.prefix, phrase): phrase for phrase in phrases}
        rows = self._database.table(
            f"""UNWIND $queries AS query CALL db.index.fulltext.queryNodes('{NAMES_INDEX}', query) YIELD node AS n
            WHERE n.role = 'entity' WITH DISTINCT n ORDER BY n._rank""",
            f"n._names, {NODE}",
            queries=[" ".join(tokens) for tokens in batches(by_token, MOST_CLAUSES)],
        )
        found: dict[str, list[Node]] = defaultdict(list)
        for (tokens, *_), node in zip(rows, self._kept([row[1:] for row in rows]), strict=True):
            for token in by_token.keys() & tokens.split():
                found[by_token[token]].append(node)
        return {phrase: nodes[:limit_each] for phrase, nodes in found.items()}

    def mentions_in(self, ids: Collection[str]) -> dict[str, list[NodeMention]]:
        rows = self._database.table(
            _CHOSEN,
            f"""id, [{PASSAGE}], p._entities, COLLECT {{
                UNWIND split(p._forms, ' ') AS form {seek("u", "Use", "= $w + form + p._document")}
                WITH form, u {seek("n", "Node", "= $w + u.node")} AND n.role = 'entity' RETURN [form, {NODE}]
            }}""",
            ids=list(set(ids)),
        )
        found, passages = {}, self._memory.of_snapshot(Passage)
        pending: set[str] | None = None
        for id_, passage, stored, named in rows:
            passages[id_] = PASSAGES.record(passage)
            whole = {form: row for form, *row in named if None not in row}
            nodes = dict(zip(whole, self._kept(whole.values()), strict=True))
            spans = decode_all(Mention, stored)
            if any(span.form not in nodes for span in spans):
                pending = set(PENDING_BLOCKS.read(self._database)) if pending is None else pending
                spans = [span for span in spans if span.form in nodes or block_of(span.form) not in pending]
            if mentions := [NodeMention(span.start, span.end, nodes.get(span.form)) for span in spans]:
                found[id_] = sorted(mentions, key=lambda m: (m.start, m.end, m.node.id if m.node else ""))
        return found

    def mentioning(
        self, node_ids: Collection[str], limit_each: int, within: Filter | None = None
    ) -> dict[str, list[str]]:
        def fetch(new: list[str]) -> dict[str, list[str]]:
            query = f"RETURN {mentioning_each('$ids', '$limit', within)}"
            return dict(self._database.column(query, ids=new, limit=limit_each, **filter_values(within))[0])

        return self._memory.recall(("mentioning", limit_each, within), node_ids, fetch)

    def stated_in(self, ids: Collection[str], limit: int) -> list[Relation]:
        groups = f"{_CHOSEN} WITH p {seek('s', 'Statements', '= $w + p._document + p.id')}"
        uses: dict[str, int] = defaultdict(count().__next__)
        kinds: dict[tuple[str, bool], set[tuple[int, int]]] = defaultdict(set)
        for document, stored in self._database.table(groups, "p._document, s.statements", ids=list(ids)):
            for s in statements_from(stored):
                kinds[s.type, s.negated].add((uses[s.subject + document], uses[s.object + document]))
        [(nodes, relations)] = self._database.read(
            f"""WITH [key IN $asked.uses | head(COLLECT {{
                {seek("u", "Use", "= $w + key")} WITH u {seek("n", "Node", "= $w + u.node")} RETURN n
            }})] AS nodes
            RETURN COLLECT {{ UNWIND nodes AS n WITH DISTINCT n RETURN [{NODE}] }}, COLLECT {{
                UNWIND $asked.kinds AS kind UNWIND kind.pairs AS pair
                WITH kind.type AS type, kind.negated AS negated, nodes[pair[0]] AS a, nodes[pair[1]] AS b
                WITH DISTINCT type, negated,
                    CASE WHEN type = $related AND b.id < a.id THEN [b, a] ELSE [a, b] END AS ends
                WITH type, negated, ends[0] AS a, ends[1] AS b
                MATCH (a)-[r]->(b) WHERE r._type = type AND r.negated = negated
                RETURN [{RELATION}]
                ORDER BY type IN $structure, type = $related, r.weight DESC, a.id, type, b.id, negated LIMIT $limit
            }}""",
            asked={
                "uses": list(uses),
                "kinds": [{"type": type_, "negated": no, "pairs": list(own)} for (type_, no), own in kinds.items()],
            },
            limit=limit,
            related=RELATED,
            structure=list(STRUCTURE_RELATIONS),
        )
        self._kept(row for row in nodes if None not in row)
        return [RELATIONS.record(row) for row in relations if None not in row]

    def _kept(self, rows: Iterable[Sequence[Any]]) -> list[Node]:
        nodes = list(map(NODES.record, rows))
        self._memory.of_snapshot(Node).update({node.id: node for node in nodes})
        return nodes
