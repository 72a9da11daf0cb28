"""Copying, backing up and salvaging a workspace, and `cypher` for one that lives in Neo4j."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from explorer.cli.options import JsonOption, StoreOption, WorkspaceOption, open_workspace
from explorer.cli.output import note, progress_display, say, say_json
from explorer.text import typed

if TYPE_CHECKING:
    from explorer.workspace.copying import CopyReport


def register(app: typer.Typer) -> None:
    for command in (copy, backup, restore, salvage, cypher):
        app.command()(command)


def copy(
    source: Annotated[str, typer.Argument(metavar="FROM", help="The workspace to copy.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="A new file, Neo4j address or folder.")],
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy a whole workspace to another store, with its evidence, vectors and corrections."""
    with open_workspace(source) as opened, progress_display() as progress:
        report = opened.copy_to(target, store=store, progress=progress)
    _tell(report, target, as_json)


def backup(
    workspace: WorkspaceOption,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="A new file, by convention NAME.graph.")],
) -> None:
    """Save a whole workspace, from any store, as one private file."""
    with open_workspace(workspace) as opened, progress_display() as progress:
        opened.back_up(out, progress=progress)
    say(f"Backed up to {out}.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="BACKUP")],
    workspace: WorkspaceOption,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a backup in a workspace's place, or in a new one. What was there is first saved beside it."""
    from explorer.workspace import Workspace

    with progress_display() as progress:
        report = Workspace.restore(file, workspace, store=store, progress=progress)
    _tell(report, workspace, as_json)


def salvage(
    file: Annotated[Path, typer.Argument(metavar="DAMAGED", help="A .graph file. It is left as it is.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="A new file, Neo4j address or folder.")],
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy the corrections, chats and documents that can still be read out of a damaged workspace."""
    from explorer.workspace import Workspace

    with progress_display() as progress:
        report = Workspace.salvage(file, target, store=store, progress=progress)
    _tell(report, target, as_json)


def _tell(report: "CopyReport", target: str, as_json: bool) -> None:
    for warning in report.warnings:
        note(f"Warning: {warning}")
    if as_json:
        say_json(asdict(report))
    else:
        say(
            f"Copied {report.documents} documents, {report.passages} passages and {report.vectors} vectors to {target}."
        )


def cypher(
    query: Annotated[str, typer.Argument(parser=typed, metavar="QUERY", help="$workspace is the workspace's name.")],
    workspace: WorkspaceOption,
    rows: Annotated[int | None, typer.Option(help="The most rows to show; 1000 unless set.")] = None,
    seconds: Annotated[float | None, typer.Option(help="The longest that it may run; 15 unless set.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Run a read-only Cypher query on a workspace in Neo4j."""
    from explorer.workspace.cypher import MOST_ROWS, MOST_SECONDS, cell_text

    with open_workspace(workspace) as opened:
        result = opened.cypher(
            query, rows=MOST_ROWS if rows is None else rows, seconds=MOST_SECONDS if seconds is None else seconds
        )
    if as_json:
        say_json({"columns": result.columns, "rows": result.rows, "truncated": result.truncated})
    else:
        for row in (result.columns, *result.rows):
            say("\t".join(map(cell_text, row)))
    if result.truncated:
        note(f"Only the first {len(result.rows)} rows are shown. Raise --rows for more.")
