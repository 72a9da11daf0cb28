"""`edit`: corrections to the graph."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from explorer.cli.options import JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import say, say_json
from explorer.model.card import KINDS
from explorer.model.typed_values import Values
from explorer.text import typed

if TYPE_CHECKING:
    from explorer.workspace.corrections import Correction, Corrections

Text = Annotated[str, typer.Argument(parser=typed)]
Texts = Annotated[list[str], typer.Argument(parser=typed)]
CardText = Annotated[str | None, typer.Option(parser=typed, metavar="TEXT")]
Negated = Annotated[bool, typer.Option("--negated", help="The denial of the relation.")]
Document = Annotated[str, typer.Option(parser=typed, metavar="PATH", help="The document that says so.")]
Words = Annotated[str, typer.Option(parser=typed, metavar="TEXT", help="Its words.")]
Since = Annotated[
    str | None, typer.Option(metavar="DATE", help="When it began or happened: 2021, 2021-05, 2021-05-04.")
]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="When it ended.")]
Ended = Annotated[bool | None, typer.Option("--ended/--not-ended", help="Whether it is past.")]
Share = Annotated[str | None, typer.Option(metavar="PERCENT")]
Amount = Annotated[str | None, typer.Option("--amount", "--sum", metavar="NUMBER")]
Currency = Annotated[str | None, typer.Option(metavar="CODE", help="Such as EUR.")]
Title = Annotated[str | None, typer.Option(parser=typed, metavar="TEXT", help="The post.")]

edit = typer.Typer(help="Correct the graph. Nodes are given by id or by name.", no_args_is_help=True)


def register(app: typer.Typer) -> None:
    app.add_typer(edit, name="edit")


def _correct(workspace: str, as_json: bool, change: Callable[["Corrections"], "Correction"]) -> None:
    with open_workspace(workspace) as opened:
        correction = change(opened.edits)
    if as_json:
        say_json(asdict(correction))
    else:
        say(f"{'Undone' if correction.undone else 'Done'}: {correction.summary}")


@edit.command()
def merge(keep: Text, others: Texts, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Make the other nodes part of the first."""
    _correct(workspace, as_json, lambda edits: edits.merge(keep, *others))


@edit.command()
def split(
    node: Text,
    workspace: WorkspaceOption,
    document: Annotated[
        list[str] | None, typer.Option(parser=typed, metavar="PATH", help="A document that means the namesake.")
    ] = None,
    alias: Annotated[
        list[str] | None, typer.Option(parser=typed, metavar="TEXT", help="A spelling that means the namesake.")
    ] = None,
    name: Annotated[str, typer.Option(parser=typed, metavar="TEXT", help="The new node's name.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Give a namesake a node of its own."""
    _correct(workspace, as_json, lambda e: e.split(node, documents=document or (), aliases=alias or (), name=name))


@edit.command()
def rename(node: Text, name: Text, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Change a node's name."""
    _correct(workspace, as_json, lambda edits: edits.rename(node, name))


@edit.command()
def retype(node: Text, type: Text, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Change a node's type."""
    _correct(workspace, as_json, lambda edits: edits.retype(node, type))


@edit.command()
def reject(nodes: Texts, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Take nodes out of the graph."""
    _correct(workspace, as_json, lambda edits: edits.reject(*nodes))


@edit.command()
def note(node: Text, text: Text, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Set a node's note."""
    _correct(workspace, as_json, lambda edits: edits.note(node, text))


@edit.command()
def tag(node: Texts, tag: Text, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Tag one node or many. The tag comes last."""
    _correct(workspace, as_json, lambda edits: edits.tag(node, tag))


@edit.command("node")
def add_node(
    type: Text,
    workspace: WorkspaceOption,
    document: Document,
    quote: Annotated[str, typer.Option(parser=typed, metavar="TEXT", help="The name as the document writes it.")],
    name: Annotated[str, typer.Option(parser=typed, metavar="TEXT", help="Its dictionary form, if that differs.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Make a node of a name that was not found."""
    _correct(workspace, as_json, lambda edits: edits.add_node(document, quote, type, name=name))


@edit.command()
def relate(
    source: Text,
    type: Text,
    target: Text,
    workspace: WorkspaceOption,
    negated: Negated = False,
    document: Document = "",
    quote: Words = "",
    since: Since = None,
    until: Until = None,
    ended: Ended = None,
    share: Share = None,
    amount: Amount = None,
    currency: Currency = None,
    title: Title = None,
    as_json: JsonOption = False,
) -> None:
    """Add a relation. With a document and a quote it is a fact with a source, and may have values."""
    values = Values(since=since, until=until, ended=ended, share=share, amount=amount, currency=currency, title=title)
    _correct(
        workspace,
        as_json,
        lambda edits: edits.relate(source, type, target, negated=negated, document=document, quote=quote, **values),
    )


@edit.command()
def correct(
    source: Text,
    type: Text,
    target: Text,
    workspace: WorkspaceOption,
    negated: Negated = False,
    document: Document = "",
    quote: Words = "",
    new_type: Annotated[str, typer.Option("--type", parser=typed, metavar="TYPE", help="The right type.")] = "",
    reverse: Annotated[bool, typer.Option("--reverse", help="It goes the other way.")] = False,
    denied: Annotated[bool | None, typer.Option("--denied/--asserted", help="What the sentence does.")] = None,
    since: Since = None,
    until: Until = None,
    ended: Ended = None,
    share: Share = None,
    amount: Amount = None,
    currency: Currency = None,
    title: Title = None,
    as_json: JsonOption = False,
) -> None:
    """Correct a fact's type, direction or values, in one place or wherever it is stated. An empty value clears it."""
    values = Values(since=since, until=until, ended=ended, share=share, amount=amount, currency=currency, title=title)
    options: dict[str, Any] = {"new_type": new_type, "reverse": reverse, "denied": denied, **values}
    options |= {"negated": negated, "document": document, "quote": quote}
    _correct(workspace, as_json, lambda edits: edits.correct(source, type, target, **options))


@edit.command()
def confirm(
    source: Text,
    type: Text,
    target: Text,
    workspace: WorkspaceOption,
    negated: Negated = False,
    document: Document = "",
    quote: Words = "",
    as_json: JsonOption = False,
) -> None:
    """Mark a fact as checked by you, in one place or wherever it is stated."""
    _correct(
        workspace, as_json, lambda e: e.confirm(source, type, target, negated=negated, document=document, quote=quote)
    )


@edit.command()
def settle(
    conflict: Annotated[str, typer.Argument(help="Its id, as `conflicts` prints it.")],
    workspace: WorkspaceOption,
    keep: Annotated[
        list[int] | None, typer.Option(metavar="N", help="A side that is right. The others no longer count.")
    ] = None,
    keep_all: Annotated[bool, typer.Option("--keep-all", help="It is no conflict: every side stands.")] = False,
    note: Annotated[str, typer.Option(parser=typed, metavar="TEXT", help="Why.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Give your verdict on a conflict."""
    if bool(keep) == keep_all:
        raise typer.BadParameter("Give either --keep or --keep-all.")
    _correct(workspace, as_json, lambda edits: edits.settle(conflict, keep or None, note=note))


@edit.command()
def reopen(conflict: str, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Take back your verdict on a conflict."""
    _correct(workspace, as_json, lambda edits: edits.reopen(conflict))


@edit.command()
def unrelate(
    source: Text,
    type: Text,
    target: Text,
    workspace: WorkspaceOption,
    negated: Negated = False,
    document: Document = "",
    quote: Words = "",
    as_json: JsonOption = False,
) -> None:
    """Take a relation out of the graph, or only out of one document or sentence."""
    if document or quote:
        place: dict[str, Any] = {"document": document, "quote": quote}
        _correct(workspace, as_json, lambda edits: edits.withdraw(source, type, target, negated=negated, **place))
    else:
        _correct(workspace, as_json, lambda edits: edits.unrelate(source, type, target, negated=negated))


@edit.command()
def card(
    document: Text,
    workspace: WorkspaceOption,
    title: CardText = None,
    kind: Annotated[str | None, typer.Option(help=f"One of {', '.join(KINDS)}.")] = None,
    date: Annotated[str | None, typer.Option(help="YYYY-MM-DD, YYYY-MM or YYYY.")] = None,
    number: CardText = None,
    as_json: JsonOption = False,
) -> None:
    """Correct a document's title, kind, date or number. An empty value clears it."""
    _correct(workspace, as_json, lambda edits: edits.card(document, title=title, kind=kind, date=date, number=number))


@edit.command()
def party(
    document: Text,
    node: Text,
    workspace: WorkspaceOption,
    remove: Annotated[bool, typer.Option("--remove", help="It is no party to the document.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Make an entity a party to a document."""
    _correct(workspace, as_json, lambda edits: edits.party(document, node, remove=remove))


@edit.command()
def suggestions(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List pairs that may be one thing. Answer each with merge or dismiss."""
    with open_workspace(workspace) as opened:
        pairs = opened.edits.suggestions()
    if as_json:
        say_json({"suggestions": [[{"id": n.id, "name": n.name, "type": n.type} for n in pair] for pair in pairs]})
    else:
        say("\n".join(f"{a.id} {b.id}  {a.name} ≈ {b.name}" for a, b in pairs) or "No suggestions.")


@edit.command()
def dismiss(first: Text, second: Text, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Say that a suggested pair are two things."""
    _correct(workspace, as_json, lambda edits: edits.dismiss(first, second))


@edit.command()
def undo(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Take back the last correction."""
    _correct(workspace, as_json, lambda edits: edits.undo())


@edit.command()
def redo(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Make again the correction last undone."""
    _correct(workspace, as_json, lambda edits: edits.redo())


@edit.command()
def unplaced(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List corrections and LLM findings whose words the documents no longer have."""
    with open_workspace(workspace) as opened:
        corrections, findings = opened.edits.unplaced(), opened.refiner.lost()
    if as_json:
        lost = [{"document": path, "relations": count} for path, count in findings.items()]
        say_json({"corrections": list(map(asdict, corrections)), "findings": lost})
        return
    for correction in corrections:
        say(f"{correction.number:<6}{correction.summary}. Not found: {', '.join(correction.missing) or 'its node'}")
    if corrections:
        say("Each holds again if its words come back. Or answer it with `edit place` or `edit discard`.")
    for path, count in findings.items():
        say(f"{path}: {count} of the LLM's relations lost their sentences. `refine` reads what changed.")
    if not (corrections or findings):
        say("Everything is in place.")


@edit.command()
def place(number: int, nodes: Texts, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Make an unplaced correction again, for these nodes in place of those not found."""
    _correct(workspace, as_json, lambda edits: edits.place(number, *nodes))


@edit.command()
def discard(number: int, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Take back an unplaced correction."""
    _correct(workspace, as_json, lambda edits: edits.discard(number))


@edit.command()
def history(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the corrections, oldest first."""
    with open_workspace(workspace) as opened:
        corrections = opened.edits.history()
    if as_json:
        say_json({"corrections": list(map(asdict, corrections))})
    else:
        say("\n".join(map(_history_line, corrections)) or "No corrections.")


def _history_line(correction: "Correction") -> str:
    if correction.undone:
        return f"{correction.summary} (undone)"
    return f"{correction.summary} (unplaced)" if correction.missing else correction.summary
