"""`diagnose`: from the log of failing tests to the functions that may be at fault."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from explorer.cli.answers import answer_json, has_failed, marked_text, tell_request
from explorer.cli.flag_groups import with_groups
from explorer.cli.llm_options import LlmFlags
from explorer.cli.options import JsonOption, WorkspaceOption, make_filter, open_workspace
from explorer.cli.output import note, say, say_json
from explorer.errors import ModelError
from explorer.model.answer import Answer, Event
from explorer.model.diagnosis import ROOT_CAUSE, Diagnosis, Failure
from explorer.text import shortened, typed

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_FAILURES_SHOWN, _LONGEST_LINE = 3, 160


def register(app: typer.Typer) -> None:
    app.command()(diagnose)


@with_groups
def diagnose(
    log: Annotated[
        Path, typer.Argument(help="The output of pytest or unittest, a traceback, or JUnit XML. - is standard input.")
    ],
    workspace: WorkspaceOption,
    coverage: Annotated[
        Path | None, typer.Option(metavar="FILE", help="coverage.py's JSON report, with a context for each test.")
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many suspects.")] = 10,
    report: Annotated[
        bool, typer.Option("--report", help="Have an LLM write a root-cause report. Naming an LLM does this too.")
    ] = False,
    question: Annotated[str, typer.Option(parser=typed, metavar="TEXT", help="What the report answers.")] = ROOT_CAUSE,
    *,
    llm_flags: LlmFlags,
    paths: Annotated[
        list[str] | None, typer.Option("--in", metavar="GLOB", help="Let the LLM see only files with such a path.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the LLM's first request and send nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Rank the functions that may have made tests fail, in source ingested with --profile code. It runs no code."""
    from explorer.workspace.assistant import AskOptions

    wants_report = report or dry_run or any(llm_flags._replace(settings=None)) or question != ROOT_CAUSE
    llm = llm_flags.chosen() if wants_report else None
    given = sys.stdin.buffer.read() if str(log) == "-" else log
    asked = AskOptions(log=given, coverage=coverage, within=make_filter(paths, None))
    with open_workspace(workspace) as opened:
        if llm and dry_run:
            tell_request(opened.assistant.prepare(question, llm, **asked), as_json)
            return
        found = opened.diagnose(given, coverage=coverage, limit=k)
        if not as_json:
            _tell(found)
        if llm and llm.is_remote:
            note(f"Asking {llm.destination}.")
        answer = opened.ask(question, llm, on_event=_tell_step, **asked) if llm and found.suspects else None
        lines = _cited_lines(opened, answer) if answer else []
    if as_json:
        say_json(_as_json(found) | ({"report": _report_json(answer, lines)} if answer else {}))
    elif answer:
        say(f"\nReport\n{marked_text(answer)}\n")
        for citation, line in zip(answer.citations, lines, strict=True):
            say(f"[{citation.number}] {citation.document}:{line}  {shortened(citation.quote, _LONGEST_LINE)}")
        for warning in answer.warnings + answer.search_warnings:
            note(f"Warning: {warning}")
    if answer and has_failed(answer):
        raise ModelError(answer.warnings[0])


def _tell(found: Diagnosis) -> None:
    for failure in found.failures[:_FAILURES_SHOWN]:
        say(f"Failed: {failure.test}" if failure.test else "Failed, outside any test:")
        for trace in (failure, *reversed(failure.causes)):
            if trace is not failure:
                say("  Caused by:")
            for frame in trace.frames:
                function = f" in {frame.function}" if frame.function else ""
                say(f"  {frame.document or frame.file}:{frame.line}{function}  {shortened(frame.code, _LONGEST_LINE)}")
            if trace.error:
                say(f"  {trace.error}")
    if rest := len(found.failures[_FAILURES_SHOWN:]):
        say(f"Further failures: {rest}")
    for rank, suspect in enumerate(found.suspects, 1):
        say(f"\n{rank}. {suspect.function}  {suspect.document}:{suspect.line}")
        say("\n".join(f"   {line}" for line in (f"| {shortened(suspect.quote.text, _LONGEST_LINE)}", *suspect.why)))
    for warning in found.warnings:
        note(f"Warning: {warning}")


def _tell_step(event: Event) -> None:
    if event.kind == "step":
        note(f"· {event.text}")


def _cited_lines(workspace: "Workspace", answer: Answer) -> list[int]:
    texts = {own.document: workspace.views.document(own.document).text for own in answer.citations if own.passage}
    return [texts.get(own.document, "").count("\n", 0, own.start) + 1 for own in answer.citations]


def _as_json(found: Diagnosis) -> dict[str, object]:
    shown = ("document", "function", "line", "why", "score", "ochiai")
    suspects = [{name: getattr(own, name) for name in shown} | {"code": own.quote.text} for own in found.suspects]
    return {"suspects": suspects, "failures": list(map(_failure_json, found.failures)), "warnings": found.warnings}


def _failure_json(failure: Failure) -> dict[str, object]:
    frames, causes = [frame._asdict() for frame in failure.frames], list(map(_failure_json, failure.causes))
    return failure._asdict() | {"frames": frames, "causes": causes}


def _report_json(answer: Answer, lines: list[int]) -> dict[str, object]:
    citations = [asdict(citation) | {"line": line} for citation, line in zip(answer.citations, lines, strict=True)]
    return answer_json(answer) | {"citations": citations}
