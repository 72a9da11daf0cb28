"""`coverage` and `columns`: the tests of checklists counted, and how their tables were read."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from explorer.cli import options
from explorer.cli.options import JsonOption, WorkspaceOption, make_filter, open_workspace
from explorer.cli.output import note, say, say_json
from explorer.errors import InputError
from explorer.model.evidence import HEADING_JOINT
from explorer.text import typed


def register(app: typer.Typer) -> None:
    app.command()(coverage)
    app.command()(columns)


def coverage(
    workspace: WorkspaceOption,
    rows: Annotated[Literal["article", "layer", "set"], typer.Option(help="What a row is.")] = "set",
    by: Annotated[Literal["tag", "status", "priority"], typer.Option(help="What the columns are.")] = "tag",
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write an XLSX workbook.")] = None,
    paths: options.InOption = None,
    tags: options.TagOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count the tests of checklists, and list those that say the same."""
    within = make_filter(paths, tags) or None
    with open_workspace(workspace) as opened:
        checklists = opened.checklists
        found = checklists.export_coverage(out, rows, by, within) if out else checklists.coverage(rows, by, within)
    table = [
        ([node.name for node in row.trail], len(row.tests), dict(zip(found.columns, map(len, row.cells), strict=True)))
        for row in found.rows
    ]
    twins = [[[node.name for node in (*test.trail, test.node)] for test in group] for group in found.duplicates]
    if as_json:
        say_json(
            {"rows": [{"path": path, "tests": n, "counts": cells} for path, n, cells in table], "duplicates": twins}
        )
    elif not out:
        for path, count, cells in table:
            listed = ", ".join(f"{name or f'no {by}'} {number}" for name, number in cells.items() if number)
            say(f"{count:5}  {HEADING_JOINT.join(path)}  ({listed or 'no tests'})")
        for group in twins:
            say("\n  ".join(["Near duplicates:", *map(HEADING_JOINT.join, group)]))
    note(f"Tests: {len(found.tests)}. Gaps: {found.gaps}. Groups of near duplicates: {len(twins)}.")


def columns(
    document: Annotated[str, typer.Argument(parser=typed, metavar="DOCUMENT", help="A path, as `status` lists it.")],
    workspace: WorkspaceOption,
    test: Annotated[int | None, typer.Option(min=0, help="The test's column, from 1. 0: it holds no tests.")] = None,
    table: Annotated[int, typer.Option(min=1, help="Which of the listed tables that is for.")] = 1,
) -> None:
    """Show how a checklist's tables were read, or say which column is the test. The choice is remembered."""
    with open_workspace(workspace) as opened:
        tables = next((each.tables for each in opened.status() if each.path == document), ())
        if table > len(tables):
            raise InputError(f"{document} has no table {table} that was read as a checklist.")
        if test is not None:
            opened.choose_test_column(document, tables[table - 1].key, test - 1 if test else None)
            tables = next((each.tables for each in opened.status() if each.path == document), ())
    for number, reading in enumerate(tables, 1):
        taken = "no tests" if reading.column is None else f"the test is column {reading.column + 1}"
        say(
            "\n  ".join(
                [f"Table {number}: {taken}{'' if reading.is_sure else ' (a guess)'}", *map(" | ".join, reading.rows)]
            )
        )
