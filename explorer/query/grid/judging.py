"""Which sentence each cell gets, and whether it is an answer.

True answers to one question are worded alike from one document to the next, while the nearest sentences of documents
that have none are about all sorts of things. So a sentence counts for more the more it is like the other cells.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from explorer.model.grid import Cell
from explorer.query.grid.offers import Offer
from explorer.query.retrieve.intent import is_function_word

# Log-odds that the quote is the answer.
_CONSTANT, _SAID, _TITLED, _LIKENESS = -1.6, 2.8, 1.3, 16.0
_DOUBTFUL, _SURE = -0.5, 0.8
# Likeness is only a witness: the sentence itself must say this much of the question.
_SAID_FOR_DOUBTFUL, _SAID_FOR_SURE = 0.05, 0.3
_USUAL_LIKENESS, _WEIGHT_OF_USUAL, _MOST_LIKENESS = 0.07, 1.0, 0.16
# These are relative to what is typical of the column.
_LIKENESS_IN_CHOICE, _MOST_RELATIVE, _ODD_ONE_OUT = 1.5, 1.3, 0.5
# A sentence that opens with the question's words may be worded as it likes.
_OWN_TITLE = 0.9
_MOST_PEERS = 200


def judged(offers: Sequence[Sequence[Offer]]) -> list[Cell]:
    """A cell for each document's offers."""
    peers = _Peers([own for own in offers if own])
    return [_cell(own, peers) if own else Cell("blank") for own in offers]


def _cell(offers: Sequence[Offer], peers: "_Peers") -> Cell:
    def worth(pair: tuple[Offer, float]) -> float:
        return pair[0].score + _LIKENESS_IN_CHOICE * min(pair[1] / peers.typical, _MOST_RELATIVE)

    offer, likeness = max(((each, peers.likeness(each, offers[0])) for each in offers), key=worth)
    odds = _CONSTANT + _SAID * offer.said + _TITLED * offer.titled + _LIKENESS * min(likeness, _MOST_LIKENESS)
    if odds < _DOUBTFUL or offer.said < _SAID_FOR_DOUBTFUL:
        return Cell("blank")
    is_sure = odds >= _SURE and offer.said >= _SAID_FOR_SURE and not offer.lacks_value
    return Cell(
        "answer" if is_sure and (offer.titled > _OWN_TITLE or likeness >= _ODD_ONE_OUT * peers.typical) else "doubtful",
        offer.quote,
    )


class _Peers:
    """The best sentences of a column, each weighed by how much it says. Copies of one sentence count once."""

    def __init__(self, offers: Sequence[Sequence[Offer]]) -> None:
        distinct = {own[0].key: own for own in offers}.values()
        strongest = sorted(distinct, key=lambda own: -own[0].said)[:_MOST_PEERS]
        # Against the near misses too, the words of any contract are common and those of this clause are rare.
        pool = [_terms(offer) for own in strongest for offer in own]
        holders = Counter(term for terms in pool for term in terms)
        self._rarity = {term: math.log((len(pool) + 1) / (n + 0.5)) for term, n in holders.items() if n > 1}
        self._firsts = {own[0].key: (own[0].said ** 2, self._vector(own[0])) for own in strongest}
        self._weight, self._sum = sum(weight for weight, _ in self._firsts.values()), dict[str, float]()
        for weight, vector in self._firsts.values():
            for term, value in vector.items():
                self._sum[term] = self._sum.get(term, 0) + weight * value
        weighed = sum(own[0].said ** 2 * self.likeness(own[0], own[0]) for own in strongest)
        self.typical = (weighed + _WEIGHT_OF_USUAL * _USUAL_LIKENESS) / (self._weight + _WEIGHT_OF_USUAL)

    def likeness(self, offer: Offer, first: Offer) -> float:
        """The mean cosine to all but its own document's `first`. With few peers it stays near the usual one."""
        weight, own = self._firsts.get(first.key, (0, {}))
        shared = sum(
            value * (self._sum.get(term, 0) - weight * own.get(term, 0)) for term, value in self._vector(offer).items()
        )
        return (shared + _WEIGHT_OF_USUAL * _USUAL_LIKENESS) / (self._weight - weight + _WEIGHT_OF_USUAL)

    def _vector(self, offer: Offer) -> dict[str, float]:
        values = {term: self._rarity[term] for term in sorted(_terms(offer)) if term in self._rarity}
        length = math.hypot(*values.values())
        return {term: value / length for term, value in values.items()}


def _terms(offer: Offer) -> set[str]:
    tokens = offer.key.split()
    return {*(token for token in tokens if not is_function_word(token)), *map(" ".join, pairwise(tokens))}
