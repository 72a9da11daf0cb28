"""`chats` and `memory`: saved conversations, and what is remembered about the user."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.answers import answer_json, marked_text
from explorer.cli.flag_groups import with_groups
from explorer.cli.llm_options import LlmFlags
from explorer.cli.options import JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import note, say, say_json
from explorer.cli.remembering import change_line, fact_line
from explorer.errors import InputError
from explorer.model.chat import MemoryChange
from explorer.model.evidence import place
from explorer.text import typed

chats = typer.Typer(help="List, read, export and delete saved chats.", rich_markup_mode=None, no_args_is_help=True)
memory = typer.Typer(
    help="See, tidy and erase what is remembered about you.", rich_markup_mode=None, no_args_is_help=True
)

NameArgument = Annotated[str, typer.Argument(metavar="NAME")]


def register(app: typer.Typer) -> None:
    app.add_typer(chats, name="chats")
    app.add_typer(memory, name="memory")


@chats.command("list")
def list_chats(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """The saved chats, the latest first."""
    with open_workspace(workspace) as opened:
        saved = opened.chats.all()
    if as_json:
        say_json({"chats": list(map(asdict, saved))})
        return
    for chat in saved:
        say(f"{chat.name}  {chat.updated[:10]}  {chat.memory}, {chat.turns} answered: {chat.title}")


@chats.command()
def show(name: NameArgument, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """A chat's questions and answers."""
    with open_workspace(workspace) as opened:
        turns = opened.chats.read(typed(name))
    if as_json:
        say_json({"turns": [{"time": turn.time, "good": turn.good, **answer_json(turn.answer)} for turn in turns]})
        return
    for number, turn in enumerate(turns, 1):
        say(f"{number}. {turn.question}{' (marked good)' * turn.good}\n{marked_text(turn.answer)}")
        for citation in turn.answer.citations:
            say(f"[{citation.number}] {place(citation.document, citation.page)}")
        for warning in turn.answer.warnings:
            say(f"Warning: {warning}")
        say()


@chats.command()
def export(
    name: NameArgument,
    workspace: WorkspaceOption,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="A file, if not standard output.")] = None,
) -> None:
    """A chat as Markdown, with its citations."""
    with open_workspace(workspace) as opened:
        opened.chats.export(typed(name), out) if out else say(opened.chats.markdown(typed(name)).rstrip())


@chats.command()
def good(
    name: NameArgument,
    workspace: WorkspaceOption,
    number: Annotated[int | None, typer.Argument(min=1, help="Which answer, if not the last.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the mark off.")] = False,
) -> None:
    """Mark an answer good, which makes it a reference for `eval --good`."""
    with open_workspace(workspace) as opened:
        turns = opened.chats.read(typed(name))
        if number and number > len(turns):
            raise InputError(f"The chat's last answer is number {len(turns)}.")
        turn = opened.chats.mark_good(typed(name), turns[(number or 0) - 1].id, not undo)
    say(f"{'Unmarked' if undo else 'Marked good'}: {turn.question}")


@chats.command()
def delete(name: NameArgument, workspace: WorkspaceOption) -> None:
    """Remove a chat, and the facts about you that were stated only there."""
    with open_workspace(workspace) as opened:
        opened.chats.delete(typed(name))
    say(f"Deleted {typed(name)}.")


@memory.command("show")
def show_memory(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """The facts about you, with their ids and weights."""
    with open_workspace(workspace) as opened:
        facts = opened.chats.facts()
    if as_json:
        say_json({"facts": list(map(asdict, facts))})
        return
    if not facts:
        say("No facts are remembered.")
    for fact in facts:
        quote = "" if fact.is_note else f"  “{fact.said[-1].quote}”"
        say(f"{fact.id}  {fact.weight:.2f}  {fact_line(fact)}{quote}")


@memory.command()
def changes(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """What the reflective memory has kept, replaced, joined and retired, the oldest first."""
    with open_workspace(workspace) as opened:
        _tell_changes(opened.chats.changes(), as_json)


@memory.command()
def undo(
    workspace: WorkspaceOption,
    change: Annotated[str, typer.Argument(metavar="[ID]", help="Which change, if not the latest.")] = "",
) -> None:
    """Take back a change of the reflective memory."""
    with open_workspace(workspace) as opened:
        say(change_line(opened.chats.undo(change)))


@memory.command()
@with_groups
def reflect(
    workspace: WorkspaceOption,
    *,
    llm_flags: LlmFlags,
    as_json: JsonOption = False,
) -> None:
    """Have an LLM join related memories and retire outdated ones."""
    llm = llm_flags.chosen()
    with open_workspace(workspace) as opened:
        if llm.is_remote:
            note(f"Sending what is remembered to {llm.destination}.")
        _tell_changes(opened.chats.reflect(llm), as_json)


def _tell_changes(made: list[MemoryChange], as_json: bool) -> None:
    if as_json:
        say_json({"changes": list(map(asdict, made))})
    else:
        say("\n".join(f"{change.time[:10]}  {change_line(change)}" for change in made) or "No changes.")


@memory.command()
def erase(
    workspace: WorkspaceOption,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Erase every fact.")] = False,
) -> None:
    """Forget facts, and blank them in the chats."""
    if bool(ids) == everything:
        raise typer.BadParameter("Give the ids that `memory show` lists, or --all.")
    with open_workspace(workspace) as opened:
        opened.chats.erase(ids) if ids else opened.chats.erase_all()
    say("Erased.")
