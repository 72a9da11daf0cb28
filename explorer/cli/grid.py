"""`grid`: the same questions to every document, as a spreadsheet."""

from pathlib import Path
from typing import Annotated

import typer

from explorer.cli import options
from explorer.cli.flag_groups import with_groups
from explorer.cli.llm_options import LlmFlags
from explorer.cli.options import FilterFlags, JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import note, progress_display, require_yes, say, say_json
from explorer.errors import InputError
from explorer.model.grid import Cell, Grid
from explorer.text import shortened


def register(app: typer.Typer) -> None:
    app.command()(grid)


@with_groups
def grid(
    workspace: WorkspaceOption,
    questions: Annotated[
        Path | None, typer.Argument(help="A text file with one question a line. Without it, the window's questions.")
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="The .xlsx file to write.")] = None,
    hide: options.HideOption = None,
    exclude: options.ExcludeOption = None,
    hidden_text: options.HiddenTextOption = False,
    *,
    filters: FilterFlags,
    values: Annotated[
        bool, typer.Option("--values", help="Have an LLM pick a short value out of each quote. --llm and -c imply it.")
    ] = False,
    llm_flags: LlmFlags,
    yes: options.YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Ask every document the same questions: a row for each document, and in each cell a quote or a blank."""
    if not out and (hide or exclude or not as_json):
        raise typer.BadParameter(
            "Name the file to write. Only --json, with nothing withheld, needs none.", param_hint="--out"
        )
    llm = llm_flags.chosen() if values or any(llm_flags) else None
    asked = options.read_questions(questions) if questions else None
    with open_workspace(workspace) as opened:
        grids = opened.grid
        if out:
            grids.check_target(out)
        within = filters.within(opened)
        hidden, excluded = options.hidden_ids(opened, hide), exclude or ()
        if not grids.cleared(grids.rows(within), hidden=hidden, excluded=excluded).documents:
            raise InputError("There is no document to ask. Check the filters, and what is withheld.")
        with progress_display() as progress:
            filled = grids.fill(asked, within=within, hidden_text=hidden_text, progress=progress)
        if llm:
            estimate = grids.estimate(filled, llm, hidden=hidden, excluded=excluded)
            note(str(estimate))
            if estimate.remote and estimate.usage.requests and not yes:
                require_yes("Send?")
            with progress_display() as progress:
                filled = grids.add_values(filled, llm, hidden=hidden, excluded=excluded, progress=progress)
        if out:
            filled = grids.export(filled, out, hidden=hidden, excluded=excluded)
    say_json(_grid_json(filled)) if as_json else _print_counts(filled)
    for warning in filled.warnings:
        note(warning)
    if out:
        note(f"Wrote {out}. Rows: {len(filled.documents):,}.")


def _print_counts(filled: Grid) -> None:
    for column in filled.columns:
        counts = {"answered": column.count("answer"), "doubtful": column.count("doubtful")}
        counts |= {"blank": column.count("blank"), "not read": column.count("unread")}
        counts |= {"in another language": column.count("foreign"), "withheld": column.count("withheld")}
        say(f"{shortened(column.question, 60)}  {', '.join(f'{n:,} {name}' for name, n in counts.items() if n)}")


def _grid_json(filled: Grid) -> dict[str, object]:
    rows = [
        {"document": each.path, "cells": [_cell_json(column.cells[each.path]) for column in filled.columns]}
        for each in filled.documents
    ]
    return {"questions": [column.question for column in filled.columns], "rows": rows, "warnings": filled.warnings}


def _cell_json(cell: Cell) -> dict[str, object]:
    place = {name: cell.quote and getattr(cell.quote, name) for name in ("page", "start", "end")}
    return {"state": cell.state, "quote": cell.quote and cell.quote.text, **place, "value": cell.value or None}
