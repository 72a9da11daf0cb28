"""Evaluation's work in a child process. No Qt here."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.model.answer import Strategy
from explorer.ui.shell.engine_process import Emit, sparingly

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.model.evaluation import Scorecard
    from explorer.workspace import Workspace


@dataclass(frozen=True)
class Plan:
    """The questions come from the `file`; else `generate` of them from the LLM; else from the answers marked good."""

    file: Path | None = None
    generate: int = 0
    llm: "Connection | None" = None
    strategies: tuple[Strategy, ...] = ()
    judge: "Connection | None" = None


def start(workspace: "Workspace", emit: Emit, plan: Plan) -> "Scorecard":
    """Emits progress, and the `Run` once it is saved."""
    evaluations, progress = workspace.evaluations, sparingly(emit)
    if plan.generate and plan.llm:
        questions = evaluations.generate(plan.generate, plan.llm, progress=progress)
    else:
        questions = evaluations.read_questions(plan.file) if plan.file else evaluations.good_answers()
    llm = plan.llm if plan.strategies else None
    run = evaluations.start(questions, llm=llm, strategies=plan.strategies, judge=plan.judge)
    emit(run)
    return evaluations.finish(run.id, llm=llm, judge=plan.judge, progress=progress)


def resume(workspace: "Workspace", emit: Emit, run_id: str) -> "Scorecard":
    return workspace.evaluations.finish(run_id, progress=sparingly(emit))


def send(workspace: "Workspace", emit: Emit, run_id: str) -> "Scorecard":
    workspace.evaluations.send(run_id, progress=sparingly(emit))
    return workspace.evaluations.scorecard(run_id)


def export(workspace: "Workspace", emit: Emit, run_id: str, out: Path) -> None:
    workspace.evaluations.export(run_id, out)
