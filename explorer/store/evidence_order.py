"""How every store orders the sentences behind a relation, and picks facts by date."""

from collections.abc import Iterable, Sequence

from explorer.model.graph import Quote, Relation, StatedFact
from explorer.model.history import held_within, latest_first
from explorer.model.search import Filter
from explorer.store.protocol import GraphStore


def ordered_evidence(quotes: Iterable[Quote]) -> list[Quote]:
    """`quotes` come in the order of their statements. Of those that say the same in one place, the surest stays."""
    distinct: dict[tuple[object, ...], Quote] = {}
    for quote in sorted(quotes, key=lambda q: (q.document, q.start, q.end, -q.confidence)):
        distinct.setdefault((quote.document, quote.start, quote.end, quote.qualifiers), quote)
    return latest_first(list(distinct.values()))


def facts_of(
    graph: GraphStore, relations: Sequence[Relation], since: str | None, until: str | None, within: Filter | None
) -> list[StatedFact]:
    evidence = graph.evidence([relation.key for relation in relations], within=within)
    return [
        StatedFact(relation, quote)
        for relation in sorted(relations, key=lambda relation: relation.key)
        for quote in held_within(evidence.get(relation.key, ()), since, until)
    ]
