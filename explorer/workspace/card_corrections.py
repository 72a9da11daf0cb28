"""The user's values for a document's card. They are written into the ledger, beside the values that were read."""

import re
from collections.abc import Mapping
from dataclasses import replace

from explorer.edits.journal import Journal
from explorer.errors import InputError
from explorer.ingest.readers.metadata import iso_date
from explorer.model.card import KINDS, Field
from explorer.model.evidence import DocumentEvidence, document_form
from explorer.store.protocol import Store


def checked(given: Mapping[Field, str | None]) -> dict[Field, str]:
    values = {field: " ".join(value.split()) for field, value in given.items() if value is not None}
    if not values:
        raise InputError("Give a title, a kind, a date or a number.")
    if values.get("title") == "":
        raise InputError("A title cannot be empty.")
    if (kind := values.get("kind")) and kind not in KINDS:
        raise InputError("“{kind}” is no kind of document. Choose from {kinds}.", kind=kind, kinds=list(KINDS))
    if (date := values.get("date")) and not _is_date(date):
        raise InputError("“{date}” is no date. Write 2021-05-04, 2021-05 or 2021.", date=date)
    return values


def _is_date(text: str) -> bool:
    return bool(re.fullmatch("[0-9]{4}(?:-[0-9]{2}){0,2}", text) and iso_date(f"{text}-01-01"))


def correct_cards(store: Store, journal: Journal) -> None:
    """For the documents that were read again, or whose corrections changed. The caller derives the graph after."""
    wanted: dict[str, dict[Field, str]] = {}
    for edit in () if journal.is_empty() else journal.in_blocks(store.derivation.pending_blocks()):
        for use in edit.nodes[0].bound if edit.kind == "card" else ():
            if use.form == document_form(use.document):
                wanted.setdefault(use.document, {}).update({} if edit.undone else edit.card)
    stored = store.evidence.load(wanted) if wanted else []
    corrected = [_corrected(each, wanted[each.document.path]) for each in stored]
    if changed := [now for was, now in zip(stored, corrected, strict=True) if now.document != was.document]:
        store.evidence.replace(changed)


def _corrected(evidence: DocumentEvidence, values: Mapping[Field, str]) -> DocumentEvidence:
    document = evidence.document.corrected(values)
    own = document_form(document.path)
    names = tuple(name._replace(name=document.label) if name.form == own else name for name in evidence.findings.names)
    return replace(evidence, document=document, findings=replace(evidence.findings, names=names))
