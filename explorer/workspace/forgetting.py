"""A forgotten source leaves the saved answers that quote it, too."""

from collections.abc import Collection
from dataclasses import replace

from explorer.query.evaluation.ledger import Ledger
from explorer.query.memory.archive import Archive, everyones_archives
from explorer.query.memory.erasing import without_documents
from explorer.store.protocol import RecordStore


def erase_from_answers(records: RecordStore, paths: Collection[str]) -> None:
    for archive in everyones_archives(records):
        _erase_from_chats(archive, paths)
    _erase_from_runs(Ledger(records), paths)


def _erase_from_chats(archive: Archive, paths: Collection[str]) -> None:
    for info in archive.chats():
        turns = archive.turns(info.name)
        after = [replace(turn, answer=without_documents(turn.answer, paths)) for turn in turns]
        if after != turns:
            # A follow-up's context holds names from the answer before it.
            archive.drop_derived(info.name)
            archive.save(
                info, [replace(turn, context="", good=turn.good and bool(turn.answer.citations)) for turn in after]
            )


def _erase_from_runs(ledger: Ledger, paths: Collection[str]) -> None:
    for run in ledger.runs():
        answered = ((each, each.answer and without_documents(each.answer, paths)) for each in ledger.outcomes(run))
        if changed := [replace(each, answer=new, judge_reasoning="") for each, new in answered if new != each.answer]:
            ledger.save(run, changed)
