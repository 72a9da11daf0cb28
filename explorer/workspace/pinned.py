"""What was pinned, as it is stored and as it stands against today's documents."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from pathlib import PurePosixPath

from explorer.edits.findings import Listed, listed
from explorer.edits.journal import all_edits
from explorer.model.facts import Statement
from explorer.model.findings import Drawing, Finding, Pin, Standing
from explorer.model.graph import Quote, is_hidden
from explorer.model.paper import placed
from explorer.store.codec import decode, encode
from explorer.store.protocol import DocumentText, Record, Store
from explorer.text import any_spacing, stable_id
from explorer.workspace.view_nodes import PIN_KIND

_ALL = 2**31 - 1
_TOLD = ("fact", "path", "dossier", "timeline", "conflict")
"""The kinds that put the graph's facts in words."""


@dataclass(frozen=True, slots=True)
class _Stored:
    """`digests` has the text of each quoted document as it was, by path, and `hidden` what those did not show.

    `readings` are the facts that the graph then had from its quotes.
    """

    pin: Pin
    digests: Mapping[str, str] = field(default_factory=dict)
    hidden: tuple[Quote, ...] = ()
    erased: bool = False
    readings: frozenset[str] = frozenset()


def entries(store: Store) -> dict[int, Listed]:
    return listed((edit.number, edit.finding) for edit in all_edits(store) if edit.finding and not edit.undone)


def put_pin(store: Store, number: int, pin: Pin) -> None:
    """It also drops what was stored for entries that can no longer be redone."""
    sources, pin = _Sources(store), pin.requoted(placed)
    quotes = dict.fromkeys(pin.quotes())
    digests = {quote.document: sources.digests[quote.document] for quote in quotes if quote.document in sources.digests}
    concealing = {each.path: each for each in store.evidence.documents() if each.hidden} if quotes else {}
    hidden = (quote for quote in quotes if is_hidden(quote, concealing))
    in_journal = {str(edit.number) for edit in all_edits(store) if edit.finding and edit.finding.action == "add"}
    store.records.delete(PIN_KIND, {record.key for record in store.records.find(PIN_KIND)} - in_journal)
    stored = _Stored(pin, digests, tuple(hidden))
    readings = _Readings(store, [now := sources.finding(number, Listed(), stored)]).of(now)
    store.records.put([Record(PIN_KIND, str(number), encode(replace(stored, readings=frozenset(readings))))])


def twin_of(store: Store, pin: Pin) -> Finding | None:
    """The finding that holds just this, or else an outdated one of its kind and title with mostly the same sources."""
    wanted, quotes = pin.requoted(placed), set(pin.quotes())
    alike = {
        n: s.pin for n, s in _load(store, entries(store)).items() if (s.pin.kind, s.pin.title) == (pin.kind, pin.title)
    }
    findings = read_findings(store, alike)

    def is_earlier(old: Finding) -> bool:
        return old.outdated and 2 * sum(any(map(own.overlaps, quotes)) for own in old.standings) > len(old.standings)

    same = (each for each in findings if wanted in (alike[each.number], each.pin.requoted(placed)))
    return next(chain(same, filter(is_earlier, findings)), None)


def read_findings(store: Store, only: Collection[int] | None = None) -> list[Finding]:
    order = entries(store)
    if not (pins := _load(store, order if only is None else only)):
        return []
    sources = _Sources(store)
    findings = [sources.finding(number, entry, pins[number]) for number, entry in order.items() if number in pins]
    readings = _Readings(store, findings)
    return [replace(each, outdated=readings.differ(each, pins[each.number].readings)) for each in findings]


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


class _Readings:
    """The facts that the graph has from these findings' quotes."""

    def __init__(self, store: Store, findings: Sequence[Finding]) -> None:
        passages = {quote.passage for finding in findings if finding.pin.kind in _TOLD for quote in finding.standings}
        keys = [each.key for each in store.search.stated_in(passages, _ALL) if each.is_fact] if passages else []
        self._proofs: defaultdict[str, list[Quote]] = defaultdict(list)
        for proof in chain.from_iterable(store.graph.evidence(keys).values()):
            self._proofs[proof.document].append(proof)

    def of(self, finding: Finding) -> dict[str, bool]:
        """By a hash of each, whether it is the user's own."""

        def digest(proof: Quote, said: Statement) -> str:
            verdicts = said.upheld if finding.pin.kind == "conflict" else ()
            fact = said.subject, said.type, said.object, said.negated, said.qualifiers.stated
            return stable_id(proof.text.split(), fact, verdicts)

        return {
            digest(proof, said): said.origin == "user"
            for quote in (finding.standings if finding.pin.kind in _TOLD else ())
            for proof in self._proofs[quote.document]
            if (said := proof.statement) and proof.overlaps(quote)
        }

    def differ(self, finding: Finding, then: frozenset[str]) -> bool:
        """More that was read since is no fault. A finding that has lost a source says so already."""
        now = self.of(finding)
        is_corrected = not then <= now.keys() or any(is_own for key, is_own in now.items() if key not in then)
        return is_corrected and not (finding.lost or finding.erased)


def _place_in(text: DocumentText, quote: Quote) -> Quote | None:
    """The same words, however they are now broken into lines, nearest to where they were."""
    if not quote.text.strip():
        return quote._replace(document=text.path)
    if text.text[quote.start : quote.end] == quote.text:
        return text.quote(quote.start, quote.end)
    found = re.finditer(any_spacing(quote.text), text.text)
    nearest = min(found, key=lambda match: abs(match.start() - quote.start), default=None)
    return nearest and text.quote(*nearest.span())
