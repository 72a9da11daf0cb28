"""The mentions of nodes, and the sentences behind relations."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, TypeVar

from explorer.model.graph import Quote, RelationKey
from explorer.model.parsed import page_at
from explorer.model.schema import either_way
from explorer.model.search import Filter
from explorer.store.evidence_order import ordered_evidence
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
from explorer.store.neo4j.statements import read_groups
from explorer.store.neo4j.uses import mentions_from

K = TypeVar("K")


class _Use(NamedTuple):
    node: str
    path: str
    date: str
    stated_in: str


class Neo4jQuotes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def mentions(
        self, node_ids: Collection[str], limit_each: int | None = None, within: Filter | None = None
    ) -> dict[str, list[Quote]]:
        uses = f"{uses_of('u', 'id')} AND u._mentions <> '{{}}' AND {document_condition('u', within)}"
        if limit_each is not None and not narrows_passages(within):
            # One document may name the node in several forms, so the limit is on documents.
            uses = f"""CALL (id) {{ {uses} WITH u.document AS path, collect(u) AS uses ORDER BY path LIMIT $limit
                UNWIND uses AS u RETURN u }}"""
        rows = self._database.read(
            f"UNWIND $ids AS id {uses} RETURN id, u.document, u._mentions",
            ids=list(dict.fromkeys(node_ids)),
            limit=limit_each,
            **filter_values(within),
        )
        found: dict[str, list[Quote]] = defaultdict(list)
        for node, path, stored in rows:
            found[node] += [Quote(path, m.page, m.start, m.end, m.text, m.passage) for m in mentions_from(stored)]
        return {
            node: sorted(quotes, key=lambda q: (q.document, q.start, q.end))[:limit_each]
            for node, quotes in self._inside(found, within).items()
        }

    def evidence(
        self, keys: Collection[RelationKey], limit_each: int | None = None, within: Filter | None = None
    ) -> dict[RelationKey, list[Quote]]:
        wanted = set(keys)
        found: dict[RelationKey, list[Quote]] = defaultdict(list)
        pairs = {(min(key.source, key.target), max(key.source, key.target)) for key in keys}
        for key, quote in self._statements(pairs, within):
            for meant in either_way(key):
                if meant in wanted:
                    found[meant].append(quote)
        inside = self._inside(found, within)
        return self._with_text({key: ordered_evidence(inside[key])[:limit_each] for key in keys if key in inside})

    def _statements(
        self, pairs: Collection[tuple[str, str]], within: Filter | None
    ) -> Iterator[tuple[RelationKey, Quote]]:
        """Every statement between a pair of nodes, and some others. The quotes lack their text and page."""
        # Walking from the rarer node, and reading only the passages that speak of both, keeps a hub cheap.
        [meetings] = self._database.column(
            f"""UNWIND split($pairs, ',') AS pair WITH split(pair, ' ') AS ends
            {seek("a", "Node", "= $w + ends[0]")} WITH ends, a {seek("b", "Node", "= $w + ends[1]")}
            WITH CASE WHEN a.documents <= b.documents THEN ends ELSE reverse(ends) END AS ends
            {uses_of("u", "ends[0]")} AND {document_condition("u", within)}
            WITH u, $w + ends[1] + ':' + right(u._key, {DOCUMENT_ID_LENGTH}) AS owner
            {seek("v", "Use", "= owner", "_owner")}
            RETURN collect(substring(u._key, {PREFIX_LENGTH}) + ' ' + substring(v._key, {PREFIX_LENGTH}))""",
            pairs=",".join(map(" ".join, pairs)),
            **filter_values(within),
        )
        partners = [meeting.split() for meeting in meetings]
        rows = self._database.table(
            f"UNWIND split($keys, ' ') AS key {seek('u', 'Use', '= $w + key')}",
            "key, u.node, u.document, coalesce(u.date, ''), u._stated_in",
            keys=" ".join({use for pair in partners for use in pair}),
        )
        uses = {key: _Use(*row) for key, *row in rows}
        stated_in = defaultdict(set, {key: set(use.stated_in.split()) for key, use in uses.items()})
        groups = {a[-DOCUMENT_ID_LENGTH:] + group for a, b in partners for group in stated_in[a] & stated_in[b]}
        for document, statements in read_groups(self._database, groups):
            for s in statements:
                if (subject := uses.get(s.subject + document)) and (object_ := uses.get(s.object + document)):
                    quote = Quote(subject.path, None, s.start, s.end, "", s.passage, s, subject.date or None)
                    yield RelationKey(subject.node, s.type, object_.node, s.negated), quote

    def _inside(self, found: Mapping[K, list[Quote]], within: Filter | None) -> dict[K, list[Quote]]:
        if narrows_passages(within):
            query = f"UNWIND $ids AS id {seek('p', 'Passage', '= $w + id')} AND {passage_condition(within)} RETURN id"
            ids = list({quote.passage for quotes in found.values() for quote in quotes})
            inside = set(self._database.column(query, ids=ids, **filter_values(within)))
            found = {key: [quote for quote in quotes if quote.passage in inside] for key, quotes in found.items()}
        return {key: quotes for key, quotes in found.items() if quotes}

    def _with_text(self, found: Mapping[K, list[Quote]]) -> dict[K, list[Quote]]:
        quotes = [quote for some in found.values() for quote in some]
        [(segments, pages)] = self._database.read(
            f"""RETURN COLLECT {{ UNWIND $ids AS id {seek("t", "Text", "= $w + id")} RETURN [id, t.content] }},
            COLLECT {{ UNWIND $files AS id {seek("d", "Document", "= $w + id")} RETURN [d.path, d.page_starts] }}""",
            ids=list({id_ for quote in quotes for id_ in _segments(quote)}),
            files=list(map(document_id, {quote.document for quote in quotes})),
        )
        content, page_starts = dict(segments), dict(pages)

        def filled(quote: Quote) -> Quote:
            text, offset = "".join(content.get(id_) or "" for id_ in _segments(quote)), quote.start % SEGMENT_LENGTH
            page = page_at(page_starts.get(quote.document) or (), quote.start)
            return quote._replace(page=page, text=text[offset : offset + quote.end - quote.start])

        return {key: list(map(filled, some)) for key, some in found.items()}


def _segments(quote: Quote) -> list[str]:
    document = document_id(quote.document)
    indexes = range(quote.start // SEGMENT_LENGTH, (quote.end - 1) // SEGMENT_LENGTH + 1)
    return [segment_id(document, index) for index in indexes]
