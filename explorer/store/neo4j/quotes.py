"""The mentions of nodes, and the sentences behind relations."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import TypeVar

from explorer.model.graph import RELATED, Quote, RelationKey
from explorer.model.search import Filter
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.filters import document_condition, filter_values, narrows_passages, passage_condition
from explorer.store.neo4j.layout import (
    DOCUMENT_ID_LENGTH,
    PREFIX_LENGTH,
    SEGMENT_LENGTH,
    document_id,
    seek,
    segment_id,
    uses_of,
)
from explorer.store.neo4j.uses import StoredStatement, mentions_from, statements_from

K = TypeVar("K")


class Neo4jQuotes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def mentions(
        self, node_ids: Collection[str], limit_each: int | None = None, within: Filter | None = None
    ) -> dict[str, list[Quote]]:
        uses = f"{uses_of('u', 'id')} AND u.mentions <> '[]' AND {document_condition('u', within)}"
        if limit_each is not None and not narrows_passages(within):
            # One document may name the node in several forms, so the limit is on documents.
            uses = f"""CALL (id) {{ {uses} WITH u.document AS path, collect(u) AS uses ORDER BY path LIMIT $limit
                UNWIND uses AS u RETURN u }}"""
        rows = self._database.read(
            f"UNWIND $ids AS id {uses} RETURN id, u.document, u.mentions",
            ids=list(dict.fromkeys(node_ids)),
            limit=limit_each,
            **filter_values(within),
        )
        found: dict[str, list[Quote]] = defaultdict(list)
        for node, path, stored in rows:
            found[node] += [Quote(path, m.page, m.start, m.end, m.text, m.passage) for m in mentions_from(stored)]
        return self._first(found, limit_each, within)

    def evidence(
        self, keys: Collection[RelationKey], limit_each: int | None = None, within: Filter | None = None
    ) -> dict[RelationKey, list[Quote]]:
        wanted = set(keys)
        found: dict[RelationKey, set[Quote]] = defaultdict(set)
        for near, far, path, s in self._statements(
            {(min(k.source, k.target), max(k.source, k.target)) for k in keys}, within
        ):
            forward, backward = RelationKey(near, s.type, far, s.negated), RelationKey(far, s.type, near, s.negated)
            for key in (forward, backward) if s.type == RELATED else (forward if s.outward else backward,):
                if key in wanted:
                    found[key].add(Quote(path, s.page, s.start, s.end, "", s.passage))
        return self._with_text(self._first({key: found[key] for key in keys if key in found}, limit_each, within))

    def _statements(
        self, pairs: Collection[tuple[str, str]], within: Filter | None
    ) -> Iterator[tuple[str, str, str, StoredStatement]]:
        """Each statement between a pair of nodes: the node that it is seen from, the other one, and its document."""
        # Walking from the rarer node, and reading the shorter of two lists of statements, keeps a hub cheap.
        meetings = self._database.column(
            f"""UNWIND split($pairs, ',') AS pair WITH split(pair, ' ') AS ends
            {seek("a", "Node", "= $w + ends[0]")} WITH ends, a {seek("b", "Node", "= $w + ends[1]")}
            WITH CASE WHEN a.documents <= b.documents THEN ends ELSE reverse(ends) END AS ends
            {uses_of("u", "ends[0]")} AND {document_condition("u", within)}
            WITH u, $w + ends[1] + ':' + right(u._key, {DOCUMENT_ID_LENGTH}) AS owner
            {seek("v", "Use", "= owner", "_owner")}
            WITH CASE WHEN u.stated <= v.stated THEN [u, v] ELSE [v, u] END AS uses
            RETURN uses[0]._key + ' ' + uses[1]._key + ' ' + uses[1].node""",
            pairs=",".join(map(" ".join, pairs)),
            **filter_values(within),
        )
        partners: dict[str, dict[str, str]] = defaultdict(dict)
        for near, far, far_node in map(str.split, meetings):
            partners[near][far[PREFIX_LENGTH:-DOCUMENT_ID_LENGTH]] = far_node
        query = f"UNWIND $keys AS key {seek('u', 'Use', '= key')} RETURN key, u.node, u.document, u.statements"
        for use, node, path, stored in self._database.read(query, keys=list(partners)):
            for statement in statements_from(stored):
                if other := partners[use].get(statement.other):
                    yield node, other, path, statement

    def _first(
        self, found: Mapping[K, Collection[Quote]], limit: int | None, within: Filter | None
    ) -> dict[K, list[Quote]]:
        if narrows_passages(within):
            query = f"UNWIND $ids AS id {seek('p', 'Passage', '= $w + id')} AND {passage_condition(within)} RETURN id"
            ids = list({quote.passage for quotes in found.values() for quote in quotes})
            inside = set(self._database.column(query, ids=ids, **filter_values(within)))
            found = {key: [quote for quote in quotes if quote.passage in inside] for key, quotes in found.items()}
        first = {
            key: sorted(quotes, key=lambda q: (q.document, q.start, q.end))[:limit] for key, quotes in found.items()
        }
        return {key: quotes for key, quotes in first.items() if quotes}

    def _with_text(self, found: Mapping[K, list[Quote]]) -> dict[K, list[Quote]]:
        needed = {quote: _segments(quote) for quotes in found.values() for quote in quotes}
        query = f"UNWIND $ids AS id {seek('t', 'Text', '= $w + id')} RETURN id, t.content"
        content: dict[str, str] = dict(
            self._database.read(query, ids=list({id_ for ids in needed.values() for id_ in ids}))
        )

        def filled(quote: Quote) -> Quote:
            text, offset = "".join(content.get(id_, "") for id_ in needed[quote]), quote.start % SEGMENT_LENGTH
            return quote._replace(text=text[offset : offset + quote.end - quote.start])

        return {key: list(map(filled, quotes)) for key, quotes in found.items()}


def _segments(quote: Quote) -> list[str]:
    document = document_id(quote.document)
    indexes = range(quote.start // SEGMENT_LENGTH, (quote.end - 1) // SEGMENT_LENGTH + 1)
    return [segment_id(document, index) for index in indexes]
