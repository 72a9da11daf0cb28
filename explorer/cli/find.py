"""`find`: every file that matches a query."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli import options
from explorer.cli.flag_groups import with_groups
from explorer.cli.options import FilterFlags, JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import card_line, note, progress_display, say, say_json
from explorer.model.matches import FileMatches, FindResult, Match
from explorer.text import shortened, typed

_MOST_VALUES = 8
_LEAD, _LONGEST_LINE = 70, 180


def register(app: typer.Typer) -> None:
    app.command()(find)


@with_groups
def find(
    query: Annotated[
        str, typer.Argument(help='Words, "phrases", AND, OR, NOT, brackets, NEAR/5, prefix*, near~, =exact.')
    ],
    workspace: WorkspaceOption,
    each: Annotated[int, typer.Option(min=0, metavar="N", help="How many matches to show from each file.")] = 3,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Also write every match to this .xlsx or .csv file.")
    ] = None,
    hide: Annotated[
        list[str] | None, typer.Option(parser=typed, metavar="NODE", help="Withhold this node from the written file.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(parser=typed, metavar="GLOB", help="Withhold such documents from the written file."),
    ] = None,
    hidden_text: options.HiddenTextOption = False,
    *,
    filters: FilterFlags,
    dated_only: options.DatedOnlyOption = False,
    as_json: JsonOption = False,
) -> None:
    """List every file that matches a query, with counts."""
    if (hide or exclude or hidden_text) and not out:
        raise typer.BadParameter("--hide, --exclude and --with-hidden-text apply to the file that --out writes.")
    query = typed(query)
    with open_workspace(workspace) as opened, progress_display() as progress:
        within = replace(filters.within(opened), undated=not dated_only)
        if out:
            hidden = options.hidden_ids(opened, hide)
            report = opened.export_matches(
                query, out, within=within, hidden=hidden, excluded=exclude or (), hidden_text=hidden_text
            )
        found = opened.find(query, within=within, each=each, progress=progress)
    if as_json:
        say_json(_result_json(found))
    else:
        _print_result(found)
    for warning in found.warnings:
        note(f"Warning: {warning}")
    if out:
        note(f"Wrote {_counted(report.count, 'match', 'matches')} in {_counted(report.total)} to {out}.")
        for sentence in (each for each in report.warnings if each not in found.warnings):
            note(sentence)


def _result_json(found: FindResult) -> dict[str, object]:
    return {
        "query": found.query,
        "total": found.total,
        "count": found.count,
        "searched": found.searched,
        "documents": list(map(_file_json, found.documents)),
        "facets": found.facets,
        "forms": found.forms,
        "unread": [{"path": each.path, "state": each.state, "reason": each.reason} for each in found.unread],
        "warnings": found.warnings,
    }


def _file_json(file: FileMatches) -> dict[str, object]:
    matches = [
        {
            "page": m.quote.page,
            "start": m.start,
            "end": m.end,
            "words": m.words,
            "quote": m.quote.text,
            "hidden": m.hidden,
        }
        for m in file.matches
    ]
    return (
        {"path": file.path, "count": file.count}
        | {name: getattr(file.document, name) for name in ("title", "kind", "date")}
        | {"undated": file.undated, "copies": file.copies, "matches": matches}
    )


def _print_result(found: FindResult) -> None:
    for file in found.documents:
        say(f"{file.path}  ({file.count})" if file.count else file.path)
        same = f"same text as {file.copies[0]}" if file.copies and file.copies[0] < file.path else ""
        if about := "; ".join(filter(None, ("undated" * file.undated, card_line(file.document), same))):
            say(f"   {about}")
        for match in () if same else file.matches:
            page = f"p. {match.quote.page}: " if match.quote.page else ""
            say(f"   · {page}{'(hidden text) ' * match.hidden}{_line(match)}")
    if found.documents:
        say()
    say(f"{found.total:,} of {_counted(found.searched)} match, in {_counted(found.count, 'place', 'places')}.")
    if undated := sum(file.undated for file in found.documents):
        say(f"Undated, so the date filter could not judge them: {undated:,}.")
    counted = {"matched": found.forms} | {facet: own for facet, own in found.facets.items() if any(own)}
    for name, counts in counted.items():
        values = [f"{value or 'none'} ({count:,})" for value, count in counts.items()]
        if values:
            more = f"; and {len(values) - _MOST_VALUES:,} more" if len(values) > _MOST_VALUES else ""
            say(f"   {name.capitalize()}: {'; '.join(values[:_MOST_VALUES])}{more}")
    if found.unread:
        say(f"{_counted(len(found.unread))} could not be read, or not wholly, and may match too:")
    for document in found.unread:
        say(f"   {document.path}: {document.reason or document.state}")


def _line(match: Match) -> str:
    text, start, end = match.quote.text, match.start - match.quote.start, match.end - match.quote.start
    lead = text[:start] if start <= _LEAD else "…" + text[start - _LEAD : start]
    return shortened(f"{lead}[{text[start:end]}]{text[end:]}", _LONGEST_LINE)


def _counted(count: int, one: str = "file", many: str = "files") -> str:
    return f"{count:,} {one if count == 1 else many}"
