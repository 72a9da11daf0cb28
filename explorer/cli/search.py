"""`search`, `path` and `themes`: questions that need no LLM."""

import textwrap
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli import options
from explorer.cli.flag_groups import with_groups
from explorer.cli.options import FilterFlags, JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import card_line, note, say, say_json, source_of
from explorer.model.evidence import Document, place
from explorer.model.graph import Hop, is_hidden
from explorer.model.schema import is_directed
from explorer.model.search import Mode, SearchResult
from explorer.model.wording import qualified, user_marks
from explorer.text import typed


def register(app: typer.Typer) -> None:
    for command in (search, path, themes):
        app.command()(command)


@with_groups
def search(
    workspace: WorkspaceOption,
    question: Annotated[str | None, typer.Argument()] = None,
    questions: Annotated[Path | None, typer.Option(metavar="FILE", help="One question a line, in UTF-8.")] = None,
    mode: Annotated[Mode, typer.Option(help="Hybrid uses whatever is indexed so far.")] = "hybrid",
    k: Annotated[int, typer.Option("-k", min=1, help="How many passages.")] = 10,
    *,
    filters: FilterFlags,
    types: options.TypeOption = None,
    dated_only: options.DatedOnlyOption = False,
    max_distance: Annotated[
        float | None, typer.Option(min=0, max=2, help="Drop passages further than this in cosine distance.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Find the passages that answer a question."""
    if (question is None) == (questions is None):
        raise typer.BadParameter("Give either a question or --questions FILE.")
    asked = options.read_questions(questions) if questions else [typed(question or "")]
    warned: set[str] = set()
    with open_workspace(workspace) as opened:
        within = replace(filters.within(opened), types=tuple(types or ()), undated=not dated_only)
        for text in asked:
            result = opened.search(text, mode=mode, k=k, within=within, max_distance=max_distance)
            for warning in result.warnings:
                if warning not in warned:
                    warned.add(warning)
                    note(f"Warning: {warning}")
            if as_json:
                say_json(_result_json(result, opened.views.ledger()))
            else:
                _print_result(result, opened.views.ledger(), with_question=bool(questions))


def _result_json(result: SearchResult, ledger: Mapping[str, Document]) -> dict[str, object]:
    hits = [
        {
            name: getattr(hit.passage, name)
            for name in ("document", "page", "heading", "context", "start", "end", "text")
        }
        | {"score": round(hit.score, 4), "why": hit.why}
        | {"date": hit.date, "kind": getattr(ledger.get(hit.passage.document), "kind", None)}
        | {"copies": hit.copies, "undated": hit.undated, "hidden": is_hidden(hit.passage, ledger)}
        for hit in result.hits
    ]
    return {
        "question": result.question,
        "elapsed_ms": round(result.elapsed_ms, 2),
        "relevant": result.relevant,
        "warnings": result.warnings,
        "answers": [
            {"document": own.document, "page": own.page, "start": own.start, "end": own.end, "quote": own.text}
            | {"hidden": is_hidden(own, ledger)}
            for own in result.answers
        ],
        "silent": result.silent,
        "hits": hits,
    }


def _print_result(result: SearchResult, ledger: Mapping[str, Document], *, with_question: bool) -> None:
    if with_question:
        say(f"? {result.question}")
    if not result.hits:
        say("Nothing in this workspace matches the question.")
    elif not (result.relevant or result.silent):
        say("Nothing in this workspace seems to be about this. The nearest passages:")
    elif result.silent:
        say(f"No answer to this was found in {', '.join(result.silent)}. The nearest passages:")
    for answer in result.answers:
        say(textwrap.fill(f"“{' '.join(answer.text.split())}”", 100))
        say(f"   {source_of(answer, ledger)}\n")
    for rank, hit in enumerate(result.hits, 1):
        heading = f" › {hit.passage.heading}" if hit.passage.heading else ""
        say(f"{rank}. {source_of(hit.passage, ledger)}{heading}  ({hit.score:.2f})")
        if (document := ledger.get(hit.passage.document)) and (card := card_line(document)):
            say(f"   {card}")
        if hit.undated:
            say("   Undated, so the date filter could not judge it")
        if hit.copies:
            say(_excerpt(f"Same text in {len(hit.copies)} more: {', '.join(hit.copies)}"))
        say(_excerpt(hit.passage.text))
        say(f"   Found by: {', '.join(hit.why)}\n" if hit.why else "")


def _excerpt(text: str) -> str:
    return textwrap.fill(
        " ".join(text.split()), 100, initial_indent="   ", subsequent_indent="   ", max_lines=5, placeholder=" …"
    )


def path(
    start: Annotated[str, typer.Argument(metavar="A")],
    goal: Annotated[str, typer.Argument(metavar="B")],
    workspace: WorkspaceOption,
    k: Annotated[int, typer.Option("-k", min=1, help="How many paths.")] = 3,
    as_json: JsonOption = False,
) -> None:
    """Show how two nodes are tied, with a quote for each hop."""
    with open_workspace(workspace) as opened:
        paths, ledger = opened.graph.paths(typed(start), typed(goal), k), opened.views.ledger()
    if as_json:
        say_json({"paths": [[_hop_json(hop) for hop in hops] for hops in paths]})
        return
    if not paths:
        say("No path: the documents do not tie these two.")
    for rank, hops in enumerate(paths, 1):
        say(f"Path {rank}")
        for hop in hops:
            arrow = "→" if is_directed(hop.relation.type) else "—"
            verb = f"NOT {hop.relation.type}" if hop.relation.negated else hop.relation.type
            words = qualified(verb, hop.relation.type, hop.relation.qualifiers)
            say(f"  {hop.source.name} —{words}{arrow} {hop.target.name}")
            for quote in hop.quotes[:1]:
                source = ", ".join([source_of(quote, ledger), *user_marks([quote])])
                say(f"    “{' '.join(quote.text.split())}” ({source})")


def _hop_json(hop: Hop) -> dict[str, object]:
    from explorer.export.json_graph import relation_json

    return relation_json(hop.relation, hop.quotes) | {"source_name": hop.source.name, "target_name": hop.target.name}


def themes(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Say what is in the workspace: its themes, with their main entities and key passages."""
    with open_workspace(workspace) as opened:
        found = opened.graph.themes()
        nodes = opened.graph.nodes([node for theme in found for node in theme.nodes[:8]])
        passages = opened.graph.passages([passage for theme in found for passage in theme.passages])
    if not (found or as_json):
        say("No themes: too little in this workspace is tied together.")
    rows = []
    for theme in found:
        names = [nodes[node].name for node in theme.nodes[:8]]
        key = [passages[passage] for passage in theme.passages]
        quoted = [{"document": passage.document, "page": passage.page, "text": passage.text} for passage in key]
        rows.append({"label": theme.label, "summary": theme.summary, "entities": names, "passages": quoted})
        if not as_json:
            say(f"{theme.label}  ({len(theme.nodes)} nodes)")
            say(_excerpt(theme.summary or ", ".join(names)))
            say(f"   Read: {'; '.join(dict.fromkeys(place(passage.document, passage.page) for passage in key))}\n")
    if as_json:
        say_json({"themes": rows})
