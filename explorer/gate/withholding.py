"""Which documents, and which spans of the others, a clearance keeps here."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from explorer.gate.about import is_about, spans_about
from explorer.gate.clearance import Clearance, excluded_paths
from explorer.gate.cuts import OMISSION, UNCUT, Cuts
from explorer.gate.redaction import Redactor, Span
from explorer.lang.tokens import tokens
from explorer.model.evidence import HEADING_JOINT, Document, DocumentEvidence, Passage, document_form
from explorer.model.graph import PARTY_TO, Node, Quote
from explorer.store.protocol import Store

_AGENTS = ("person", "organization")


class Withholding:
    """`ledger` holds the documents that may leave at all, and `documents` the paths of those that may not.

    A hidden person or firm goes with all that is about it. Any other hidden name is only blotted.
    """

    def __init__(self, store: Store, clearance: Clearance) -> None:
        self._store, self._clearance = store, clearance
        everything = {document.path: document for document in store.evidence.documents()}
        hidden = list(store.graph.nodes(clearance.hidden).values())
        mentions = store.graph.mentions([node.id for node in hidden])
        agents = [node for node in hidden if node.role == "entity" and node.type in _AGENTS]
        people = [(node.name, *node.aliases) for node in agents if node.type == "person"]
        self._agents, self._has_people = Redactor(_spellings(agents, mentions), people), bool(people)

        self.documents = excluded_paths(clearance.excluded, everything)
        uses = (use for node in hidden if node.role == "document" for use in store.derivation.uses(node.id))
        self.documents |= {use.document for use in uses if use.name.mentions}
        ties = store.graph.relations([node.id for node in agents])
        own = {tie.target for tie in ties if tie.type == PARTY_TO}
        self.documents |= {path for path in (everything if own else ()) if document_form(path) in own}
        for path, document in everything.items() if self._agents or self.documents else ():
            if document.container in self.documents or is_about(document, self._agents):
                self.documents.add(path)
        self.ledger = {path: document for path, document in everything.items() if path not in self.documents}

        self.redact = Redactor([*_spellings(hidden, mentions), *_file_names(self.documents, self.ledger)], people)
        self._linked_as = Redactor(PurePosixPath(path).stem for path in self.documents)
        self._sections = {node.name for node in hidden if node.role == "section"}
        self._gaps: defaultdict[str, list[Span]] = defaultdict(list)
        facts = [tie.key for tie in ties if tie.is_fact]
        parts = [mentions.get(node.id, []) for node in hidden if node.role in ("section", "item")]
        for quote in (quote for quotes in (*store.graph.evidence(facts).values(), *parts) for quote in quotes):
            self._gaps[quote.document].append((quote.start, quote.end))
        for passage in clearance.unticked:
            self._gaps[passage.document].append((passage.start, passage.end))
        for document in () if clearance.hidden_text else self.ledger.values():
            if document.hidden:
                self._gaps[document.path] += document.hidden
        self._cuts: dict[str, Cuts] = {}

    def __bool__(self) -> bool:
        return bool(self._gaps or self.blots)

    @property
    def blots(self) -> bool:
        return bool(self.redact or self.documents)

    def cuts(self, path: str) -> Cuts:
        if path not in self._cuts:
            if self.blots:
                self._cuts[path] = next(map(self._cut, self._store.evidence.load([path])), UNCUT)
            else:
                self._cuts[path] = (
                    Cuts.of(self._store.evidence.text(path), self._gaps[path]) if path in self._gaps else UNCUT
                )
        return self._cuts[path]

    def allows(self, quote: Quote) -> bool:
        return quote.document in self.ledger and self.cuts(quote.document).allows(quote.start, quote.end)

    def is_hidden_text(self, passage: Passage) -> bool:
        document = None if self._clearance.hidden_text else self.ledger.get(passage.document)
        return document is not None and document.hides(passage.start, passage.end)

    def passage(self, passage: Passage) -> Passage | None:
        if passage.document not in self.ledger:
            return None
        cuts = self.cuts(passage.document)
        headings = (part for part in passage.heading.split(HEADING_JOINT) if not cuts.withholds_line(part))
        cleared = cuts.passage(passage)
        # The context quotes other places in the document, and does not say which.
        context = "" if cuts.gaps else self.redact(passage.context)
        return cleared and replace(cleared, heading=self.redact(HEADING_JOINT.join(headings)), context=context)

    def title(self, document: Document) -> str:
        is_withheld = document.path in self._gaps and self.cuts(document.path).withholds_line(document.title)
        return self.redact(PurePosixPath(document.path).stem if is_withheld else document.title)

    def prose(self, text: str) -> str:
        about = spans_about(DocumentEvidence(Document("", "", "indexed"), text), self._agents, people=self._has_people)
        for start, end in reversed(Cuts.of(text, about).gaps):
            text = text[:start] + OMISSION + text[end:]
        return self.redact(text)

    def _cut(self, evidence: DocumentEvidence) -> Cuts:
        text, gaps = evidence.text, self._gaps.get(evidence.document.path, [])
        under_sections = [
            (passage.start, passage.end)
            for passage in (evidence.passages if gaps and self._sections else ())
            if not self._sections.isdisjoint(passage.heading.split(HEADING_JOINT))
        ]
        # A link names its file with no folder and no ending. Elsewhere the same words are only words.
        links = {(link.start, link.end) for link in evidence.findings.statements if link.type == "links_to"}
        linked = [(start + a, start + b) for start, end in links for a, b in self._linked_as.find(text[start:end])]
        about = spans_about(evidence, self._agents, people=self._has_people)
        return Cuts.of(text, [*gaps, *under_sections, *about], [*self.redact.find(text), *linked])


def _spellings(nodes: Sequence[Node], mentions: dict[str, list[Quote]]) -> Iterator[str]:
    for node in nodes:
        yield from (node.name, *node.aliases, *(own.value for own in node.identifiers))
        # A mention may also be a role, such as "the Company", which in other documents means somebody else.
        own_words = set(tokens(" ".join((node.name, *node.aliases)))) if node.role == "entity" else set()
        yield from (quote.text for quote in mentions.get(node.id, ()) if not own_words.isdisjoint(tokens(quote.text)))


def _file_names(withheld: Collection[str], kept: Collection[str]) -> Iterator[str]:
    """As other documents may cite them. A name that a kept file has too is told by its folder."""
    kept_names = {PurePosixPath(path).name for path in kept} if withheld else set()
    for path in map(PurePosixPath, withheld):
        if path.name not in kept_names:
            yield from (str(path), path.name) if path.suffix else ()
        elif path.parent.name:
            yield str(path)
