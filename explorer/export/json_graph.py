"""The graph with all of its evidence, for scripts. Each record has a line of its own."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from explorer.export.content import Content
from explorer.model.as_of import is_undated
from explorer.model.evidence import document_form
from explorer.model.facts import Qualifiers
from explorer.model.graph import PARTY_TO, Node, Quote, Relation

_FORMAT = 1
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def json_graph(content: Content) -> Iterator[str]:
    parties = _parties(content)
    documents = (
        {
            "path": document.path,
            "title": document.title,
            "state": document.state,
            "reason": document.reason,
            "kind": document.kind,
            "date": document.date,
            "date_from": date.basis if document.date and (date := document.value("date")) else None,
            "number": document.number,
            "parties": parties.get(document_form(document.path), []),
            **({"url": document.url, "fetched": document.fetched} if document.fetched else {}),
            "text": text,
        }
        for document, text in content.documents
    )
    yield f'{{"format": {_FORMAT}'
    yield ', "withheld": true' if content.is_redacted else ""
    yield f', "as_of": {_encode(content.as_of)}' if content.as_of else ""
    yield from _array("documents", documents)
    yield from _array("nodes", (_node(node, content) for node in content.nodes))
    yield from _array("relations", (_relation(relation, content) for relation in content.relations))
    yield "}\n"


def _parties(content: Content) -> dict[str, list[str]]:
    """Node ids, by the id of their document."""
    parties: dict[str, list[str]] = {}
    for relation in content.relations:
        if relation.type == PARTY_TO:
            parties.setdefault(relation.target, []).append(relation.source)
    return parties


def _array(name: str, records: Iterable[dict[str, Any]]) -> Iterator[str]:
    yield f',\n"{name}": ['
    for index, record in enumerate(records):
        yield (",\n" if index else "\n") + _encode(record)
    yield "\n]"


def _node(node: Node, content: Content) -> dict[str, Any]:
    mentions = [
        {"document": quote.document, "text": quote.text, "start": quote.start, "end": quote.end}
        for quote in content.mentions.get(node.id, ())
    ]
    return {
        "id": node.id,
        "name": node.name,
        "type": node.type,
        "aliases": node.aliases,
        "importance": node.importance,
        "identifiers": [identifier._asdict() for identifier in node.identifiers],
        "mentions": mentions,
    }


def _relation(relation: Relation, content: Content) -> dict[str, Any]:
    mark = {"undated": is_undated(relation)} if content.as_of else {}
    return relation_json(relation, content.evidence.get(relation.key, ())) | mark


def relation_json(relation: Relation, quotes: Iterable[Quote]) -> dict[str, Any]:
    return {
        "source": relation.source,
        "target": relation.target,
        "type": relation.type,
        "weight": relation.weight,
        "negated": relation.negated,
        "support": relation.support,
        "origin": relation.origin,
        **_qualifiers(relation.qualifiers),
        "history": list(map(_qualifiers, relation.history)),
        "evidence": list(map(_evidence, quotes)),
    }


def _evidence(quote: Quote) -> dict[str, Any]:
    return {
        "document": quote.document,
        "page": quote.page,
        "quote": quote.text,
        "start": quote.start,
        "end": quote.end,
        "origin": quote.origin,
        "confidence": quote.confidence,
        "confirmed": quote.confirmed,
        **_qualifiers(quote.qualifiers),
    }


def _qualifiers(value: Qualifiers) -> dict[str, Any]:
    return value.stated | {"ended": value.ended}
