"""Reading nodes, relations and the quotes behind them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from explorer.lang.tokens import name_key
from explorer.model.evidence import Role
from explorer.model.graph import NOT_FACTS, Counts, Node, Quote, Relation, RelationKey, ends_of
from explorer.model.schema import is_directed
from explorer.model.search import Filter
from explorer.store.evidence_order import ordered_evidence
from explorer.store.protocol import heaviest_first
from explorer.store.sqlite.database import LISTED, Database, listed
from explorer.store.sqlite.rows import (
    COMMON_RELATIONS,
    IS_UNCOMMON,
    NODE_COLUMNS,
    NODES,
    RELATION_COLUMNS,
    RELATIONS,
    STATEMENT_COLUMNS,
    STATEMENTS,
    Quoter,
    filter_condition,
)

_BY_IMPORTANCE = "importance DESC, id"
_NO_LIMIT = -1
_RELATIONS = f"SELECT {RELATION_COLUMNS} FROM relations r"
_Sought = dict[tuple[str, str, bool], list[RelationKey]]
"""Keys by their far end, their type and whether they are negated."""


class SqliteGraph:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._counted: tuple[int, Counts] | None = None

    def counts(self) -> Counts:
        with self._database.reading() as sql:
            [(revision,)], counted = sql.execute("SELECT revision FROM state"), self._counted
            if not counted or counted[0] != revision:
                counted = self._counted = revision, _count(sql)
        return counted[1]

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        return {node.id: node for node in self._nodes(f"id IN {LISTED}", listed(ids))}

    def top_nodes(
        self, limit: int, *, offset: int = 0, roles: Collection[Role] = (), types: Collection[str] = ()
    ) -> list[Node]:
        tags = "role = 'tag' AND" if set(roles) == {"tag"} else ""  # They have an index.
        return self._nodes(
            f"{tags} (? OR role IN {LISTED}) AND (? OR type IN {LISTED}) ORDER BY {_BY_IMPORTANCE} LIMIT ? OFFSET ?",
            *(not roles, listed(roles), not types, listed(types), limit, offset),
        )

    def nodes_named(self, name: str) -> list[Node]:
        return self._nodes(
            f"id IN (SELECT node FROM node_keys WHERE key = ?) ORDER BY {_BY_IMPORTANCE}", name_key(name)
        )

    def nodes_containing(self, fragments: Sequence[str], limit: int) -> list[Node]:
        held = " + ".join(f"(instr(folded_names, ?{i}) > 0)" for i in range(1, len(fragments) + 1)) or "(0 + 0)"
        return self._nodes(f"{held} ORDER BY {held} DESC, {_BY_IMPORTANCE} LIMIT ?", *fragments, limit)

    def nodes_with_lookalikes(self, limit: int) -> list[Node]:
        return self._nodes(f"lookalikes != '[]' ORDER BY +{_BY_IMPORTANCE} LIMIT ?", limit)

    def relations(self, node_ids: Collection[str], limit_each: int | None = None) -> list[Relation]:
        with self._database.reading() as sql:
            if limit_each is None:
                query = f"{_RELATIONS} WHERE source IN {LISTED} OR target IN {LISTED}"
                return heaviest_first(map(RELATIONS.record, sql.execute(query, (listed(node_ids),) * 2)))
            query = f"""{_RELATIONS} WHERE source = ?1 OR target = ?1
                ORDER BY type IN {LISTED}, weight DESC, source, type, target, negated LIMIT ?"""
            not_facts = listed(NOT_FACTS)
            rows = {row for node in node_ids for row in sql.execute(query, (node, not_facts, limit_each))}
            return heaviest_first(map(RELATIONS.record, rows))

    def relations_among(self, node_ids: Collection[str]) -> list[Relation]:
        with self._database.reading() as sql:
            # The plus keeps SQLite from probing the index with every pair of ids.
            query = f"{_RELATIONS} WHERE source IN {LISTED} AND +target IN {LISTED}"
            return heaviest_first(map(RELATIONS.record, sql.execute(query, (listed(node_ids),) * 2)))

    def degrees(self, node_ids: Collection[str]) -> dict[str, int]:
        with self._database.reading() as sql:
            rows = sql.execute(
                """SELECT value, (SELECT count(*) FROM relations WHERE source = value)
                + (SELECT count(*) FROM relations WHERE target = value) FROM json_each(?)""",
                (listed(node_ids),),
            )
            return dict(rows)

    def mentions(
        self, node_ids: Collection[str], limit_each: int | None = None, within: Filter | None = None
    ) -> dict[str, list[Quote]]:
        condition, values = filter_condition(within)
        query = f"""SELECT d.number, d.path, m.start, m.end, coalesce(p.id, '')
            FROM names n JOIN mentions m ON m.name = n.number
            JOIN documents d ON d.number = n.document LEFT JOIN passages p ON p.number = m.passage
            WHERE n.node = ? AND {condition} ORDER BY d.path, m.start, m.end LIMIT ?"""
        limit = _NO_LIMIT if limit_each is None else limit_each
        with self._database.reading() as sql:
            quoter = Quoter(sql)
            found = {n: [quoter.quote(*row) for row in sql.execute(query, (n, *values, limit))] for n in node_ids}
        return {node: quotes for node, quotes in found.items() if quotes}

    def evidence(
        self, keys: Collection[RelationKey], limit_each: int | None = None, within: Filter | None = None
    ) -> dict[RelationKey, list[Quote]]:
        condition, values = filter_condition(within)
        rows: dict[RelationKey, list[tuple[Any, ...]]] = {key: [] for key in keys}
        with self._database.reading() as sql:
            ends = listed(ends_of(keys))
            spread = dict(sql.execute(f"SELECT id, documents FROM nodes WHERE id IN {LISTED}", (ends,)))
            for (near, from_subject), sought in _walks(rows, spread).items():
                far, types = listed({far for far, _, _ in sought}), listed({type for _, type, _ in sought})
                for row in sql.execute(_evidence_query(from_subject, condition), (near, far, types, *values)):
                    for key in sought.get(row[:3], ()):
                        rows[key].append(row[3:])
            quoter = Quoter(sql)
            return {key: _quotes(quoter, sorted(own), limit_each) for key, own in rows.items() if own}

    def relations_of_type(self, types: Collection[str], node_ids: Collection[str] | None = None) -> list[Relation]:
        query = f"{_RELATIONS} WHERE type {'IN' if types else 'NOT IN'} {LISTED}"
        values = [listed(types or NOT_FACTS)]
        if node_ids is not None:
            query += f" AND (source IN {LISTED} OR target IN {LISTED})"
            values += [listed(node_ids)] * 2
        elif types and set(types).isdisjoint(COMMON_RELATIONS):
            query += f" AND {IS_UNCOMMON}"
        with self._database.reading() as sql:
            return sorted(map(RELATIONS.record, sql.execute(query, values)), key=lambda relation: relation.key)

    def _nodes(self, condition: str, *values: object) -> list[Node]:
        with self._database.reading() as sql:
            return list(map(NODES.record, sql.execute(f"SELECT {NODE_COLUMNS} FROM nodes WHERE {condition}", values)))


def _walks(keys: Collection[RelationKey], spread: Mapping[str, int]) -> dict[tuple[str, bool], _Sought]:
    """By the node to walk from, and whether it is the subject. Each is walked once, however many keys it has."""
    walks: dict[tuple[str, bool], _Sought] = defaultdict(dict)
    for key in keys:
        # Walking from the rarer end keeps a hub's relations cheap. Between equals, the source is the likelier hub.
        outward = spread.get(key.source, 0) < spread.get(key.target, 0)
        near, far = (key.source, key.target) if outward else (key.target, key.source)
        for from_subject in (outward,) if is_directed(key.type) else (True, False):
            walks[near, from_subject].setdefault((far, key.type, key.negated), []).append(key)
    return walks


def _count(sql: sqlite3.Connection) -> Counts:
    [(documents, passages)] = sql.execute("SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM passages)")
    entities, node_types = 0, Counter[str]()
    for kind, role, count in sql.execute("SELECT type, role, count(*) FROM nodes GROUP BY type, role"):
        node_types[kind] += count
        entities += count if role == "entity" else 0
    # Grouping them all would sort millions of rows.
    sums = ", ".join(f"count(*) FILTER (WHERE type = '{kind}')" for kind in COMMON_RELATIONS)
    common = zip(COMMON_RELATIONS, sql.execute(f"SELECT {sums} FROM relations").fetchone(), strict=True)
    uncommon = sql.execute(f"SELECT type, count(*) FROM relations WHERE {IS_UNCOMMON} GROUP BY type")
    relation_types = {kind: count for kind, count in sorted([*common, *uncommon]) if count}
    return Counts(documents, passages, entities, dict(node_types), relation_types)


def _evidence_query(from_subject: bool, condition: str) -> str:
    near, far = ("a", "b") if from_subject else ("b", "a")
    ends = {"a": "s.subject", "b": "s.object"}
    return f"""SELECT {far}.node, s.type, s.negated, s.number, d.number, d.path, d.date, {STATEMENT_COLUMNS}
        FROM names {near} CROSS JOIN statements s ON {ends[near]} = {near}.number
        CROSS JOIN names {far} ON {far}.number = {ends[far]}
        CROSS JOIN documents d ON d.number = {near}.document LEFT JOIN passages p ON p.number = s.passage
        WHERE {near}.node = ? AND +{far}.node IN {LISTED} AND +s.type IN {LISTED} AND {condition}"""


def _quotes(quoter: Quoter, rows: Sequence[Sequence[Any]], limit: int | None) -> list[Quote]:
    """Text is cut only for those within the limit."""
    numbers, bare = {}, []
    for _, document, path, date, *row in rows:
        numbers[path], s = document, STATEMENTS.record(row)
        bare.append(Quote(path, None, s.start, s.end, "", s.passage, s, date))
    return [
        quoter.quote(numbers[q.document], q.document, q.start, q.end, q.passage)._replace(
            statement=q.statement, date=q.date
        )
        for q in ordered_evidence(bare)[:limit]
    ]
