"""Which sentence each cell gets, and whether it is an answer."""

from collections.abc import Sequence

from explorer.model.grid import Cell
from explorer.query.grid.offers import Offer

_DOUBTFUL, _SURE = 0.35, 0.6


def judged(offers: Sequence[Sequence[Offer]]) -> list[Cell]:
    """A cell for each document's offers."""
    return [_cell(own[0]) if own else Cell("blank") for own in offers]


def _cell(offer: Offer) -> Cell:
    if offer.covered < _DOUBTFUL:
        return Cell("blank")
    return Cell("answer" if offer.covered >= _SURE else "doubtful", offer.quote)
