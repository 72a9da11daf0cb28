"""From passages to the graph and back."""

from collections import defaultdict
from collections.abc import Collection

from explorer.batches import batches
from explorer.model.evidence import Mention, block_of
from explorer.model.graph import RELATED, STRUCTURE_RELATIONS, Node, Relation
from explorer.model.search import Filter
from explorer.store.codec import decode_all
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.filters import filter_values, passage_condition
from explorer.store.neo4j.layout import MOST_CLAUSES, NAMES_INDEX, name_token, seek, uses_of
from explorer.store.neo4j.marks import PENDING_BLOCKS
from explorer.store.neo4j.memory import Memory
from explorer.store.neo4j.rows import NODE, NODES, RELATION, RELATIONS
from explorer.store.neo4j.statements import statements_from
from explorer.store.search_protocol import NodeMention

_CHOSEN = f"UNWIND $ids AS id {seek('p', 'Passage', '= $w + id')}"


class Neo4jLinks:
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
        for tokens, *node in rows:
            for token in by_token.keys() & tokens.split():
                found[by_token[token]].append(NODES.record(node))
        return {phrase: nodes[:limit_each] for phrase, nodes in found.items()}

    def mentions_in(self, ids: Collection[str]) -> dict[str, list[NodeMention]]:
        rows = self._database.table(
            _CHOSEN,
            f"""id, p._entities, COLLECT {{
                UNWIND split(p._forms, ' ') AS form {seek("u", "Use", "= $w + form + p._document")}
                WITH form, u {seek("n", "Node", "= $w + u.node")} AND n.role = 'entity' RETURN [form, {NODE}]
            }}""",
            ids=list(set(ids)),
        )
        found = {}
        pending: set[str] | None = None
        for id_, stored, named in rows:
            nodes = {form: NODES.record(row) for form, *row in named if None not in row}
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
        inside = f"{seek('p', 'Passage', '= $w + passage')} AND {passage_condition(within)}" if within else ""
        query = f"""UNWIND $ids AS id CALL (id) {{
            {uses_of("u", "id")} UNWIND split(u.passages, ' ') AS passage WITH DISTINCT passage WHERE passage <> ''
            {inside} RETURN passage ORDER BY passage LIMIT $limit
        }} WITH id, collect(passage) AS passages"""

        def fetch(new: list[str]) -> dict[str, list[str]]:
            return dict(self._database.table(query, "id, passages", ids=new, limit=limit_each, **filter_values(within)))

        return self._memory.recall(("mentioning", limit_each, within), node_ids, fetch)

    def stated_in(self, ids: Collection[str], limit: int) -> list[Relation]:
        groups = f"{_CHOSEN} WITH p {seek('s', 'Statements', '= $w + p._document + p.id')}"
        kinds: dict[tuple[str, bool], set[str]] = defaultdict(set)
        for document, stored in self._database.table(groups, "p._document, s.statements", ids=list(ids)):
            for s in statements_from(stored):
                kinds[s.type, s.negated].add(f"{s.subject}{document} {s.object}{document}")
        rows = self._database.table(
            f"""UNWIND $kinds AS kind UNWIND split(kind.pairs, ',') AS pair WITH kind, split(pair, ' ') AS uses
            {seek("u", "Use", "= $w + uses[0]")} WITH kind, uses, u {seek("v", "Use", "= $w + uses[1]")}
            WITH u.node AS source, v.node AS target, kind.negated AS negated, kind.type AS type
            WITH DISTINCT type, negated,
                CASE WHEN type = $related AND target < source THEN [target, source] ELSE [source, target] END AS ends
            {seek("a", "Node", "= $w + ends[0]")} WITH type, negated, ends, a {seek("b", "Node", "= $w + ends[1]")}
            WITH type, negated, a, b MATCH (a)-[r]->(b) WHERE r._type = type AND r.negated = negated
            WITH r ORDER BY type IN $structure, type = $related, r.weight DESC, a.id, type, b.id, negated
            LIMIT $limit""",
            RELATION,
            kinds=[
                {"type": type_, "negated": negated, "pairs": ",".join(pairs)}
                for (type_, negated), pairs in kinds.items()
            ],
            limit=limit,
            related=RELATED,
            structure=list(STRUCTURE_RELATIONS),
        )
        return list(map(RELATIONS.record, rows))
