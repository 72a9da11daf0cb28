"""An LLM's findings, cached by passage and added to the documents' evidence.

The cache is the truth: a document's LLM evidence is always rebuilt from it, whole. So a file that is read again
gets it back for nothing, and a second model's findings replace the first's.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from explorer.ingest.analyse import placed
from explorer.ingest.extract.later import with_extractor
from explorer.ingest.refine_reply import Refinement, instructions
from explorer.lang.found import Fact, Found, Span
from explorer.model.evidence import DocumentEvidence, Passage
from explorer.model.facts import Origin
from explorer.model.schema import Schema
from explorer.profile import Profile
from explorer.store.protocol import Record, Store
from explorer.text import stable_id

_CACHE, _IN_FORCE = "refinement", "refinement_in_force"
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
    findings = with_extractor(evidence, _Cached(evidence.passages, found), schema)
    if findings == evidence.findings:
        return evidence
    return replace(evidence, findings=placed(findings, evidence.text, evidence.passages))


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
                found.facts.append(Fact(named[link.source], link.type, named[link.target], start, end, link.negated))
        return found
