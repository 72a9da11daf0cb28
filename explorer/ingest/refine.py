"""An LLM's findings, cached by passage and added to the documents' evidence.

The cache is the truth: a document's LLM evidence is always rebuilt from it, whole. So a file that is read again
gets it back for nothing, and a second model's findings replace the first's.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from explorer.ingest.analyse import placed
from explorer.ingest.refine_reply import Entity, Refinement, instructions
from explorer.ingest.resolve.keys import form_key, form_of, scoped
from explorer.model.evidence import DocumentEvidence, Findings, Mention, Name, Passage
from explorer.model.facts import Statement
from explorer.model.graph import RELATED
from explorer.profile import Profile
from explorer.store.protocol import Record, Store
from explorer.text import name_key as stems
from explorer.text import sentence_around, stable_id

_CACHE, _IN_FORCE = "refinement", "refinement_in_force"
_EVER_REFINED = ("setting", "refined")
_UNTYPED = "concept"
_STRENGTHS = {RELATED: 0.3, "mentions": 0.25}


class RefinementCache:
    """The findings of one model under one prompt, by passage digest. They go when the passage goes."""

    def __init__(self, store: Store, model: str, profile: Profile) -> None:
        self._records = store.records
        self._version = stable_id(model, instructions(profile))

    def known(self, digests: Collection[str]) -> set[str]:
        cached = self._records.get_many(_CACHE, [self._key(digest) for digest in digests])
        return {digest for digest in digests if self._key(digest) in cached}

    def add(self, digest: str, refinement: Refinement) -> None:
        cached = Record(_CACHE, self._key(digest), refinement.model_dump(mode="json"), digest)
        self._records.put([cached, *self._choices([digest])])

    def choose(self, digests: Collection[str]) -> None:
        """Put these cached findings in force, in place of another model's."""
        if digests:
            self._records.put(self._choices(digests))

    def _choices(self, digests: Collection[str]) -> list[Record]:
        return [Record(*_EVER_REFINED, True), *(Record(_IN_FORCE, d, self._key(d), d) for d in digests)]

    def _key(self, digest: str) -> str:
        return f"{digest}:{self._version}"


def with_refinements(store: Store, batch: Sequence[DocumentEvidence]) -> Sequence[DocumentEvidence]:
    """The same documents, with the LLM evidence that is in force for their passages. No model is called."""
    if not store.records.get(*_EVER_REFINED):
        return batch
    keys = store.records.get_many(_IN_FORCE, {passage.digest for evidence in batch for passage in evidence.passages})
    cached = store.records.get_many(_CACHE, set(keys.values()))
    found = {digest: Refinement.model_validate(cached[key]) for digest, key in keys.items() if key in cached}
    return [_refined(evidence, found) for evidence in batch]


def discard_refinements(store: Store) -> None:
    """Take all findings out of force. They stay cached."""
    store.records.delete(_IN_FORCE, [record.key for record in store.records.find(_IN_FORCE)])


def _refined(evidence: DocumentEvidence, found: Mapping[str, Refinement]) -> DocumentEvidence:
    draft = _Draft(evidence)
    for passage in evidence.passages:
        if passage.digest in found:
            draft.add(passage, found[passage.digest])
    findings = draft.findings()
    if findings == evidence.findings:
        return evidence
    return replace(evidence, findings=placed(findings, evidence.text, evidence.passages))


def _unrefined(name: Name) -> Name:
    name = name._replace(description="")
    return name._replace(type=_UNTYPED, origin="rules") if name.origin == "llm" else name


class _Draft:
    """A document's findings without those of any LLM, to which an LLM's are then added."""

    def __init__(self, evidence: DocumentEvidence) -> None:
        self._evidence = evidence
        earlier = evidence.findings
        self._statements = [statement for statement in earlier.statements if statement.origin != "llm"]
        # The structure mentions every name that the rules found, which tells those that an LLM has only typed.
        by_rules = {statement.object for statement in self._statements}
        self._names = {
            name.form: _unrefined(name) for name in earlier.names if name.origin != "llm" or name.form in by_rules
        }
        self._mentions = [mention for mention in earlier.mentions if mention.form in self._names]
        self._new_spans: dict[str, set[tuple[int, int]]] = {}
        entities = [name for name in self._names.values() if name.role == "entity"]
        self._form_at = {(m.start, m.end): m.form for m in self._mentions if self._names[m.form].role == "entity"}
        self._form_spelt = {stems(spelling): name.form for name in entities for spelling in name.spellings}
        self._form_spelt |= {stems(name.name): name.form for name in entities}
        self._said: dict[tuple[str, str, str, bool], list[Statement]] = {}
        for statement in self._statements:
            self._said.setdefault((*statement[:3], statement.negated), []).append(statement)

    def add(self, passage: Passage, refinement: Refinement) -> None:
        forms = {entity.name: self._form(entity, passage) for entity in refinement.entities}
        for link in refinement.relations:
            source, target = forms[link.source], forms[link.target]
            if source and target and source != target:
                source, target = sorted((source, target)) if link.type == RELATED else (source, target)
                start, end = (passage.start + offset for offset in link.quote)
                self._state(source, link.type, target, start, end, link.negated)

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
                self._state(document, "mentions", form, *sentence_around(text, *spans[0], *line))
        return Findings(tuple(names.values()), tuple(mentions), tuple(self._statements))

    def _form(self, entity: Entity, passage: Passage) -> str:
        """The form that the rules gave this name, or a new one made their way; empty if it has no place."""
        spans = [(passage.start + start, passage.start + end) for start, end in entity.spans]
        key = scoped(form_key(entity.name, entity.type), entity.type, passage.document)
        known = next((self._form_at[span] for span in spans if span in self._form_at), None)
        form = known or self._form_spelt.get(stems(entity.name)) or form_of(key)
        if form not in self._names:
            if not spans:
                return ""
            self._names[form] = Name(form, key, entity.name, entity.type, origin="llm")
            self._new_spans[form] = set()
        name = self._names[form]
        if name.type == _UNTYPED != entity.type:
            name = name._replace(type=entity.type, origin="llm")
        self._names[form] = name._replace(description=name.description or entity.description)
        self._new_spans.get(form, set()).update(spans)
        return form

    def _state(self, subject: str, type: str, object: str, start: int, end: int, negated: bool = False) -> None:
        """A sentence that the rules, or an overlapping passage, have already read this way is not new evidence."""
        alike = self._said.setdefault((subject, type, object, negated), [])
        if not any(other.start < end and start < other.end for other in alike):
            alike.append(Statement(subject, type, object, start, end, negated, _STRENGTHS.get(type, 1.0), "llm"))
            self._statements.append(alike[-1])
