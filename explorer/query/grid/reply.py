"""A column as a tool's reply."""

from explorer.model.grid import Column
from explorer.query.library import Fact, Material

_STATES = {
    "answer": "answer",
    "doubtful": "doubtful: the nearest words, which may not answer",
    "blank": "no answer found",
    "unread": "not read in full, so it may have an answer",
    "foreign": "in another language, so ask in that one",
    "withheld": "withheld",
}


def column_material(column: Column, notes: list[str]) -> Material:
    lines = [(f"{path}: {_STATES[cell.state]}", cell.quote) for path, cell in column.cells.items()]
    chains = tuple((Fact(line, (quote,)),) for line, quote in lines if quote)
    return Material(chains=chains, notes=(*notes, *(line for line, quote in lines if not quote)))
