"""An LLM's findings, cached by passage and added to the documents' evidence.

The cache is the truth: a document's LLM evidence is always rebuilt from it, whole. So a file that is read again
gets it back for nothing, and a second model's findings replace the first's. Where its passages change, the findings
are carried to the new ones.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from explorer.ingest.analyse import placed
from explorer.ingest.extract.later import as_read, with_extractor
from explorer.ingest.refine_carry import IN_FORCE, Carrier, RefinedPassage
from explorer.ingest.refine_reply import Refinement, instructions
from explorer.lang.found import Fact, Found, Span
from explorer.model.evidence import DocumentEvidence, Passage
from explorer.model.facts import Origin
from explorer.model.schema import Schema
from explorer.profile import Profile
from explorer.store.protocol import Record, RecordStore, Store
from explorer.text import stable_id

_CACHE, _IN_FORCE = "refinement", "refinement_in_force"
_LOST = "refinement_lost"
_EVER_REFINED = ("setting", "refined")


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


class PaidFindings:
    """The cache's part in a change of documents."""

    def __init__(self, store: Store) -> None:
        self._records = store.records
        self.exist = bool(store.records.get(*_EVER_REFINED))

    def set_aside(self, evidence: DocumentEvidence) -> list[RefinedPassage]:
        """All that is cached for a document's passages, with their text."""
        if not self.exist:
            return []
        forget_lost(self._records, [evidence.document.path])
        in_force = self._records.get_many(_IN_FORCE, [passage.digest for passage in evidence.passages])
        refined = []
        for passage in evidence.passages:
            versions = self._cached[passage.digest]
            replies = {version: reply for version, reply in versions.items() if version != IN_FORCE}
            if (chosen := in_force.get(passage.digest, "").partition(":")[2]) in versions:
                replies[IN_FORCE] = versions[chosen]
            if replies:
                refined.append(RefinedPassage(text=passage.text, replies=replies))
        return refined

    def carry(self, old: Sequence[RefinedPassage], heirs: Sequence[DocumentEvidence], *, unchanged: bool) -> None:
        """Cache for the heirs' passages what still holds. What a passage has of its own stays."""
        passages = {passage.digest: passage for evidence in heirs for passage in evidence.passages}
        carrier = Carrier(old, list(passages.values()), unchanged=unchanged)
        carried = {
            f"{digest}:{version}": Record(_CACHE, f"{digest}:{version}", reply.model_dump(mode="json"), digest)
            for digest, passage in passages.items()
            for version, reply in carrier.replies_for(passage).items()
        }
        in_force = self._records.get_many(_IN_FORCE, passages)
        needless = {*self._records.get_many(_CACHE, carried), *(f"{digest}:{IN_FORCE}" for digest in in_force)}
        records = [record for key, record in carried.items() if key not in needless]
        keys = {digest: f"{digest}:{IN_FORCE}" for digest in passages if digest not in in_force}
        records += [Record(_IN_FORCE, digest, key, digest) for digest, key in keys.items() if key in carried]
        if lost := carrier.count_lost():
            records.append(Record(_LOST, heirs[0].document.path, lost))
        self._records.put(records)

    @cached_property
    def _cached(self) -> defaultdict[str, dict[str, Any]]:
        """By digest and version."""
        cached: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for record in self._records.find(_CACHE):
            cached[record.digest][record.key.partition(":")[2]] = record.value
        return cached


def lost_findings(records: RecordStore) -> dict[str, int]:
    """By document, how many relations lost their sentences when it last changed."""
    return {record.key: record.value for record in records.find(_LOST)}


def forget_lost(records: RecordStore, paths: Collection[str]) -> None:
    records.delete(_LOST, paths)


def with_refinements(store: Store, batch: Sequence[DocumentEvidence], profile: Profile) -> Sequence[DocumentEvidence]:
    """The same documents, with the LLM evidence that is in force for their passages. No model is called."""
    if not store.records.get(*_EVER_REFINED):
        return batch
    keys = store.records.get_many(_IN_FORCE, {passage.digest for evidence in batch for passage in evidence.passages})
    cached = store.records.get_many(_CACHE, set(keys.values()))
    found = {digest: Refinement.model_validate(cached[key]) for digest, key in keys.items() if key in cached}
    return [_refined(evidence, found, profile.relation_types) for evidence in batch]


def discard_refinements(store: Store) -> None:
    """Take all findings out of force. They stay cached."""
    store.records.delete(_IN_FORCE, [record.key for record in store.records.find(_IN_FORCE)])


def _refined(evidence: DocumentEvidence, found: Mapping[str, Refinement], schema: Schema) -> DocumentEvidence:
    read = as_read(evidence)
    findings = with_extractor(read, _Cached(evidence.passages, found), schema)
    if findings == read.findings:
        return evidence
    return replace(read, findings=placed(findings, evidence.text, evidence.passages))


class _Cached:
    """The extractor that gives what an LLM once said of each passage."""

    origin: Origin = "llm"

    def __init__(self, passages: Sequence[Passage], by_digest: Mapping[str, Refinement]) -> None:
        self._replies = [
            (passage.start, by_digest[passage.digest]) for passage in passages if passage.digest in by_digest
        ]

    def find(self, earlier: Found) -> Found:
        found = Found()
        for offset, reply in self._replies:
            named = {}
            for entity in reply.entities:
                spans = [Span(*place, entity.type, entity.name).shifted(offset) for place in entity.spans or [(0, 0)]]
                named[entity.name] = spans[0]
                found.spans += spans
                if entity.description:
                    found.descriptions.setdefault(entity.name, entity.description)
            for link in reply.relations:
                start, end = (offset + place for place in link.quote)
                source, target = named[link.source], named[link.target]
                found.facts.append(Fact(source, link.type, target, start, end, link.negated, link.qualifiers))
        return found
