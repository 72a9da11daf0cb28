"""What was pinned, as it is stored and as it stands against today's documents."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePosixPath

from explorer.edits.findings import Listed, listed
from explorer.edits.journal import all_edits
from explorer.model.findings import Drawing, Finding, Pin, Standing
from explorer.model.graph import Quote
from explorer.model.paper import placed
from explorer.store.codec import decode, encode
from explorer.store.protocol import DocumentText, Record, Store
from explorer.workspace.quoting import quote_at
from explorer.workspace.view_nodes import PIN_KIND


@dataclass(frozen=True, slots=True)
class _Stored:
    """`digests` has the text of each quoted document as it was, by path, and `hidden` what those did not show."""

    pin: Pin
    digests: Mapping[str, str] = field(default_factory=dict)
    hidden: tuple[Quote, ...] = ()
    erased: bool = False


def entries(store: Store) -> dict[int, Listed]:
    return listed((edit.number, edit.finding) for edit in all_edits(store) if edit.finding and not edit.undone)


def put_pin(store: Store, number: int, pin: Pin) -> None:
    """It also drops what was stored for entries that can no longer be redone."""
    sources, pin = _Sources(store), pin.requoted(placed)
    quotes = dict.fromkeys(pin.quotes())
    digests = {quote.document: sources.digests[quote.document] for quote in quotes if quote.document in sources.digests}
    concealing = {each.path: each for each in store.evidence.documents() if each.hidden} if quotes else {}
    hidden = (q for q in quotes if q.document in concealing and concealing[q.document].hides(q.start, q.end))
    in_journal = {str(edit.number) for edit in all_edits(store) if edit.finding and edit.finding.action == "add"}
    store.records.delete(PIN_KIND, {record.key for record in store.records.find(PIN_KIND)} - in_journal)
    store.records.put([Record(PIN_KIND, str(number), encode(_Stored(pin, digests, tuple(hidden))))])


def number_of(store: Store, pin: Pin) -> int | None:
    """Of the finding that holds just this."""
    wanted = pin.requoted(placed)
    return next((number for number, stored in _load(store, entries(store)).items() if stored.pin == wanted), None)


def read_findings(store: Store) -> list[Finding]:
    order = entries(store)
    pins, sources = _load(store, order), _Sources(store) if order else None
    return [sources.finding(number, order[number], pins[number]) for number in order if sources and number in pins]


def erase_from_findings(store: Store, is_forgotten: Callable[[str], bool]) -> None:
    """Call it while the documents are still there. Removed and undone findings lose their quotes too."""
    sources = _Sources(store)

    def erased(stored: _Stored) -> _Stored:
        def may_stay(quote: Quote) -> bool:
            return not is_forgotten(sources.find(quote, stored.digests.get(quote.document, ""))[0].document)

        if (rest := stored.pin.only(may_stay)) == stored.pin:
            return stored
        quotes = set(rest.quotes())
        digests = {q.document: stored.digests[q.document] for q in quotes if q.document in stored.digests}
        return _Stored(rest, digests, tuple(quote for quote in stored.hidden if quote in quotes), erased=True)

    records = store.records.find(PIN_KIND)
    store.records.put([record._replace(value=encode(erased(decode(_Stored, record.value)))) for record in records])


def _load(store: Store, numbers: Collection[int]) -> dict[int, _Stored]:
    stored = store.records.get_many(PIN_KIND, list(map(str, numbers)))
    return {int(key): decode(_Stored, value) for key, value in stored.items()}


class _Sources:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.digests = {entry.path: entry.digest for entry in store.evidence.text_entries()}
        self._text = cache(lambda path: store.evidence.texts([path])[0])
        self._candidates = cache(self._may_have_become)

    def finding(self, number: int, entry: Listed, stored: _Stored) -> Finding:
        now = {quote: self.find(quote, stored.digests.get(quote.document, "")) for quote in set(stored.pin.quotes())}
        pin = stored.pin.requoted(lambda quote: now[quote][0])
        return Finding(
            number,
            pin if entry.title is None else replace(pin, title=entry.title),
            entry.note,
            dict(now.values()),
            frozenset(now[quote][0] for quote in stored.hidden),
            self._undrawn(pin.drawing) if pin.drawing else 0,
            stored.erased,
        )

    def find(self, quote: Quote, digest: str) -> tuple[Quote, Standing]:
        for path in self._candidates(quote.document, digest):
            is_same = self.digests[path] == digest
            if (is_same or quote.text or path == quote.document) and (found := _place_in(self._text(path), quote)):
                return found, "same" if is_same else "edited"
        return quote, "changed" if quote.document in self.digests else "gone"

    def _may_have_become(self, path: str, digest: str) -> Sequence[str]:
        """A moved file is known by its text, or else by its name."""
        if path in self.digests:
            return [path]
        name = PurePosixPath(path).name
        namesakes = [other for other in self.digests if other == name or other.endswith(f"/{name}")]
        same_text = [other for other, own in self.digests.items() if own == digest]
        return sorted(same_text, key=lambda other: other not in namesakes) or namesakes * (len(namesakes) == 1)

    def _undrawn(self, drawing: Drawing) -> int:
        nodes = self._store.graph.nodes(drawing.nodes)
        lines = {relation.key for relation in self._store.graph.relations_among(list(nodes))}
        return len(drawing.nodes) - len(nodes) + len(set(drawing.relations) - lines)


def _place_in(text: DocumentText, quote: Quote) -> Quote | None:
    """The same words, however they are now broken into lines, nearest to where they were."""
    if not quote.text.strip():
        return quote._replace(document=text.path)
    if text.text[quote.start : quote.end] == quote.text:
        return quote_at(text, quote.start, quote.end)
    found = re.finditer(r"\s+".join(map(re.escape, quote.text.split())), text.text)
    nearest = min(found, key=lambda match: abs(match.start() - quote.start), default=None)
    return nearest and quote_at(text, *nearest.span())
