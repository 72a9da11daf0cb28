"""`copy` moves a workspace between stores, and `cypher` queries one that lives in Neo4j."""

from dataclasses import asdict
from typing import Annotated

import typer

from explorer.cli.options import JsonOption, StoreOption, WorkspaceOption, open_workspace
from explorer.cli.output import note, progress_display, say, say_json
from explorer.text import typed


def register(app: typer.Typer) -> None:
    app.command()(copy)
    app.command()(cypher)


def copy(
    source: Annotated[str, typer.Argument(metavar="FROM", help="The workspace to copy.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="A new file, Neo4j address or folder.")],
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy a whole workspace to another store, with its evidence, vectors and corrections."""
    with open_workspace(source) as opened, progress_display() as progress:
        report = opened.copy_to(target, store=store, progress=progress)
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
