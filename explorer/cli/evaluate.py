"""`eval`: how each search mode and strategy does on questions with known answers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from explorer.cli.flag_groups import with_groups
from explorer.cli.llm_options import LlmFlags
from explorer.cli.options import JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import SOME_FAILED, note, progress_display, say, say_json
from explorer.cli.scorecards import case_json, how_to_resume, run_json, scorecard_json, tell_case, tell_scorecard
from explorer.model.answer import Strategy
from explorer.model.search import Mode
from explorer.text import typed

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.workspace.evaluations import Evaluations


runs = typer.Typer(help="List, read and delete saved evaluation runs.", rich_markup_mode=None, no_args_is_help=True)

RunArgument = Annotated[str, typer.Argument(metavar="RUN")]
OutOption = Annotated[
    Path | None, typer.Option("--out", "-o", help="Every result as .csv or .xlsx, or the questions as .jsonl.")
]


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)
    app.add_typer(runs, name="runs")


@with_groups
def evaluate(
    workspace: WorkspaceOption,
    file: Annotated[Path | None, typer.Argument(metavar="[QUESTIONS]", help="A JSONL, CSV or XLSX file.")] = None,
    good: Annotated[bool, typer.Option("--good", help="Take the answers marked good as the questions.")] = False,
    generate: Annotated[int | None, typer.Option(min=1, metavar="N", help="Have the LLM write N questions.")] = None,
    resume: Annotated[str | None, typer.Option(metavar="RUN", help="Finish a saved run.")] = None,
    mode: Annotated[
        list[str] | None, typer.Option(metavar="MODE", help="keyword, vector, graph or hybrid. Default: all.")
    ] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="direct, rag, adaptive, agent or all of these; debate; or none. Default: direct and rag.",
        ),
    ] = None,
    *,
    llm_flags: LlmFlags,
    judge: Annotated[
        str | None, typer.Option(metavar="NAME", help="A saved connection, or none. Default: the LLM itself.")
    ] = None,
    judge_model: Annotated[str | None, typer.Option(metavar="M", help="Another model on the judge's server.")] = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score retrieval and, given an LLM, answers. A run that was interrupted can be resumed."""
    from explorer.workspace.evaluation_files import check_output

    if [bool(file), good, bool(generate), bool(resume)].count(True) != 1:
        raise typer.BadParameter("Give one of: a file of questions, --good, --generate or --resume.")
    if resume and (mode or strategy):
        raise typer.BadParameter("A run keeps the modes and strategies that it began with.", param_hint="--resume")
    if out:
        check_output(out)
        if file and out.resolve() == file.resolve():
            raise typer.BadParameter("It would overwrite the questions.", param_hint="--out")
    answers = strategy != ["none"]
    modes, strategies = _choices(mode, Mode, "--mode"), _choices(strategy if answers else [], Strategy, "--strategy")
    # The default connection is used only when something asks for an LLM: scoring retrieval must cost nothing.
    wanted = any([*llm_flags, strategies, generate, judge_model])
    wanted = wanted or judge not in (None, "none")
    llm = llm_flags.chosen() if wanted else None
    assessor = _judge(llm, judge, judge_model) if llm and answers and (judge or judge_model or not resume) else None
    for destination in dict.fromkeys(each.destination for each in (llm, assessor) if each and each.is_remote):
        note(f"Asking {destination}.")
    with open_workspace(workspace) as opened, progress_display() as progress:
        evaluations = opened.evaluations
        if not resume:
            if generate and llm:
                evaluations.check_setups(modes, strategies)
                questions = evaluations.generate(generate, llm, progress=progress)
                note(f"Questions written: {len(questions.questions)}. Used {questions.usage}.")
            else:
                questions = evaluations.read_questions(file) if file else evaluations.good_answers()
            writer = llm if answers else None
            run = evaluations.start(questions, modes=modes, llm=writer, strategies=strategies, judge=assessor)
            if run.done:
                note(f"Resuming run {run.id}, with {run.done} of {run.total} steps done.")
        try:
            card = evaluations.finish(resume or run.id, llm=llm, judge=assessor, progress=progress)
        except KeyboardInterrupt:
            note(f"The run is saved as far as it came. {how_to_resume(resume or run.id)}")
            raise
        if out:
            evaluations.export(card.run.id, out)
    say_json(scorecard_json(card)) if as_json else tell_scorecard(card)
    for doubt in (*card.problems, *card.run.warnings):
        note(f"Warning: {doubt}")
    for fault in card.run.unsent:
        note(f"Warning: {fault}\nTo try again: runs send {card.run.id} -w {workspace}")
    if not card.run.finished:
        raise typer.Exit(SOME_FAILED)


@runs.command("list")
def list_runs(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """The saved runs, the latest first."""
    with open_workspace(workspace) as opened:
        saved = opened.evaluations.runs()
    if as_json:
        say_json({"runs": list(map(run_json, saved))})
        return
    for run in saved:
        state = "finished" if run.finished else f"{run.done} of {run.total} steps"
        model = f", {run.llm.model}" if run.llm else ""
        say(f"{run.id}  {run.started[:16].replace('T', ' ')}  {run.name} ({run.questions}){model}: {state}")


@runs.command()
def show(
    run: RunArgument,
    workspace: WorkspaceOption,
    question: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Open this question, with its passages and traces.")
    ] = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """A run's scores and its failed questions."""
    with open_workspace(workspace) as opened:
        if out:
            opened.evaluations.export(run, out)
        if question:
            _open_question(opened.evaluations, run, question, as_json)
            return
        card = opened.evaluations.scorecard(run)
    if as_json:
        say_json(scorecard_json(card))
        return
    tell_scorecard(card)
    for failure in card.failures:
        say(f"{failure.number:>4} {failure.setup:<9}{failure.reason:<10}{failure.question}")
    for doubt in (*card.problems, *card.run.warnings):
        note(f"Warning: {doubt}")


@runs.command()
def send(run: RunArgument, workspace: WorkspaceOption) -> None:
    """Give a finished run to the trace receivers that are on and lack it."""
    with open_workspace(workspace) as opened, progress_display() as progress:
        names = opened.evaluations.send(run, progress=progress)
    say(f"Sent run {run} to {', '.join(names)}." if names else f"Every receiver has run {run} already.")


@runs.command()
def delete(run: RunArgument, workspace: WorkspaceOption) -> None:
    """Remove a run, with its questions and answers."""
    with open_workspace(workspace) as opened:
        opened.evaluations.delete(run)
    say(f"Deleted run {run}.")


def _open_question(evaluations: "Evaluations", run: str, number: int, as_json: bool) -> None:
    cases = evaluations.cases(run, number)
    if as_json:
        say_json({"cases": list(map(case_json, cases))})
        return
    for case in cases:
        tell_case(case)


def _choices(given: list[str] | None, kind: Any, flag: str) -> list[Any]:
    known = get_args(kind)
    chosen = [name.strip() for value in given or () for name in value.split(",")]
    if set(chosen) - {*known, "all"}:
        raise typer.BadParameter(f"Choose from: {', '.join(known)}, all.", param_hint=flag)
    # A debate takes some nine requests and weighs a claim, so it is scored only if it is named.
    return [name for name in known if name != "debate" or name in chosen] if "all" in chosen else chosen


def _judge(llm: "Connection", name: str | None, model: str | None) -> "Connection | None":
    if name == "none":
        return None
    chosen = LlmFlags(name).chosen() if name else llm
    return chosen.changed(model=typed(model)) if model else chosen
