"""Runs the fact model over the stored documents that it has not read."""

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from explorer.batches import batches
from explorer.ingest.analyse import placed
from explorer.ingest.extract.later import as_read, with_extractor, without
from explorer.ingest.refine import with_refinements
from explorer.model.evidence import DocumentEvidence, Findings
from explorer.profile import Profile
from explorer.store.protocol import Record, RecordStore, Store

if TYPE_CHECKING:
    from explorer.llm.facts.model import FactModel

MODEL_VERSION = 5
"""Raise it when the weights or the cues change: the next ingest then has the model read every document again."""

_READ = "learned"
_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 40, 100_000


class Result(NamedTuple):
    """For the document as it was at that `stamp`. A `change` has its findings then, and what they should be."""

    path: str
    stamp: str
    change: tuple[Findings, Findings] | None


def unread(store: Store) -> list[str]:
    paths = [document.path for document in store.evidence.documents() if document.state in ("indexed", "partial")]
    versions = store.records.get_many(_READ, paths)
    return [path for path in paths if versions.get(path) != MODEL_VERSION]


def already_read(records: RecordStore) -> list[str]:
    return [record.key for record in records.find(_READ)]


def mark_read(records: RecordStore, paths: Collection[str]) -> None:
    records.put([Record(_READ, path, MODEL_VERSION) for path in paths])


def mark_unread(records: RecordStore, paths: Collection[str]) -> None:
    records.delete(_READ, paths)


def learn(
    store: Store, paths: Sequence[str], model: "FactModel", profile: Profile, alive: Callable[[], None]
) -> Generator[Result, None, None]:
    """Writes nothing. A document's result depends on what the rules found in it, and on nothing else."""
    from threadpoolctl import threadpool_limits

    from explorer.ingest.extract.learned import Learned
    from explorer.llm.fast_encoder import cores

    pool = ThreadPoolExecutor(cores(), thread_name_prefix="facts")
    # numpy would start threads for each small product, and they would spin while the next sentence waits.
    limits = threadpool_limits(1, "blas")
    try:
        for batch in batches(_loaded(store, paths), _CHARACTERS_AT_ONCE, lambda evidence: len(evidence.text)):
            alive()
            bare = [_by_rules(evidence, profile) for evidence in batch]
            extractors = [Learned(evidence, model, pool, alive) for evidence in bare]
            for was, now, extractor in zip(batch, bare, extractors, strict=True):
                if extractor.finds_anything():
                    now = _with(now, with_extractor(now, extractor, profile.relation_types))
                yield _result(store, was, now, profile)
    finally:
        pool.shutdown(cancel_futures=True)
        limits.restore_original_limits()


def unlearn(store: Store, paths: Sequence[str], profile: Profile) -> Generator[Result, None, None]:
    return (_result(store, was, _by_rules(was, profile), profile) for was in _loaded(store, paths))


def _loaded(store: Store, paths: Sequence[str]) -> Iterator[DocumentEvidence]:
    return (evidence for batch in batches(paths, _DOCUMENTS_AT_ONCE) for evidence in store.evidence.load(batch))


def _by_rules(evidence: DocumentEvidence, profile: Profile) -> DocumentEvidence:
    """A graph that another program built has no prose, and its LLM's findings could not be put back."""
    evidence = as_read(evidence)
    for origin in ("llm", "learned") if evidence.prose else ():
        names, statements = evidence.findings.names, evidence.findings.statements
        if origin in {name.origin for name in names} | {statement.origin for statement in statements}:
            evidence = _with(evidence, without(evidence, origin, profile.relation_types))
    return evidence


def _with(evidence: DocumentEvidence, findings: Findings) -> DocumentEvidence:
    if findings == evidence.findings:
        return evidence
    return replace(evidence, findings=placed(findings, evidence.text, evidence.passages))


def _result(store: Store, was: DocumentEvidence, now: DocumentEvidence, profile: Profile) -> Result:
    """An LLM's findings go on top, as they do when it is asked after the model."""
    if now is not was:
        [now] = with_refinements(store, [now], profile)
    change = None if now.findings == was.findings else (was.findings, now.findings)
    return Result(was.document.path, was.document.stamp, change)
