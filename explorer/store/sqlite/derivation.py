"""Reading evidence block by block, and writing the nodes and relations derived from it."""

import sqlite3
from collections.abc import Collection, Sequence

from explorer.lang.tokens import name_keys
from explorer.model.evidence import Claim, NameUse
from explorer.model.graph import Node, Relation
from explorer.store.sqlite.database import LISTED, Database, listed
from explorer.store.sqlite.rows import NAME_COLUMNS, NAMES, NODES, RELATIONS, STATEMENTS, insert

# Ids are hex digits that start with their block, so a block is a range of an index.
_IN_BLOCK = "BETWEEN block.value AND block.value || 'g'"


class SqliteDerivation:
    def __init__(self, database: Database) -> None:
        self._database = database

    def pending_blocks(self) -> list[str]:
        with self._database.reading() as sql:
            return [block for (block,) in sql.execute("SELECT block FROM pending_blocks ORDER BY block")]

    def mark_pending(self, blocks: Collection[str]) -> None:
        with self._database.changing(revises=False) as sql:
            sql.execute("INSERT OR IGNORE INTO pending_blocks SELECT value FROM json_each(?)", (listed(blocks),))

    def names(self, blocks: Collection[str]) -> list[NameUse]:
        condition = f"""n.number IN (
            SELECT number FROM json_each(?1) block CROSS JOIN names ON form {_IN_BLOCK} UNION ALL
            SELECT number FROM json_each(?1) block CROSS JOIN names ON stands_for != '' AND stands_for {_IN_BLOCK}
        )"""
        return self._uses(condition, listed(blocks))

    def uses(self, node_id: str) -> list[NameUse]:
        return self._uses("n.node = ?", node_id)

    def _uses(self, condition: str, value: str) -> list[NameUse]:
        query = f"SELECT d.path, n.node, {NAME_COLUMNS} FROM names n JOIN documents d ON d.number = n.document"
        with self._database.reading() as sql:
            rows = sql.execute(f"{query} WHERE {condition}", (value,))
            return [NameUse(path, NAMES.record(name), node) for path, node, *name in rows]

    def replace_nodes(self, blocks: Collection[str], nodes: Sequence[Node], moved: Sequence[NameUse]) -> None:
        nodes = sorted(nodes, key=lambda node: node.id)
        with self._database.changing() as sql:
            rows = sql.execute(
                f"SELECT nodes.id FROM json_each(?) block CROSS JOIN nodes ON nodes.id {_IN_BLOCK}", (listed(blocks),)
            )
            old = {node_id for (node_id,) in rows}
            gone = old.difference(node.id for node in nodes)
            _forget_relations(sql, gone)
            sql.execute(f"DELETE FROM nodes WHERE id IN {LISTED}", (listed(old),))
            sql.execute(f"DELETE FROM node_keys WHERE node IN {LISTED}", (listed(old),))
            sql.executemany(
                insert("nodes", "folded_names", *NODES.written), ((n.folded_names, *NODES.row(n)) for n in nodes)
            )
            sql.executemany(
                "INSERT INTO node_keys (node, key) VALUES (?, ?)", ((n.id, key) for n in nodes for key in name_keys(n))
            )
            sql.executemany("INSERT OR IGNORE INTO stale_nodes VALUES (?)", ((node.id,) for node in nodes))
            sql.executemany(
                "UPDATE names SET node = ? WHERE document = (SELECT number FROM documents WHERE path = ?) AND form = ?",
                ((use.node, use.document, use.name.form) for use in moved),
            )
            sql.execute(f"DELETE FROM pending_blocks WHERE block IN {LISTED}", (listed(blocks),))

    def stale_nodes(self) -> list[str]:
        with self._database.reading() as sql:
            return [node for (node,) in sql.execute("SELECT node FROM stale_nodes ORDER BY node")]

    def claims(self, node_ids: Collection[str]) -> list[Claim]:
        qualifiers, confidence = STATEMENTS.reader("qualifiers"), STATEMENTS.reader("confidence")
        with self._database.reading() as sql:
            rows = sql.execute(
                f"""WITH chosen AS MATERIALIZED (SELECT number FROM names WHERE node IN {LISTED})
                SELECT a.node, s.type, b.node, s.negated, s.strength, s.origin, d.path, s.fingerprint, d.date, s.extra
                FROM statements s JOIN names a ON a.number = s.subject JOIN names b ON b.number = s.object
                JOIN documents d ON d.number = a.document
                WHERE a.node != '' AND b.node != '' AND s.number IN (
                    SELECT number FROM statements WHERE subject IN chosen
                    UNION ALL SELECT number FROM statements WHERE object IN chosen
                )""",
                (listed(node_ids),),
            )
            return [
                Claim(a, kind, b, negated == 1, strength, origin, path, copy, date, qualifiers(rest), confidence(rest))
                for a, kind, b, negated, strength, origin, path, copy, date, rest in rows
            ]

    def replace_relations(self, node_ids: Collection[str], relations: Sequence[Relation]) -> None:
        with self._database.changing() as sql:
            _forget_relations(sql, node_ids)
            sql.executemany(insert("relations", *RELATIONS.written), map(RELATIONS.row, relations))


def _forget_relations(sql: sqlite3.Connection, node_ids: Collection[str]) -> None:
    ids = (listed(node_ids),)
    sql.execute(f"DELETE FROM relations WHERE source IN {LISTED}", ids)
    sql.execute(f"DELETE FROM relations WHERE target IN {LISTED}", ids)
    sql.execute(f"DELETE FROM stale_nodes WHERE node IN {LISTED}", ids)
