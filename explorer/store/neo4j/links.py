"""From passages to the graph and back."""

import json
from collections import defaultdict
from collections.abc import Collection

from explorer.batches import batches
from explorer.model.evidence import block_of
from explorer.model.graph import RELATED, STRUCTURE_RELATIONS, Node, Relation
from explorer.model.search import Filter
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.filters import filter_values, passage_condition
from explorer.store.neo4j.graph import NODE, RELATION, node_from
from explorer.store.neo4j.layout import MOST_CLAUSES, NAMES_INDEX, name_token, seek, uses_of
from explorer.store.neo4j.marks import PENDING_BLOCKS
from explorer.store.neo4j.memory import Memory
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
                found[by_token[token]].append(node_from(node))
        return {phrase: nodes[:limit_each] for phrase, nodes in found.items()}

    def mentions_in(self, ids: Collection[str]) -> dict[str, list[NodeMention]]:
        rows = self._database.table(
            _CHOSEN,
            f"""id, p._mentions, COLLECT {{
                UNWIND split(p._forms, ' ') AS form {seek("u", "Use", "= $w + form + p._document")}
                WITH form, u {seek("n", "Node", "= $w + u.node")} AND n.role = 'entity' RETURN [form, {NODE}]
            }}""",
            ids=list(set(ids)),
        )
        found = {}
        pending: set[str] | None = None
        for id_, stored, named in rows:
            nodes = {row[0]: node_from(row[1:]) for row in named if None not in row}
            spans = json.loads(stored)
            if any(form not in nodes for _, _, form in spans):
                pending = set(PENDING_BLOCKS.read(self._database)) if pending is None else pending
                spans = [span for span in spans if span[2] in nodes or block_of(span[2]) not in pending]
            if mentions := [NodeMention(start, end, nodes.get(form)) for start, end, form in spans]:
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
        rows = self._database.table(
            f"""{_CHOSEN} UNWIND split(p._statements, '\\n') AS line
            WITH p._document AS document, line, split(line, ' ') AS s
            {seek("u", "Use", "= $w + s[0] + document")} WITH document, line, s, u
            {seek("v", "Use", "= $w + s[1] + document")}
            WITH u.node AS source, v.node AS target, s[2] = '1' AS negated,
                substring(line, size(s[0]) + size(s[1]) + 4) AS type
            WITH DISTINCT type, negated,
                CASE WHEN type = $related AND target < source THEN [target, source] ELSE [source, target] END AS ends
            {seek("a", "Node", "= $w + ends[0]")} WITH type, negated, ends, a {seek("b", "Node", "= $w + ends[1]")}
            WITH type, negated, a, b MATCH (a)-[r]->(b) WHERE r._type = type AND r.negated = negated
            WITH r ORDER BY type IN $structure, type = $related, r.weight DESC, a.id, type, b.id, negated
            LIMIT $limit""",
            RELATION,
            ids=list(ids),
            limit=limit,
            related=RELATED,
            structure=list(STRUCTURE_RELATIONS),
        )
        return list(map(Relation._make, rows))
