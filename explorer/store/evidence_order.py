"""How every store orders the sentences behind a relation."""

from collections.abc import Iterable

from explorer.model.graph import Quote
from explorer.model.history import latest_first


def ordered_evidence(quotes: Iterable[Quote]) -> list[Quote]:
    """`quotes` come in the order of their statements. Of those that say the same in one place, the surest stays."""
    distinct: dict[tuple[object, ...], Quote] = {}
    for quote in sorted(quotes, key=lambda q: (q.document, q.start, q.end, -q.confidence)):
        distinct.setdefault((quote.document, quote.start, quote.end, quote.qualifiers), quote)
    return latest_first(list(distinct.values()))
