"""Reading evidence block by block, and writing the nodes and relations derived from it."""

import struct
from collections.abc import Collection, Sequence
from typing import Any

from explorer.lang.tokens import name_keys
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
from explorer.store.neo4j.rows import NODES, RELATIONS, written
from explorer.store.neo4j.statements import read_groups
from explorer.store.neo4j.uses import name_from

_USE = "u.document, u._name, coalesce(u.node, '')"
_CREATE_NODE = "CREATE (n:GraphRAG_Node {_key: $w + row.id, workspace: $workspace})"
_SET_NODE = f"""SET n += {{
    {written("row.node", NODES)}, _folded: row.folded, _names: row.names, _rank: row.rank, _doubt: row.doubt
}}, n:$(row.label)"""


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
        rows = {node.id: _node_row(self._database.prefix, node) for node in sorted(nodes, key=lambda node: node.id)}
        owners = [{"use": use.name.form + document_id(use.document), "node": use.node or None} for use in moved]

        def work(transaction: Transaction) -> None:
            found = f"UNWIND $blocks AS block {seek('n', 'Node', 'STARTS WITH $w + block')} RETURN n.id, n.type"
            old = {id_: node_label(type_) for id_, type_ in transaction.run(found, blocks=list(blocks))}
            gone = list(old.keys() - rows.keys())
            if gone:
                transaction.run(f"UNWIND $ids AS id {seek('n', 'Node', '= $w + id')} DETACH DELETE n", ids=gone)
            # A node that stays is changed in place, so whatever a user of the database attached to it stays too.
            if kept := [row | {"was": old[id_]} for id_, row in rows.items() if id_ in old]:
                matched = seek("n", "Node", "= $w + row.id")
                transaction.run(f"UNWIND $rows AS row {matched} REMOVE n:$(row.was) {_SET_NODE}", rows=kept)
            transaction.run(
                f"UNWIND $rows AS row {_CREATE_NODE} {_SET_NODE}",
                rows=[row for id_, row in rows.items() if id_ not in old],
            )
            transaction.run(
                f"""UNWIND $rows AS row {seek("u", "Use", "= $w + row.use")}
                SET u.node = row.node, u._owner = $w + row.node + ':' + right(row.use, {DOCUMENT_ID_LENGTH})""",
                rows=owners,
            )
            PENDING_BLOCKS.change(transaction, remove=blocks)
            STALE_NODES.change(transaction, add=rows.keys(), remove=gone)

        self._database.change(work)

    def stale_nodes(self) -> list[str]:
        return STALE_NODES.read(self._database)

    def claims(self, node_ids: Collection[str]) -> list[Claim]:
        uses = self._database.table(
            f"UNWIND $ids AS id {uses_of('u', 'id')} AND u._stated_in <> ''",
            f"substring(u._key, {PREFIX_LENGTH}), id, u.document, coalesce(u.date, ''), u._stated_in",
            ids=list(set(node_ids)),
        )
        node_of, groups, documents = {}, set[str](), {}
        for use, node, path, date, stated_in in uses:
            node_of[use], document = node, use[-DOCUMENT_ID_LENGTH:]
            documents[document] = path, date or None
            groups.update(document + group for group in stated_in.split())
        stated = [
            (document, s)
            for document, statements in read_groups(self._database, groups)
            for s in statements
            if s.subject + document in node_of or s.object + document in node_of
        ]
        ends = {form + document for document, s in stated for form in (s.subject, s.object)}
        node_of |= self._owners(ends - node_of.keys())
        claims = []
        for document, s in stated:
            source, target = node_of.get(s.subject + document), node_of.get(s.object + document)
            if source and target:
                path, date = documents[document]
                claim = Claim(source, s.type, target, s.negated, s.strength, s.origin, path, s.fingerprint, date)
                claims.append(claim._replace(qualifiers=s.qualifiers, confidence=s.confidence))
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
        # Most relations differ only in their ends.
        kinds: dict[Relation, list[str]] = {}
        for relation in relations:
            kinds.setdefault(relation._replace(source="", target=""), []).append(f"{relation.source} {relation.target}")

        def work(transaction: Transaction) -> None:
            transaction.run(
                f"""UNWIND $ids AS id {seek("n", "Node", "= $w + id")} MATCH (n)-[r]-() WHERE {OURS}
                WITH DISTINCT r DELETE r""",
                ids=list(node_ids),
            )
            transaction.run(
                f"""UNWIND $rows AS row UNWIND split(row.pairs, ',') AS pair WITH row, split(pair, ' ') AS ends
                {seek("a", "Node", "= $w + ends[0]")} WITH row, ends, a {seek("b", "Node", "= $w + ends[1]")}
                CREATE (a)-[r:$(row.label) {{_type: row.type, {written("row.relation", RELATIONS)}}}]->(b)
                SET r += row.qualifiers""",
                rows=[_relation_row(kind) | {"pairs": ",".join(pairs)} for kind, pairs in kinds.items()],
            )
            STALE_NODES.change(transaction, remove=node_ids)

        self._database.change(work)


def _relation_row(relation: Relation) -> dict[str, Any]:
    """The plain qualifiers are there for those who write Cypher. We read them from the codec's row."""
    plain = {name: value for name, value in relation.qualifiers.stated.items() if isinstance(value, str | int | float)}
    return {
        "label": relationship_type(relation.type, relation.negated),
        "type": relation.type,
        "relation": RELATIONS.row(relation),
        "qualifiers": {"ended": False} | plain if relation.is_fact else {},
    }


def _node_row(prefix: str, node: Node) -> dict[str, Any]:
    # The bits of a float that is not negative sort as it does. Inverted, they put the most important first.
    rank = bytes(255 - byte for byte in struct.pack(">d", max(0.0, node.importance))).hex()
    names = " ".join(sorted(name_token(prefix, key) for key in name_keys(node)))
    return {
        "id": node.id,
        "label": node_label(node.type),
        "node": NODES.row(node),
        "folded": node.folded_names,
        "names": names,
        "rank": prefix + rank + node.id,
        "doubt": prefix + rank + node.id if node.lookalikes else None,
    }
