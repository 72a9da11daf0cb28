"""Documents' cards, without the values that were read from text that stays here."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import PurePosixPath

from explorer.gate.cuts import rest_of
from explorer.gate.redaction import merged
from explorer.gate.withholding import Withholding
from explorer.model.card import FIELDS, CardValue
from explorer.model.evidence import Document, Passage
from explorer.model.graph import Node, Quote
from explorer.store.protocol import Store
from explorer.text import fold


class Cards:
    """By real paths. Under a filter, `inside` picks the ids of the passages that it chooses."""

    def __init__(
        self, store: Store, withheld: Withholding, inside: Callable[[Collection[str]], Collection[str]] | None
    ) -> None:
        self._store, self._withheld, self._inside = store, withheld, inside
        self._cleared: dict[str, Document] = {}

    def __getitem__(self, path: str) -> Document:
        if path not in self._cleared:
            document = self._withheld.ledger[path]
            lost = self._lost_fields(document)
            document = replace(
                document,
                title=PurePosixPath(path).stem if "title" in lost else document.title,
                kind=None if "kind" in lost else document.kind,
                date=None if "date" in lost else document.date,
                number=None if "number" in lost else document.number,
            )
            self._cleared[path] = replace(document, title=self._withheld.title(document))
        return self._cleared[path]

    def chosen(self, path: str) -> list[Passage] | None:
        """None if the whole document is."""
        if not self._inside:
            return None
        passages = [passage for evidence in self._store.evidence.load([path]) for passage in evidence.passages]
        inside = self._inside([passage.id for passage in passages])
        return [passage for passage in passages if passage.id in inside] if len(inside) < len(passages) else None

    def named(self, node: Node, path: str) -> Node:
        """A document's node is named by its title and its date, unless the user has named it."""
        read, cleared = self._withheld.ledger[path], self[path]
        if read.label == cleared.label:
            return node
        name = cleared.label if node.name in (read.label, read.title) else node.name
        return node._replace(name=name, aliases=())

    def undated(self, quote: Quote) -> Quote:
        """What a contract or a message states holds since its date, which may be written somewhere else in it."""
        since = quote.qualifiers.since
        quote = quote._replace(date=self[quote.document].date) if quote.date else quote
        if not quote.statement or not since or since != self._withheld.ledger[quote.document].date:
            return quote
        qualifiers = quote.qualifiers._replace(since=self[quote.document].date)
        return quote._replace(statement=quote.statement._replace(qualifiers=qualifiers))

    def _lost_fields(self, document: Document) -> set[str]:
        read = [value for field in FIELDS if (value := document.value(field)) and value.basis in ("text", "header")]
        if not read or not (self._withheld or self._inside):
            return set()
        cuts, chosen = self._withheld.cuts(document.path), self.chosen(document.path)

        def is_withheld(value: CardValue) -> bool:
            if value.quote:
                return not cuts.allows(value.start, value.end) or not (chosen is None or _stands_in(value, chosen))
            # A message's header is also a line of its text.
            return value.field == "date" and any(value.value in line for line in cuts.withheld_lines)

        return {value.field for value in read if is_withheld(value)}


def _stands_in(value: CardValue, passages: Collection[Passage]) -> bool:
    """In their text, or in a heading above one of them."""
    is_inside = not rest_of((value.start, value.end), merged((passage.start, passage.end) for passage in passages))
    return is_inside or any(fold(value.quote) in fold(passage.heading) for passage in passages)
