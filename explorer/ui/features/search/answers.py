"""What stands above the hits: the sentences that answer, or that the document has none."""

from explorer.ui.features.search.jobs import Found, Placed
from explorer.ui.locale import tr
from explorer.ui.shell.cards import document_title, hidden_text_mark, place_of, quote_card
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Part, Text, column, section

_MOST_NAMED = 3


def answer_parts(shell: Shell, found: Found) -> list[Part]:
    if found.silent:
        names = ", ".join(f"“{document_title(document)}”" for document in found.silent[:_MOST_NAMED])
        names += "…" * (len(found.silent) > _MOST_NAMED)
        text = tr("No answer to this was found in {documents}. These passages come closest.", documents=names)
        return [Text(text, "muted")]
    if not found.answers:
        return []
    columns = {hit.passage.id: hit.columns for hit in found.result.hits}
    cards = [_card(shell, answer, columns[answer.excerpt.quote.passage]) for answer in found.answers]
    return [section(tr("Answer")), *cards, section(tr("Passages"))]


def _card(shell: Shell, answer: Placed, columns: str) -> Card:
    """A table row is shown under its column headers. The date tells an amendment from the rule that it changes."""
    quote = answer.excerpt.quote
    place = " · ".join(filter(None, (place_of(quote), answer.document.date)))
    below = Text(place, "source", lines=1)
    lines = [Text(words, "small", lines=2) for words in (answer.clause, columns) if words]
    lines += [hidden_text_mark()] if answer.document.hides(quote.start, quote.end) else []
    above = column(*lines, spacing=0) if lines else 0
    return quote_card(shell, answer.excerpt, above=above, below=below, lines=8, placed=True)
