"""The sentences that one document offers for a cell."""

from typing import NamedTuple

import numpy as np

from explorer.model.graph import Quote
from explorer.query.retrieve.answering import Answering
from explorer.query.retrieve.hybrid import Ranking
from explorer.store.search_protocol import SearchIndex

HITS_READ = 5
_MOST_OFFERS = 8


class Offer(NamedTuple):
    quote: Quote
    score: float
    covered: float


def offers_in(index: SearchIndex, ranking: Ranking) -> list[Offer]:
    if not ranking.hits:
        return []
    a = Answering(index, ranking)
    rows = [row for row in np.argsort(-a.scores, kind="stable").tolist() if a.eligible[row]][:_MOST_OFFERS]
    return [
        Offer(a.candidates[r].quote, float(a.scores[r]), float(a.signals["covered_under_heading"][r])) for r in rows
    ]
