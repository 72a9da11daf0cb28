"""`dossier` and `timeline`: what the documents say of an entity, and when things happened."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli import options
from explorer.cli.findings import LanguageOption
from explorer.cli.options import JsonOption, WorkspaceOption, make_filter, open_workspace
from explorer.cli.output import note, say, say_json, source_of
from explorer.model.evidence import Document
from explorer.model.graph import Quote, is_hidden
from explorer.model.timeline import SECTION_LINES, Event
from explorer.text import typed


def register(app: typer.Typer) -> None:
    app.command()(dossier)
    app.command()(timeline)


def dossier(
    node: Annotated[str, typer.Argument(help="A name, an id or a registration number.")],
    workspace: WorkspaceOption,
    out: Annotated[Path, typer.Option("--out", "-o", help="The .docx, .html or .md file to write.")],
    whole: Annotated[bool, typer.Option("--all", help=f"Do not cut a list after {SECTION_LINES} lines.")] = False,
    language: LanguageOption = "en",
    hide: options.HideOption = None,
    exclude: options.ExcludeOption = None,
    hidden_text: options.HiddenTextOption = False,
    paths: options.InOption = None,
    tags: options.TagOption = None,
) -> None:
    """Write one page on an entity, with a source for each line."""
    with open_workspace(workspace) as opened:
        report = opened.export_dossier(
            typed(node),
            out,
            language=language,
            limit=None if whole else SECTION_LINES,
            hidden=options.hidden_ids(opened, hide),
            excluded=exclude or (),
            hidden_text=hidden_text,
            within=make_filter(paths, tags) or None,
        )
    note(f"Wrote {report.file}, with {report.sources} sources.")
    for sentence in report.left_out:
        note(sentence)


def timeline(
    workspace: WorkspaceOption,
    nodes: Annotated[list[str] | None, typer.Argument(metavar="[NODE]...", help="With none, the whole folder.")] = None,
    language: LanguageOption = "en",
    paths: options.InOption = None,
    tags: options.TagOption = None,
    as_json: JsonOption = False,
) -> None:
    """List dated facts and documents, oldest first."""
    with open_workspace(workspace) as opened:
        found = opened.timeline(*map(typed, nodes or ()), within=make_filter(paths, tags) or None, language=language)
        ledger = opened.views.ledger()
    if as_json:
        undated = {"facts": found.undated_facts, "documents": found.undated_documents}
        say_json({"events": [_event_json(event, ledger) for event in found.events], "undated": undated})
        return
    for event in found.events:
        source = "".join(f"  [{source_of(quote, ledger)}]" for quote in event.quotes[:1])
        say(f"{event.date:10}  {' '.join(event.text.split())}{source}")
    note(
        f"Events: {len(found.events)}. With no date: {found.undated_facts} facts, {found.undated_documents} documents."
    )


def _event_json(event: Event, ledger: Mapping[str, Document]) -> dict[str, object]:
    first, *others = event.quotes or [None]
    return {
        "date": event.date,
        "text": event.text,
        "kind": event.kind,
        "hidden": bool(first and is_hidden(first, ledger)),
        **_source(first),
        "also": list(map(_source, others)),
    }


def _source(quote: Quote | None) -> dict[str, object]:
    return {"document": quote and quote.document, "page": quote and quote.page, "quote": quote and quote.text}
