"""`findings` and `report`: what is pinned, and the memo that it makes."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from explorer.cli.options import (
    ExcludeOption,
    HiddenTextOption,
    HideOption,
    JsonOption,
    WorkspaceOption,
    hidden_ids,
    open_workspace,
)
from explorer.cli.output import note, say, say_json
from explorer.errors import InputError
from explorer.model.evidence import place
from explorer.model.findings import Finding, Pin
from explorer.model.graph import RelationKey, ends_of
from explorer.model.paper import quotes_in
from explorer.text import shortened, typed

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.corrections import Correction

findings = typer.Typer(
    help="Pin what the report is to say. `edit undo` takes a change back.", rich_markup_mode=None, no_args_is_help=True
)

Words = Annotated[str, typer.Argument(parser=typed)]
Numbers = Annotated[list[int], typer.Argument(metavar="NUMBER...")]
NoteOption = Annotated[str, typer.Option("--note", parser=typed, metavar="TEXT", help="Your own words above it.")]
BeforeOption = Annotated[int, typer.Option(metavar="NUMBER", help="Put it before this finding, not at the end.")]
Language = Literal["en", "ru"]
LanguageOption = Annotated[Language, typer.Option(help="The language in which it is worded.")]


def register(app: typer.Typer) -> None:
    app.add_typer(findings, name="findings")
    app.command()(report)


@findings.command()
def add(
    workspace: WorkspaceOption,
    document: Annotated[str, typer.Option(parser=typed, metavar="PATH", help="The document's path or file name.")],
    quote: Annotated[str, typer.Option(parser=typed, metavar="TEXT", help="Its words.")],
    note: NoteOption = "",
    before: BeforeOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Pin a quote."""
    _change(workspace, as_json, lambda opened: opened.findings.add(document, quote, note, before=before))


@findings.command()
def fact(
    source: Words,
    type: Words,
    target: Words,
    workspace: WorkspaceOption,
    negated: Annotated[bool, typer.Option("--negated", help="Its denial.")] = False,
    note: NoteOption = "",
    before: BeforeOption = 0,
    language: LanguageOption = "en",
    as_json: JsonOption = False,
) -> None:
    """Pin a fact with its sentences."""

    def make(opened: "Workspace") -> Pin:
        first, last = (opened.graph.node(name, sure=True).id for name in (source, target))
        return opened.findings.pins(language).fact(RelationKey(first, type, last, negated))

    _pin(workspace, as_json, make, note, before)


@findings.command()
def path(
    first: Words,
    second: Words,
    workspace: WorkspaceOption,
    note: NoteOption = "",
    before: BeforeOption = 0,
    language: LanguageOption = "en",
    as_json: JsonOption = False,
) -> None:
    """Pin the first chain that `path` gives."""

    def make(opened: "Workspace") -> Pin:
        start, goal = (opened.graph.node(name, sure=True) for name in (first, second))
        if not (found := opened.graph.paths(start.id, goal.id)):
            raise InputError(f"No path ties {start.name} to {goal.name}.")
        return opened.findings.pins(language).path(start, found[0])

    _pin(workspace, as_json, make, note, before)


@findings.command()
def answer(
    question: Words,
    workspace: WorkspaceOption,
    note: NoteOption = "",
    before: BeforeOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Pin a question with the sentences that `search` gives as its answer."""

    def make(opened: "Workspace") -> Pin:
        if not (answers := opened.search(question).answers):
            raise InputError("The documents have no answer to this question.")
        return opened.findings.pins().found(question, answers)

    _pin(workspace, as_json, make, note, before)


@findings.command()
def view(
    nodes: Annotated[list[str], typer.Argument(parser=typed, metavar="NODE...")],
    workspace: WorkspaceOption,
    note: NoteOption = "",
    before: BeforeOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Pin a picture of these nodes and the facts about them."""

    def make(opened: "Workspace") -> Pin:
        about = [opened.graph.node(name, sure=True) for name in nodes]
        facts = [each for each in opened.graph.relations([node.id for node in about]).relations if each.is_fact]
        drawn = dict.fromkeys([*(node.id for node in about), *ends_of(facts)])
        return opened.findings.pins().view(", ".join(node.name for node in about), list(drawn))

    _pin(workspace, as_json, make, note, before)


@findings.command()
def heading(
    title: Words,
    workspace: WorkspaceOption,
    note: NoteOption = "",
    before: BeforeOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Add a heading. The findings after it stand under it."""
    _change(workspace, as_json, lambda opened: opened.findings.heading(title, note, before=before))


@findings.command()
def write(
    number: int,
    workspace: WorkspaceOption,
    title: Annotated[str | None, typer.Option(parser=typed, metavar="TEXT", help="Its new title.")] = None,
    note: Annotated[str | None, typer.Option(parser=typed, metavar="TEXT", help="Its new note.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Change a finding's title or note."""
    if title is None and note is None:
        raise typer.BadParameter("Give --title, --note or both.")
    _change(workspace, as_json, lambda opened: opened.findings.write(number, title=title, note=note))


@findings.command()
def move(numbers: Numbers, workspace: WorkspaceOption, before: BeforeOption = 0, as_json: JsonOption = False) -> None:
    """Put findings before another, or at the end."""
    _change(workspace, as_json, lambda opened: opened.findings.move(*numbers, before=before))


@findings.command()
def remove(numbers: Numbers, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Take findings out, by the numbers that `findings list` shows."""
    _change(workspace, as_json, lambda opened: opened.findings.remove(*numbers))


@findings.command("list")
def list_findings(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """The findings in the report's order, with their numbers and sources."""
    from explorer.export.report import caveats, said_of

    with open_workspace(workspace) as opened:
        found = opened.findings.all()
    if as_json:
        say_json({"findings": list(map(_as_json, found))})
        return
    for finding in found:
        say(f"{finding.number}. {finding.pin.kind.capitalize()}: {shortened(finding.gist, 300)}")
        lines = [f"Note: {line}" for line in finding.note.splitlines() if line]
        for quote in dict.fromkeys(quotes_in(finding.pin.blocks)):
            lines.append(f"{place(quote.document, quote.page)}  {said_of(finding, quote, 'en')}".strip())
        lines += (caveat.text for caveat in caveats(finding, "en") if not caveat.quotes)
        for line in dict.fromkeys(lines):
            say(f"    {line}")
    if not found:
        say("No findings.")


def report(
    workspace: WorkspaceOption,
    out: Annotated[Path, typer.Option("--out", "-o", help="The file to write: .docx, .html or .md.")],
    title: Annotated[str, typer.Option(parser=typed, metavar="TEXT", help="Its title.")] = "",
    language: Annotated[Language | None, typer.Option(help="By default, that of your notes.")] = None,
    hide: HideOption = None,
    exclude: ExcludeOption = None,
    hidden_text: HiddenTextOption = False,
) -> None:
    """Write the findings as a memo with numbered sources."""
    with open_workspace(workspace) as opened:
        written = opened.findings.report(
            out,
            title=title,
            language=language or "",
            hidden=hidden_ids(opened, hide),
            excluded=exclude or (),
            hidden_text=hidden_text,
        )
    for sentence in (f"Wrote {written.file}. Sources: {written.sources}.", *written.left_out):
        note(sentence)


def _pin(workspace: str, as_json: bool, make: Callable[["Workspace"], Pin], note: str, before: int) -> None:
    _change(workspace, as_json, lambda opened: opened.findings.pin(make(opened), note, before=before))


def _change(workspace: str, as_json: bool, change: Callable[["Workspace"], "Correction"]) -> None:
    with open_workspace(workspace) as opened:
        made = change(opened)
        added = next((each for each in opened.findings.all() if each.number == made.number), None)
    if as_json:
        say_json({"summary": made.summary, "finding": added and _as_json(added)})
    else:
        say(f"Finding {added.number}: {shortened(added.gist, 100)}" if added else made.summary)


def _as_json(finding: Finding) -> dict[str, Any]:
    sources = [
        {"document": q.document, "page": q.page, "quote": q.text, "start": q.start, "end": q.end}
        | {"state": finding.standings[q], "hidden": q in finding.hidden}
        for q in dict.fromkeys(quotes_in(finding.pin.blocks))
    ]
    text = "\n".join(" | ".join(line.text for line in row) for block in finding.pin.blocks for row in block.rows)
    about = {"number": finding.number, "kind": finding.pin.kind, "title": finding.pin.title, "note": finding.note}
    return about | {"text": text, "sources": sources, "erased": finding.erased, "outdated": finding.outdated}
