"""`refine`: an LLM's entities, relations and summaries, added to the graph."""

from collections.abc import Collection
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from explorer.cli import options
from explorer.cli.flag_groups import with_groups
from explorer.cli.llm_options import LlmFlags
from explorer.cli.options import JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import SOME_FAILED, note, progress_display, require_yes, say, say_json
from explorer.errors import ModelError
from explorer.text import typed

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.workspace.refining import Refiner, RefineReport

_MOST_FAILURES_LISTED = 20


def register(app: typer.Typer) -> None:
    app.command()(refine)


@with_groups
def refine(
    workspace: WorkspaceOption,
    *,
    llm_flags: LlmFlags,
    paths: Annotated[
        list[str] | None, typer.Option("--in", parser=typed, metavar="GLOB", help="Documents with such a path.")
    ] = None,
    entity: Annotated[
        list[str] | None, typer.Option(parser=typed, metavar="NODE", help="Passages that name this entity.")
    ] = None,
    themes: Annotated[
        bool, typer.Option("--themes", help="Also summarise the themes that lie within the choice.")
    ] = False,
    hidden_text: options.HiddenTextOption = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the estimate and send nothing.")] = False,
    yes: options.YesOption = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take out everything that an LLM added.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Have an LLM add entities, relations and descriptions: to everything, or to the chosen passages."""
    if undo and (paths or entity or dry_run):
        raise typer.BadParameter("It acts on the whole workspace, and has no dry run.", param_hint="--undo")
    with open_workspace(workspace) as opened:
        refiner = opened.refiner
        if undo:
            refiner.undo()
            say_json({"undone": True}) if as_json else say("Everything that an LLM added is out of the graph.")
            return
        llm = llm_flags.chosen()
        if dry_run:
            estimate = refiner.estimate(
                llm, documents=paths or (), entities=entity or (), themes=themes, hidden_text=hidden_text
            )
            say_json(asdict(estimate)) if as_json else say(str(estimate))
            return
        report = run_refinement(
            refiner, llm, documents=paths or (), entities=entity or (), themes=themes, hidden_text=hidden_text, yes=yes
        )
    if as_json:
        say_json(asdict(report))
    if report.failures:
        raise typer.Exit(SOME_FAILED)


def run_refinement(
    refiner: "Refiner",
    llm: "Connection",
    *,
    documents: Collection[str] = (),
    entities: Collection[str] = (),
    themes: bool = False,
    hidden_text: bool = False,
    yes: bool = False,
) -> "RefineReport":
    """The estimate, the run and its outcome, all on standard error. A run in which nothing succeeded is an error."""
    estimate = refiner.estimate(llm, documents=documents, entities=entities, themes=themes, hidden_text=hidden_text)
    note(str(estimate))
    if estimate.remote and estimate.usage.requests and not yes:
        require_yes("Send?")
    with progress_display() as progress:
        report = refiner.refine(
            llm, documents=documents, entities=entities, themes=themes, hidden_text=hidden_text, progress=progress
        )
    for failure in report.failures[:_MOST_FAILURES_LISTED]:
        note(f"{failure.place}: failed. {failure.reason}")
    for warning in report.warnings:
        note(f"Warning: {warning}")
    note(str(report))
    if report.failures and not (report.refined or report.cached or report.themes):
        raise ModelError(f"The LLM refined nothing. {report.failures[0].reason}")
    return report
