"""Keeps corrections, an LLM's findings and saved views with their evidence while documents change and move.

Before a document changes, what was made for it is set aside with a sketch of its text. Afterwards its heirs are found
among the documents that were written meanwhile, and the work is placed in them. Both halves are stored, so the run
after a stopped one finishes them.
"""

from collections.abc import Collection, Sequence

from pydantic import BaseModel

from explorer.batches import batches
from explorer.edits.anchors import Use
from explorer.edits.journal import Journal
from explorer.edits.spots import Spots, loosened, placed
from explorer.ingest.learning import mark_unread
from explorer.ingest.refine import PaidFindings, with_refinements
from explorer.ingest.refine_carry import RefinedPassage
from explorer.ingest.sources.moves import Heirs, Sketch, find_heirs
from explorer.ingest.sources.stamps import Stamp
from explorer.model.evidence import Document, DocumentEvidence, block_of
from explorer.profile import Profile
from explorer.store.protocol import Record, Store
from explorer.text import stable_id
from explorer.workspace.restating import restate
from explorer.workspace.view_nodes import ViewedNodes

_DEPARTED, _TOUCHED = "departed-document", "touched-path"
_DOCUMENTS_AT_ONCE = 100


class _Departed(BaseModel):
    """A document as it was. Once it is `long_gone`, it is kept only for corrections, and holds no text."""

    sketch: Sketch
    refined: list[RefinedPassage] = []
    viewed: dict[str, Use] = {}
    long_gone: bool = False


class Succession:
    """The caller holds the writer's lock, and derives the graph after."""

    def __init__(self, store: Store, profile: Profile) -> None:
        self._store, self._profile = store, profile
        self._journal, self._findings, self._views = Journal(store), PaidFindings(store), ViewedNodes(store)
        self._has_work = self._findings.exist or bool(self._views.ids) or not self._journal.is_empty()

    def before_change(self, paths: Collection[str]) -> None:
        """Call it before the documents at these paths are written or removed."""
        mark_unread(self._store.records, paths)
        for batch in batches(sorted(paths) if self._has_work else [], _DOCUMENTS_AT_ONCE):
            stored = {_label(evidence): evidence for evidence in self._store.evidence.load(batch)}
            unfinished = self._store.records.get_many(_DEPARTED, stored)
            spots = {label: Spots(evidence) for label, evidence in stored.items()}
            records = [Record(_TOUCHED, path, True) for path in batch]
            for label, evidence in stored.items():
                earlier = unfinished.get(label, {})
                departed = _Departed(
                    sketch=_sketch(evidence.document, evidence.text),
                    refined=self._findings.set_aside(evidence) or earlier.get("refined", []),
                    viewed=self._views.set_aside(spots[label]) | earlier.get("viewed", {}),
                )
                records.append(_record(label, departed))
            self._store.records.put(records)
            for label, evidence in stored.items():
                self._loosen(evidence, spots[label], label)

    def settle(self, *, finished: bool) -> None:
        """Until the reading is `finished`, a document with no successor may still get one."""
        records = self._store.records
        if not (touched := {record.key for record in records.find(_TOUCHED)}):
            return
        departed = {record.key: _Departed.model_validate(record.value) for record in records.find(_DEPARTED)}
        if any(each.refined or each.viewed for each in departed.values()) or self._journal.loose_in(departed):
            ledger = self._store.evidence.documents()
            new = {d.path: _sketch(d, self._store.evidence.text(d.path)) for d in ledger if d.path in touched}
            old = {label: each.sketch for label, each in departed.items()}
            rewritten = {each.sketch.path: label for label, each in departed.items() if finished and not each.long_gone}
            for label, heirs in find_heirs(old, new, rewritten).items():
                if finished or not heirs.parts:
                    unchanged = heirs.successor in new and old[label].content == new[heirs.successor].content
                    # Views are rewritten, which must happen only once.
                    work = departed[label] if finished else departed[label].model_copy(update={"viewed": {}})
                    self._bequeath(label, work, heirs, unchanged=unchanged)
        if finished:
            awaited = {label for label in departed if self._journal.loose_in([label])}
            just_gone = {label: departed[label].sketch for label in awaited if not departed[label].long_gone}
            records.put([_record(label, _Departed(sketch=was, long_gone=True)) for label, was in just_gone.items()])
            records.delete(_DEPARTED, departed.keys() - awaited)
            records.delete(_TOUCHED, touched)

    def _loosen(self, evidence: DocumentEvidence, spots: Spots, label: str) -> None:
        journal = self._journal
        edits = journal.in_blocks({block_of(name.form) for name in evidence.findings.names})
        edits = list({edit.number: edit for edit in edits + journal.loose_in([spots.path])}.values())
        journal.put([now for edit in edits if (now := loosened(edit, spots, label)) != edit])

    def _bequeath(self, label: str, departed: _Departed, heirs: Heirs, *, unchanged: bool) -> None:
        edits = self._journal.loose_in([label])
        if not (edits or departed.refined or departed.viewed):
            return
        documents = self._store.evidence.load([heirs.successor, *heirs.parts])
        # Findings come first, since a correction may be for a name that only the LLM found.
        if departed.refined:
            self._findings.carry(departed.refined, documents, unchanged=unchanged)
            refined = with_refinements(self._store, documents, self._profile)
            if changed := [now for was, now in zip(documents, refined, strict=True) if now != was]:
                self._store.evidence.replace(changed)
            documents = list(refined)
        successor, parts = _spots(documents, heirs)
        # So do the user's own nodes, for the same reason.
        if own := [edit for edit in edits if edit.kind == "node"]:
            self._journal.apply(*(placed(edit, label, successor, parts) for edit in own))
            restate(self._store, self._journal)
            successor, parts = _spots(self._store.evidence.load([heirs.successor, *heirs.parts]), heirs)
            edits = [edit for edit in edits if edit.kind != "node"]
        self._journal.apply(*(placed(edit, label, successor, parts) for edit in edits))
        self._views.carry(departed.viewed, successor, parts)


def _spots(documents: Sequence[DocumentEvidence], heirs: Heirs) -> tuple[Spots | None, list[Spots]]:
    spots = {evidence.document.path: Spots(evidence) for evidence in documents}
    return spots.pop(heirs.successor, None), list(spots.values())


def _record(label: str, departed: _Departed) -> Record:
    return Record(_DEPARTED, label, departed.model_dump(mode="json"))


def _label(evidence: DocumentEvidence) -> str:
    """No path starts with a slash."""
    return "/" + stable_id(evidence.document.path, evidence.text)


def _sketch(document: Document, text: str) -> Sketch:
    return Sketch.of(document.path, Stamp.parse(document.stamp).content, text)
