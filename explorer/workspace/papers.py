"""The way out for a report or a dossier."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.export.paper import check_ending, write_paper
from explorer.export.paper.typesetting import words_in
from explorer.gate import Clearance, Gate
from explorer.model.paper import Paper, remark
from explorer.store.protocol import Store
from explorer.workspace.targets import refuse_source


@dataclass(frozen=True, slots=True)
class PaperReport:
    """`sources` counts the numbered quotes. `left_out` holds sentences to show to the user."""

    file: Path
    sources: int
    left_out: tuple[str, ...] = ()


def publish_paper(store: Store, out: Path, clearance: Clearance, compose: Callable[[Gate], Paper]) -> PaperReport:
    """`compose` takes all that it says from the gate."""
    out = out.expanduser()
    check_ending(out)
    refuse_source(store, out)

    def gather() -> tuple[Paper, Gate]:
        gate = Gate(store, clearance)
        return compose(gate), gate

    paper, gate = store.snapshot(gather)
    if gate.withheld_documents or clearance.hidden or clearance.within:
        paper = replace(paper, blocks=[*paper.blocks, remark(words_in(paper.language)["withheld"])])
    write_paper(paper, out)
    return PaperReport(out, len(paper.sources()), tuple(gate.notes()))
