"""Reading nodes, relations and the quotes behind them."""

from collections.abc import Collection, Sequence

from explorer.model.evidence import Role
from explorer.model.graph import NOT_FACTS, RELATED, Counts, Node, Quote, Relation, RelationKey, ends_of
from explorer.model.search import Filter
from explorer.store.protocol import heaviest_first
from explorer.store.sqlite.database import LISTED, Database, listed
from explorer.store.sqlite.rows import NODE_COLUMNS, Quoter, filter_condition, node_from, relation_from
from explorer.text import name_key

_BY_IMPORTANCE = "importance DESC, id"
_NO_LIMIT = -1


class SqliteGraph:
    def __init__(self, database: Database) -> None:
        self._database = database

    def counts(self) -> Counts:
        with self._database.reading() as sql:
            documents, passages, entities = sql.execute(
                """SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM passages),
                (SELECT count(*) FROM nodes WHERE role = 'entity')"""
            ).fetchone()
            node_types = dict(sql.execute("SELECT type, count(*) FROM nodes GROUP BY type"))
            relation_types = dict(sql.execute("SELECT type, count(*) FROM relations GROUP BY type"))
        return Counts(documents, passages, entities, node_types, relation_types)

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        return {node.id: node for node in self._nodes(f"id IN {LISTED}", listed(ids))}

    def top_nodes(
        self, limit: int, *, offset: int = 0, roles: Collection[Role] = (), types: Collection[str] = ()
    ) -> list[Node]:
        return self._nodes(
            f"(? OR role IN {LISTED}) AND (? OR type IN {LISTED}) ORDER BY {_BY_IMPORTANCE} LIMIT ? OFFSET ?",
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
                query = f"SELECT * FROM relations WHERE source IN {LISTED} OR target IN {LISTED}"
                return heaviest_first(map(relation_from, sql.execute(query, (listed(node_ids),) * 2)))
            query = f"""SELECT * FROM relations WHERE source = ?1 OR target = ?1
                ORDER BY type IN {LISTED}, weight DESC, source, type, target, negated LIMIT ?"""
            not_facts = listed(NOT_FACTS)
            rows = {row for node in node_ids for row in sql.execute(query, (node, not_facts, limit_each))}
            return heaviest_first(map(relation_from, rows))

    def relations_among(self, node_ids: Collection[str]) -> list[Relation]:
        with self._database.reading() as sql:
            # The plus keeps SQLite from probing the index with every pair of ids.
            query = f"SELECT * FROM relations WHERE source IN {LISTED} AND +target IN {LISTED}"
            return heaviest_first(map(relation_from, sql.execute(query, (listed(node_ids),) * 2)))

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
        query = f"""SELECT d.number, d.path, m.start, m.end, p.id FROM names n JOIN mentions m ON m.name = n.number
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
        found: dict[RelationKey, list[Quote]] = {}
        with self._database.reading() as sql:
            ends = listed(ends_of(keys))
            spread = dict(sql.execute(f"SELECT id, documents FROM nodes WHERE id IN {LISTED}", (ends,)))
            quoter = Quoter(sql)
            for key in keys:
                # Walking from the rarer end keeps a hub's relations cheap.
                near, far = sorted((key.source, key.target), key=lambda end: spread.get(end, 0))
                outward = near == key.source
                rows: set[tuple[int, str, int, int, str]] = set()
                for from_subject in (True, False) if key.type == RELATED else (outward,):
                    query = _evidence_query(from_subject, condition)
                    rows.update(sql.execute(query, (near, far, key.type, key.negated, *values)))
                if rows:
                    found[key] = [quoter.quote(*row) for row in sorted(rows, key=lambda row: row[1:4])[:limit_each]]
        return found

    def _nodes(self, condition: str, *values: object) -> list[Node]:
        with self._database.reading() as sql:
            return list(map(node_from, sql.execute(f"SELECT {NODE_COLUMNS} FROM nodes WHERE {condition}", values)))


def _evidence_query(from_subject: bool, condition: str) -> str:
    near, far = ("subject", "object") if from_subject else ("object", "subject")
    return f"""SELECT d.number, d.path, s.start, s.end, p.id
        FROM names near CROSS JOIN statements s ON s.{near} = near.number CROSS JOIN names far ON far.number = s.{far}
        CROSS JOIN documents d ON d.number = near.document LEFT JOIN passages p ON p.number = s.passage
        WHERE near.node = ? AND far.node = ? AND s.type = ? AND s.negated = ? AND {condition}"""
