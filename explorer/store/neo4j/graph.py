"""Reading nodes and relations."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from explorer.lang.tokens import name_key
from explorer.model.evidence import Role
from explorer.model.graph import NOT_FACTS, Counts, Node, Relation
from explorer.store.neo4j.database import Database, State
from explorer.store.neo4j.layout import NAMES_INDEX, OURS, name_token, seek
from explorer.store.neo4j.memory import Memory
from explorer.store.neo4j.quotes import Neo4jQuotes
from explorer.store.neo4j.rows import NODE, NODES, RELATION, RELATIONS
from explorer.store.protocol import heaviest_first

_ALL = seek("n", "Node", "STARTS WITH $w")
_CHOSEN = f"UNWIND $ids AS id {seek('n', 'Node', '= $w + id')}"


class Neo4jGraph(Neo4jQuotes):
    def __init__(self, database: Database, memory: Memory) -> None:
        super().__init__(database)
        self._memory = memory
        self._counted: tuple[State, Counts] | None = None

    def counts(self) -> Counts:
        state = self._database.state()
        if not self._counted or self._counted[0] != state:
            self._counted = state, self._count()
        return self._counted[1]

    def _count(self) -> Counts:
        read = self._database.read
        documents, passages = (
            read(f"{seek('n', kind, 'STARTS WITH $w')} RETURN count(*)")[0][0] for kind in ("Document", "Passage")
        )
        entities, node_types = 0, Counter[str]()
        for type_, role, count in read(f"{_ALL} RETURN n.type, n.role, count(*)"):
            node_types[type_] += count
            entities += count if role == "entity" else 0
        relation_types = read(f"{_ALL} WITH n MATCH (n)-[r]->() RETURN r._type, count(*)")
        return Counts(documents, passages, entities, dict(sorted(node_types.items())), dict(sorted(relation_types)))

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        return self._memory.records(Node, sorted(set(ids)), lambda new: self._nodes(_CHOSEN, ids=new))

    def top_nodes(
        self, limit: int, *, offset: int = 0, roles: Collection[Role] = (), types: Collection[str] = ()
    ) -> list[Node]:
        return self._nodes(
            f"""{seek("n", "Node", "STARTS WITH $w", "_rank")}
            AND ($roles = [] OR n.role IN $roles) AND ($types = [] OR n.type IN $types)
            WITH n ORDER BY n._rank SKIP $offset LIMIT $limit""",
            roles=list(roles),
            types=list(types),
            offset=offset,
            limit=limit,
        )

    def nodes_named(self, name: str) -> list[Node]:
        return self._nodes(
            f"CALL db.index.fulltext.queryNodes('{NAMES_INDEX}', $token) YIELD node AS n WITH n ORDER BY n._rank",
            token=name_token(self._database.prefix, name_key(name)),
        )

    def nodes_containing(self, fragments: Sequence[str], limit: int) -> list[Node]:
        return self._nodes(
            f"""{_ALL} WITH n, n._folded AS names
            WITH n, size([fragment IN $fragments WHERE names CONTAINS fragment]) AS held WHERE held > 0
            WITH n ORDER BY held DESC, n._rank LIMIT $limit""",
            fragments=list(fragments),
            limit=limit,
        )

    def nodes_with_lookalikes(self, limit: int) -> list[Node]:
        doubtful = seek("n", "Node", "STARTS WITH $w", "_doubt")
        return self._nodes(f"{doubtful} WITH n ORDER BY n._doubt LIMIT $limit", limit=limit)

    def relations(self, node_ids: Collection[str], limit_each: int | None = None) -> list[Relation]:
        touching = f"MATCH (n)-[r]-() WHERE {OURS}"
        if limit_each is not None:
            touching = f"""CALL (n) {{ {touching} RETURN r ORDER BY r._type IN $not_facts, r.weight DESC,
                startNode(r).id, r._type, endNode(r).id, r.negated LIMIT $limit }}"""
        query = f"{_CHOSEN} WITH n {touching} WITH DISTINCT r"
        rows = self._database.table(query, RELATION, ids=list(node_ids), limit=limit_each, not_facts=NOT_FACTS)
        return heaviest_first(map(RELATIONS.record, rows))

    def relations_among(self, node_ids: Collection[str]) -> list[Relation]:
        query = f"{_CHOSEN} WITH n MATCH (n)-[r]->(m) WHERE m.id IN $ids AND {OURS}"
        return heaviest_first(map(RELATIONS.record, self._database.table(query, RELATION, ids=list(set(node_ids)))))

    def relations_of_type(self, types: Collection[str], node_ids: Collection[str] | None = None) -> list[Relation]:
        rows = self._database.table(
            f"""{_ALL if node_ids is None else _CHOSEN} WITH n MATCH (n)-[r]-()
            WHERE {"" if types else "NOT"} r._type IN $types WITH DISTINCT r""",
            RELATION,
            ids=list(node_ids or ()),
            types=list(types or NOT_FACTS),
        )
        return sorted(map(RELATIONS.record, rows), key=lambda relation: relation.key)

    def degrees(self, node_ids: Collection[str]) -> dict[str, int]:
        query = f"{_CHOSEN} RETURN id, COUNT {{ (n)-[r]-() WHERE {OURS} }}"
        return dict.fromkeys(node_ids, 0) | dict(self._database.read(query, ids=list(node_ids)))

    def _nodes(self, query: str, **parameters: Any) -> list[Node]:
        return list(map(NODES.record, self._database.table(query, NODE, **parameters)))
