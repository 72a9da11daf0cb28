"""`ask`: a cited answer from an LLM."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from explorer.cli import options
from explorer.cli.answers import answer_json, brief, has_failed, marked_text, tell_request
from explorer.cli.approving import approve
from explorer.cli.flag_groups import with_groups
from explorer.cli.llm_options import LlmFlags
from explorer.cli.options import FilterFlags, JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import SOME_FAILED, note, printable, progress_display, say, say_json
from explorer.cli.remembering import change_line
from explorer.errors import Cancelled, ModelError
from explorer.model.answer import MOST_ROUNDS, ROUNDS, Answer, Event, Stopped, Strategy, ignore
from explorer.model.chat import MemoryChange, MemoryKind
from explorer.model.evidence import place
from explorer.model.search import Mode
from explorer.text import typed

_INTERRUPTED = 128 + signal.SIGINT
_UNNAMED_CHAT = "default"


def register(app: typer.Typer) -> None:
    app.command()(ask)


@with_groups
def ask(
    question: str,
    workspace: WorkspaceOption,
    *,
    llm_flags: LlmFlags,
    strategy: Annotated[Strategy, typer.Option(help="rag makes one request; direct retrieves nothing.")] = "rag",
    mode: Annotated[Mode, typer.Option(help="How passages are searched for.")] = "hybrid",
    k: Annotated[int, typer.Option("-k", min=1, help="How many passages, if they fit.")] = 8,
    filters: FilterFlags,
    omit: Annotated[
        list[str] | None, typer.Option(metavar="PASSAGE", help="Do not send this passage. --dry-run lists the ids.")
    ] = None,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Send the nearest passages even if the question seems off-topic.")
    ] = False,
    hidden_text: options.HiddenTextOption = False,
    chat: Annotated[str | None, typer.Option(metavar="NAME", help="Begin or continue a saved chat.")] = None,
    memory: Annotated[
        MemoryKind | None, typer.Option(help="What the chat remembers, from now on. At first: buffer-summary.")
    ] = None,
    all_documents: Annotated[
        bool, typer.Option("--all-documents", help="In a chat, do not keep to the documents under discussion.")
    ] = False,
    rounds: Annotated[int, typer.Option(min=1, max=MOST_ROUNDS, help="How many rounds a debate has.")] = ROUNDS,
    allow_tool: Annotated[
        list[str] | None,
        typer.Option(metavar="SERVER/TOOL", help="Let the agent call this outside tool without asking, in this run."),
    ] = None,
    no_tools: Annotated[
        bool, typer.Option("--no-tools", help="Do not give the agent your MCP servers' tools.")
    ] = False,
    web: Annotated[
        bool, typer.Option("--web", help="With adaptive or agent, search the web for what the documents lack.")
    ] = False,
    save_web: Annotated[
        bool, typer.Option("--save-web", help="The same, and then ingest the web pages that the answer cites.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the request and send nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Have an LLM answer from the documents, with citations."""
    from explorer.workspace.assistant import AskOptions

    llm = llm_flags.chosen()
    chosen = AskOptions(strategy=strategy, mode=mode, k=k, unticked=omit or (), anyway=anyway, hidden_text=hidden_text)
    chosen["rounds"] = rounds
    if not no_tools:
        chosen["approve"] = partial(approve, list(map(typed, allow_tool or ())))
    chosen["web"] = web or save_web
    if all_documents:
        chosen["scope"] = ()
    with open_workspace(workspace) as opened:
        chosen["within"] = filters.within(opened)
        if unknown := set(omit or ()) - opened.graph.passages(omit or ()).keys():
            raise typer.BadParameter(f"No passage has the id {min(unknown)}.", param_hint="--omit")
        question, name = typed(question), _UNNAMED_CHAT if chat is None else typed(chat)
        in_chat = chat is not None or memory is not None
        if dry_run:
            if in_chat:
                tell_request(opened.chats.prepare(name, question, llm, memory=memory, **chosen), as_json)
            else:
                tell_request(opened.assistant.prepare(question, llm, **chosen), as_json)
            return
        if llm.is_remote:
            note(f"Asking {llm.destination}.")
        # Text may prove to be reasoning only at a closing tag, and what has gone into a pipe cannot be taken back.
        live = _Live(streams=sys.stdout.isatty())
        changes: list[MemoryChange] = []
        on_event = ignore if as_json else live
        try:
            with _ctrl_c_cancels():
                if in_chat:
                    turn = opened.chats.ask(name, question, llm, memory=memory, on_event=on_event, **chosen)
                    answer, changes = turn.answer, opened.chats.changes(turn.id)
                else:
                    answer = opened.ask(question, llm, on_event=on_event, **chosen)
        except Stopped as stopped:
            answer = stopped.answer
        except Cancelled:
            raise typer.Exit(_INTERRUPTED) from None
    _tell_answer(answer, changes, as_json, streamed=live.streams)
    if answer.status == "stopped":
        raise typer.Exit(_INTERRUPTED)
    if save_web:
        _save_cited_pages(answer, workspace)


def _save_cited_pages(answer: Answer, workspace: str) -> None:
    cited = dict.fromkeys(each.outside.url for each in answer.citations if each.outside and each.outside.kind == "web")
    if not cited:
        note("The answer cites no web page, so none was saved.")
        return
    with open_workspace(workspace) as opened, progress_display() as progress:
        report = opened.save_from_web(*cited, progress=progress)
    unread = [f"{each.url}: {each.reason}" for each in report.problems if each.url in cited]
    for warning in (*unread, *report.warnings):
        note(f"Warning: {warning}")
    note(f"Documents saved from the web: {report.read}.")
    if unread or (report.warnings and report.read < len(cited)):
        raise typer.Exit(SOME_FAILED)


@contextmanager
def _ctrl_c_cancels() -> Iterator[None]:
    """Unlike `KeyboardInterrupt`, a cancellation keeps what has come of an answer."""

    def cancel(*_: object) -> None:
        raise Cancelled

    before = signal.signal(signal.SIGINT, cancel)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _tell_answer(answer: Answer, changes: list[MemoryChange], as_json: bool, *, streamed: bool) -> None:
    failed = has_failed(answer)
    if as_json:
        say_json(answer_json(answer) | {"memory_changes": list(map(asdict, changes))})
    else:
        if streamed and answer.unsupported:
            say("\n\nThe same, checked against its sources:")
        say(marked_text(answer).removeprefix(answer.text if streamed and not answer.unsupported else ""))
        if answer.citations:
            say("")
        for citation in answer.citations:
            say(f"[{citation.number}] {place(citation.document, citation.page)}: “{brief(citation.quote)}”")
        for warning in answer.warnings[failed:] + answer.search_warnings:
            note(f"Warning: {warning}")
        if answer.scope:
            note("To search all documents, ask with --all-documents.")
        for quote in answer.nearest:
            note(f"Nearest: {place(quote.document, quote.page)}: “{brief(quote.text)}”")
        for change in changes:
            note(f"Memory: {change_line(change)}")
        if changes:
            note("To take a change back, give its id to `memory undo`.")
        if answer.usage.requests:
            note(f"Used {answer.usage}.")
    if failed:
        raise ModelError(answer.warnings[0])


class _Live:
    """The answer to standard output as it comes, and everything else to standard error."""

    def __init__(self, *, streams: bool) -> None:
        self.streams = streams
        self._last_notice, self._is_in_a_line = "", False

    def __call__(self, event: Event) -> None:
        if event.kind == "text" and self.streams:
            print(printable(event.text), end="", flush=True)
            self._is_in_a_line = not event.text.endswith("\n")
        elif event.kind == "reset" and self.streams:
            say("\n(The text above was the model's reasoning, not its answer.)")
        elif event.kind == "step":
            note(f"· {event.text}")
        elif event.kind in ("reasoning", "waiting"):
            notice = "Thinking…" if event.kind == "reasoning" else event.text
            if notice and notice != self._last_notice:
                self._last_notice = notice
                note("\n" * self._is_in_a_line + notice)
                self._is_in_a_line = False
