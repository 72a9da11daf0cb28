"""Reading evidence block by block, and writing the nodes and relations derived from it."""

import struct
from collections.abc import Collection, Sequence
from typing import Any

from explorer.model.evidence import Claim, NameUse
from explorer.model.graph import Node, Relation
from explorer.store.neo4j.database import Database, Transaction
from explorer.store.neo4j.layout import (
    DOCUMENT_ID_LENGTH,
    OURS,
    PREFIX_LENGTH,
    document_id,
    name_token,
    node_label,
    relationship_type,
    seek,
    uses_of,
)
from explorer.store.neo4j.marks import PENDING_BLOCKS, STALE_NODES
from explorer.store.neo4j.uses import name_from, statements_from

_USE = "u.document, u.name, coalesce(u.node, '')"
_NODE_PROPERTIES = ", ".join(
    f"{name}: row[{index}]" for index, name in enumerate((*Node._fields, "_folded", "_names", "_rank"))
)
_CREATE_NODE = "CREATE (n:GraphRAG_Node {_key: $w + row[0], workspace: $workspace})"
_SET_NODE = f"""SET n += {{{_NODE_PROPERTIES}, _doubt: CASE WHEN row[10] <> [] THEN row[14] END}}, n:$(row[15])"""


class Neo4jDerivation:
    def __init__(self, database: Database) -> None:
        self._database = database

    def pending_blocks(self) -> list[str]:
        return PENDING_BLOCKS.read(self._database)

    def mark_pending(self, blocks: Collection[str]) -> None:
        self._database.change(lambda transaction: PENDING_BLOCKS.change(transaction, add=blocks), revises=False)

    def names(self, blocks: Collection[str]) -> list[NameUse]:
        return self._uses(
            f"""CALL () {{
                UNWIND $blocks AS block {seek("u", "Use", "STARTS WITH $w + block")} RETURN u
                UNION UNWIND $blocks AS block {seek("u", "Use", "= $w + block", "_target")} RETURN u
            }}""",
            blocks=list(blocks),
        )

    def uses(self, node_id: str) -> list[NameUse]:
        return self._uses(f"{uses_of('u', '$id')}", id=node_id)

    def _uses(self, query: str, **parameters: Any) -> list[NameUse]:
        rows = self._database.table(query, _USE, **parameters)
        return [NameUse(document, name_from(name), node) for document, name, node in rows]

    def replace_nodes(self, blocks: Collection[str], nodes: Sequence[Node], moved: Sequence[NameUse]) -> None:
        rows = {node.id: _node_row(self._database.prefix, node) for node in sorted(nodes)}
        owners = [[use.name.form + document_id(use.document), use.node or None] for use in moved]

        def work(transaction: Transaction) -> None:
            found = f"UNWIND $blocks AS block {seek('n', 'Node', 'STARTS WITH $w + block')} RETURN n.id, n.type"
            old = {id_: node_label(type_) for id_, type_ in transaction.run(found, blocks=list(blocks))}
            gone = list(old.keys() - rows.keys())
            if gone:
                transaction.run(f"UNWIND $ids AS id {seek('n', 'Node', '= $w + id')} DETACH DELETE n", ids=gone)
            # A node that stays is changed in place, so whatever a user of the database attached to it stays too.
            if kept := [[*row, old[id_]] for id_, row in rows.items() if id_ in old]:
                matched = seek("n", "Node", "= $w + row[0]")
                transaction.run(f"UNWIND $rows AS row {matched} REMOVE n:$(row[16]) {_SET_NODE}", rows=kept)
            transaction.run(
                f"UNWIND $rows AS row {_CREATE_NODE} {_SET_NODE}",
                rows=[row for id_, row in rows.items() if id_ not in old],
            )
            transaction.run(
                f"""UNWIND $rows AS row {seek("u", "Use", "= $w + row[0]")}
                SET u.node = row[1], u._owner = $w + row[1] + ':' + right(row[0], {DOCUMENT_ID_LENGTH})""",
                rows=owners,
            )
            PENDING_BLOCKS.change(transaction, remove=blocks)
            STALE_NODES.change(transaction, add=rows.keys(), remove=gone)

        self._database.change(work)

    def stale_nodes(self) -> list[str]:
        return STALE_NODES.read(self._database)

    def claims(self, node_ids: Collection[str]) -> list[Claim]:
        ids = set(node_ids)
        rows = self._database.table(
            f"UNWIND $ids AS id {uses_of('u', 'id')} AND u.statements <> '[]'",
            f"substring(u._key, {PREFIX_LENGTH}), id, u.document, u.statements",
            ids=list(ids),
        )
        node_of = {use: node for use, node, _, _ in rows}
        ends = [
            (node, document, statement, statement.other + use[-DOCUMENT_ID_LENGTH:])
            for use, node, document, stored in rows
            for statement in statements_from(stored)
        ]
        node_of |= self._owners({other for *_, other in ends} - node_of.keys())
        claims = []
        for node, document, s, other_use in ends:
            other = node_of.get(other_use)
            if other and (s.outward or other not in ids):
                source, target = (node, other) if s.outward else (other, node)
                claims.append(Claim(source, s.type, target, s.negated, s.strength, s.origin, document, s.fingerprint))
        return claims

    def _owners(self, uses: Collection[str]) -> dict[str, str]:
        """The nodes of uses. One long string crosses the wire many times as fast as a list of short ones."""
        [found] = self._database.column(
            f"""UNWIND split($uses, ' ') AS key {seek("u", "Use", "= $w + key")}
            RETURN collect(key + ' ' + u.node)""",
            uses=" ".join(uses),
        )
        return dict(pair.split() for pair in found)

    def replace_relations(self, node_ids: Collection[str], relations: Sequence[Relation]) -> None:
        kinds: dict[tuple[Any, ...], list[str]] = {}
        for relation in relations:
            kind = (relationship_type(relation.type, relation.negated), relation.type, *relation[3:])
            kinds.setdefault(kind, []).append(f"{relation.source} {relation.target}")

        def work(transaction: Transaction) -> None:
            transaction.run(
                f"""UNWIND $ids AS id {seek("n", "Node", "= $w + id")} MATCH (n)-[r]-() WHERE {OURS}
                WITH DISTINCT r DELETE r""",
                ids=list(node_ids),
            )
            transaction.run(
                f"""UNWIND $rows AS row UNWIND split(row[6], ',') AS pair WITH row, split(pair, ' ') AS ends
                {seek("a", "Node", "= $w + ends[0]")} WITH row, ends, a {seek("b", "Node", "= $w + ends[1]")}
                CREATE (a)-[:$(row[0]) {{
                    _type: row[1], negated: row[2], weight: row[3], support: row[4], origin: row[5]
                }}]->(b)""",
                rows=[[*kind, ",".join(pairs)] for kind, pairs in kinds.items()],
            )
            STALE_NODES.change(transaction, remove=node_ids)

        self._database.change(work)


def _node_row(prefix: str, node: Node) -> list[Any]:
    # The bits of a float that is not negative sort as it does. Inverted, they put the most important first.
    rank = bytes(255 - byte for byte in struct.pack(">d", max(0.0, node.importance))).hex()
    names = " ".join(sorted(name_token(prefix, key) for key in node.keys))
    return [*node, node.folded_names, names, prefix + rank + node.id, node_label(node.type)]
