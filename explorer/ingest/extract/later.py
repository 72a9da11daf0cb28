"""Adds a slow extractor's findings to a document that is already stored, in place of its earlier ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from explorer.ingest.extract.merger import MENTION_STRENGTH, Merger
from explorer.ingest.extract.protocol import Extractor
from explorer.ingest.resolve.keys import form_key, form_of, scoped
from explorer.lang.found import CONCEPT, Found, Span
from explorer.lang.sentences import sentence_around
from explorer.lang.tokens import name_key
from explorer.model.evidence import DocumentEvidence, Findings, Mention, Name
from explorer.model.facts import Origin, Statement
from explorer.model.schema import Schema


def with_extractor(evidence: DocumentEvidence, extractor: Extractor, schema: Schema) -> Findings:
    """Offsets count in the stored text. An empty span is a name that the extractor could not place."""
    draft = _Draft(evidence, extractor.origin, schema)
    found = extractor.find(Found(draft.spans()))
    places: dict[Span, list[Span]] = defaultdict(list)
    for span in found.spans:
        places[_thing(span)].append(span)
    forms = {thing: draft.form(spans, found.descriptions.get(thing.name, "")) for thing, spans in places.items()}
    for fact in found.facts:
        subject, object = (draft.form_at(end) or forms.get(_thing(end)) for end in (fact.subject, fact.object))
        if subject and object:
            draft.merger.add_fact(fact._replace(origin=extractor.origin), subject, object)
    return draft.findings()


def without(evidence: DocumentEvidence, origin: Origin, schema: Schema) -> Findings:
    """The findings as they were before the extractor of that origin ran."""
    return _Draft(evidence, origin, schema).findings()


def as_read(evidence: DocumentEvidence) -> DocumentEvidence:
    """Without the user's own nodes, facts and verdicts. The journal writes them in again before the next derivation."""
    findings = evidence.findings
    if not (evidence.withdrawn or any(name.origin == "user" for name in findings.names)):
        return evidence
    statements = (*(statement for statement in findings.statements if not statement.confirmed), *evidence.withdrawn)
    evidence = replace(evidence, findings=replace(findings, statements=statements), withdrawn=())
    return replace(evidence, findings=without(evidence, "user", {}))


def _thing(span: Span) -> Span:
    return span._replace(start=0, end=0)


class _Draft:
    """A document's findings without those of one origin, to which that origin's new ones are then added."""

    def __init__(self, evidence: DocumentEvidence, origin: Origin, schema: Schema) -> None:
        self._evidence, self._origin = evidence, origin
        earlier = evidence.findings
        statements = [statement for statement in earlier.statements if statement.origin != origin]
        # The structure mentions every name that the rules found, which tells those that were only typed later.
        by_others = {statement.object for statement in statements}
        self._names = {
            name.form: self._as_before(name)
            for name in earlier.names
            if name.origin != origin or name.form in by_others
        }
        self.merger = Merger(schema, self._names, statements)
        self._mentions = [mention for mention in earlier.mentions if mention.form in self._names]
        self._new_spans: dict[str, set[tuple[int, int]]] = {}
        entities = [name for name in self._names.values() if name.role == "entity"]
        self._form_at = {(m.start, m.end): m.form for m in self._mentions if self._names[m.form].role == "entity"}
        self._form_spelt = {name_key(spelling): name.form for name in entities for spelling in name.spellings}
        self._form_spelt |= {name_key(name.name): name.form for name in entities}

    def _as_before(self, name: Name) -> Name:
        if self._origin == "llm":
            name = name._replace(description="")
        return (
            name._replace(type=name.read_as, read_as=CONCEPT, origin="rules") if name.origin == self._origin else name
        )

    def spans(self) -> list[Span]:
        names = self._names
        return sorted(Span(*place, names[form].type, names[form].name) for place, form in self._form_at.items())

    def form_at(self, span: Span) -> str | None:
        return self._form_at.get((span.start, span.end))

    def form(self, spans: Sequence[Span], description: str) -> str:
        """The form that the rules gave this name, or a new one made their way; empty if it has no place."""
        thing, places = spans[0], [(span.start, span.end) for span in spans if span.start < span.end]
        key = scoped(form_key(thing.name, thing.type), thing.type, self._evidence.document.path)
        known = next(filter(None, map(self.form_at, spans)), None)
        form = known or self._form_spelt.get(name_key(thing.name)) or form_of(key)
        if form not in self._names:
            if not places:
                return ""
            self._names[form] = Name(form, key, thing.name, thing.type, origin=self._origin)
            self._new_spans[form] = set()
        name = self._names[form]
        # The fact model is told the rules' types, so another one is its correction. An LLM only fills the gaps.
        may_retype = name.type == CONCEPT or (self._origin, name.origin) == ("learned", "rules")
        if may_retype and thing.type not in (name.type, CONCEPT):
            name = name._replace(type=thing.type, read_as=name.type, origin=self._origin)
        self._names[form] = name._replace(description=name.description or description)
        self._new_spans.get(form, set()).update(places)
        return form

    def findings(self) -> Findings:
        text, names, mentions = self._evidence.text, self._names, self._mentions
        document = next((name.form for name in names.values() if name.role == "document" and name.mentions), None)
        for form, found in self._new_spans.items():
            spans = sorted(found)
            spellings = tuple(dict.fromkeys(" ".join(text[start:end].split()) for start, end in spans))
            names[form] = names[form]._replace(mentions=len(spans), spellings=spellings)
            mentions += [Mention(form, *span) for span in spans]
            if document:
                line = text.rfind("\n", 0, spans[0][0]) + 1, (text + "\n").find("\n", spans[0][1])
                start, end = sentence_around(text, *spans[0], *line)
                self.merger.add(
                    Statement(document, "mentions", form, start, end, False, MENTION_STRENGTH, self._origin)
                )
        return Findings(tuple(names.values()), tuple(mentions), tuple(self.merger.statements))
