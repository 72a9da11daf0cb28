"""The review grid as it may be shown to others."""

from explorer.gate.gate import Gate
from explorer.messages import Message
from explorer.model.grid import Cell, Column, Grid


def cleared_grid(gate: Gate, grid: Grid) -> Grid:
    """A quote that must stay here leaves a mark, since a blank would say that the document has no answer."""
    unread, unjudged = gate.unread()
    allowed = {*gate.chosen(), *unread}
    by_path_alone = not grid.within.needs_text
    shown = {each.path: path for each in grid.documents if (path := gate.shown(each.path))}
    shown = {real: path for real, path in shown.items() if by_path_alone or path in allowed}
    cards = {card.path: card for card in gate.documents(set(shown.values()))}
    columns = (
        Column(gate.prose(column.question), {path: _cell(gate, column.cells[real]) for real, path in shown.items()})
        for column in grid.columns
    )
    # A model's failure may name a folder of this machine. A message that is unchanged can still be translated.
    warnings = [each if gate.title(each) == each else gate.title(each) for each in grid.warnings]
    if count := gate.withheld_documents:
        warnings.append(Message("Excluded documents: {count:,}.", count=count))
    if unjudged:
        count = len(unjudged)
        warnings.append(
            Message("Files that could not be read, so the filter cannot judge them: {count:,}.", count=count)
        )
    if count := gate.undated_left_out:
        warnings.append(Message("Files with no date were left out: {count:,}.", count=count))
    documents = tuple(cards[path] for path in shown.values())
    return Grid(documents, tuple(columns), warnings=tuple(dict.fromkeys(warnings)))


def _cell(gate: Gate, cell: Cell) -> Cell:
    if not cell.quote:
        return cell
    for quote in gate.quotes([cell.quote]):
        return Cell(cell.state, quote, cell.value if cell.value in quote.text else "")
    return Cell("withheld")
