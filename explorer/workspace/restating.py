"""Writes the user's own nodes, facts and verdicts into the documents' evidence, where every query meets them.

The journal is their only source. A document is first put back as it was read, and then gets all that is in force.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from explorer.edits.edit import Edit
from explorer.edits.journal import Journal
from explorer.edits.revisions import Places, Revision, pointer
from explorer.ingest.analyse import placed
from explorer.ingest.extract.later import as_read, with_extractor
from explorer.lang import language_of
from explorer.lang.found import Found, Span
from explorer.model.evidence import DocumentEvidence, Findings, block_of, document_form
from explorer.model.facts import Origin, Statement
from explorer.store.protocol import Store
from explorer.text import any_spacing

_Step = tuple[Edit, Revision, tuple[int, int]]


def restate(store: Store, journal: Journal) -> None:
    """For the documents that were read again, or whose entries changed. The caller derives the graph after."""
    pending = set() if journal.is_empty() else set(store.derivation.pending_blocks())
    edits = {edit.number: edit for edit in journal.in_blocks(pending) if edit.revisions}
    wanted: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, edit in edits.items():
        for index, revision in enumerate(edit.revisions):
            if (path := edit.path_of(revision)) and block_of(document_form(path)) in pending:
                wanted[path].append((number, index))
    changed = []
    for stored in store.evidence.load(wanted) if wanted else ():
        places, steps = Places(stored.text), list[_Step]()
        for number, index in wanted[stored.document.path]:
            edit, revisions = edits[number], list(edits[number].revisions)
            if span := places.find(revisions[index].place):
                steps += [] if edit.undone else [(edit, revisions[index], span)]
            revisions[index] = revisions[index].model_copy(update={"found": bool(span)})
            edits[number] = edit.model_copy(update={"revisions": tuple(revisions)})
        if (now := _revised(as_read(stored), steps)) != stored:
            changed.append(now)
    if changed:
        store.evidence.replace(changed)
    journal.put([edit for edit in edits.values() if edit != journal.get(edit.number)])


def _revised(evidence: DocumentEvidence, steps: Sequence[_Step]) -> DocumentEvidence:
    if not steps:
        return evidence
    findings = evidence.findings
    if named := [step for step in steps if step[1].action == "name"]:
        findings = with_extractor(evidence, _OwnNames(evidence.text, named), {})
    names, statements = {name.form: name for name in findings.names}, list(findings.statements)
    withdrawn: list[Statement] = []
    for edit, revision, span in steps:
        if revision.action == "state":
            subject, object = (pointer(edit.nodes[end].id, edit.number) for end in revision.ends)
            names |= {subject.form: subject, object.form: object}
            stated = Statement(subject.form, revision.type, object.form, *span, revision.negated, origin="user")
            statements.append(stated._replace(qualifiers=revision.qualifiers))
        elif revision.action != "name":
            for meant in _meant(statements, edit, revision, span):
                statements.remove(meant)
                withdrawn += [] if meant.origin == "user" or meant.confirmed else [meant]
                if revision.action == "confirm":
                    upheld = (*meant.upheld, edit.number) if edit.settled else meant.upheld
                    statements.append(meant._replace(confirmed=True, confidence=1.0, upheld=upheld))
    findings = placed(
        Findings(tuple(names.values()), findings.mentions, tuple(statements)), evidence.text, evidence.passages
    )
    return replace(evidence, findings=findings, withdrawn=tuple(withdrawn))


def _meant(statements: Sequence[Statement], edit: Edit, revision: Revision, span: tuple[int, int]) -> list[Statement]:
    """A later release may read other values in the same words. What was overruled stays so; they are not confirmed."""
    path = edit.path_of(revision)
    subjects, objects = (
        {form, *(use.form for use in edit.nodes[end].bound if use.document == path)}
        for end, form in zip(revision.ends, revision.forms, strict=True)
    )
    alike = [
        each
        for each in statements
        if (each.type, each.negated) == (revision.type, revision.negated)
        if each.start < span[1] and span[0] < each.end and each.subject in subjects and each.object in objects
    ]
    exact = [each for each in alike if each.qualifiers == revision.qualifiers]
    return exact if exact or revision.action == "confirm" else alike


class _OwnNames:
    """The extractor that gives the words which the user made nodes of, wherever else they are no part of a name."""

    origin: Origin = "user"

    def __init__(self, text: str, steps: Sequence[_Step]) -> None:
        self._text, self._steps = text, steps

    def find(self, earlier: Found) -> Found:
        found = Found()
        for edit, revision, span in self._steps:
            for start, end in self._repeats(*span):
                if (start, end) == span or not any(name.start <= start and end <= name.end for name in earlier.spans):
                    found.spans.append(Span(start, end, revision.type, edit.value))
        return found

    def _repeats(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        words = self._text[start:end]
        pattern = any_spacing(words)
        pattern = rf"(?<!\w){pattern}(?!\w)" if language_of(words).script.spaced else pattern
        yield from sorted({(start, end), *(match.span() for match in re.finditer(pattern, self._text))})
