"""`conflicts`: sentences that cannot all be true."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from explorer.cli.options import JsonOption, WorkspaceOption, open_workspace
from explorer.cli.output import say, say_json, source_of
from explorer.model.evidence import Document
from explorer.text import typed

if TYPE_CHECKING:
    from explorer.model.conflicts import Conflict, Side


def register(app: typer.Typer) -> None:
    app.command()(conflicts)


def conflicts(
    workspace: WorkspaceOption,
    node: Annotated[str | None, typer.Argument(parser=typed, metavar="[NODE]", help="Only those about it.")] = None,
    settled: Annotated[bool, typer.Option("--settled", help="Those that you have settled instead.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the facts that contradict each other, with their quotes. Answer each with `edit settle`."""
    with open_workspace(workspace) as opened:
        ids = None if node is None else {opened.graph.meant(node).id}
        found = opened.edits.settled() if settled else opened.conflicts(ids)
        ledger = opened.views.ledger()
    found = [conflict for conflict in found if ids is None or ids & conflict.nodes]
    if as_json:
        say_json({"conflicts": list(map(_conflict_json, found))})
    else:
        say(
            "\n\n".join(_in_words(each, ledger) for each in found)
            or f"No {'settled' if settled else 'open'} conflicts."
        )


def _conflict_json(conflict: "Conflict") -> dict[str, Any]:
    verdict = conflict.verdict and {"kept": conflict.verdict.kept, "note": conflict.verdict.note}
    sides = list(map(_side_json, conflict.sides))
    return {"id": conflict.id, "kind": conflict.kind, "about": conflict.about, "sides": sides, "verdict": verdict}


def _side_json(side: "Side") -> dict[str, Any]:
    relation = side.relation
    first, *others = (
        {"document": q.document, "page": q.page, "quote": q.text, "start": q.start, "end": q.end, "date": q.date}
        for q in side.quotes
    )
    ends = {"source": relation.source, "source_name": side.source.name}
    ends |= {"target": relation.target, "target_name": side.target.name}
    fact = {"type": relation.type, "negated": relation.negated, **relation.qualifiers.stated}
    return first | ends | fact | {"also": others}


def _in_words(conflict: "Conflict", ledger: Mapping[str, Document]) -> str:
    lines, verdict = [f"{conflict.id}  {conflict.about}"], conflict.verdict
    for number, side in enumerate(conflict.sides, 1):
        quote, more = side.quote, len(side.quotes) - 1
        mark = "" if not verdict else " [kept]" if number in verdict.kept else " [overruled]"
        source = ", ".join(filter(None, (source_of(quote, ledger), quote.date, f"and {more} more" * bool(more))))
        lines += [f"  {number}. {side.claim()}{mark}", f"     “{' '.join(quote.text.split())}” ({source})"]
    return "\n".join([*lines, *([f"  Note: {verdict.note}"] if verdict and verdict.note else [])])
