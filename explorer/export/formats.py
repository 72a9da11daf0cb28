"""The one way in: choose the content, clear it, and write it in a format."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from explorer.errors import InputError
from explorer.export import preparation
from explorer.export.content import Content
from explorer.export.excerpts import add_excerpts
from explorer.export.files import check_target, write_files
from explorer.export.graph_xml import gexf, graphml
from explorer.export.html_page import html_page
from explorer.export.json_graph import json_graph
from explorer.export.selection import Limits, Scope, matching_paths, select
from explorer.export.svg_picture import svg_picture
from explorer.export.tables import node_table, relation_table
from explorer.messages import Message
from explorer.model.graph import Point, RelationKey, Theme
from explorer.model.schema import SCHEMA, Schema
from explorer.model.search import Filter
from explorer.store.protocol import Store

_LIMITS = {
    "html": Limits(nodes=5_000, relations=20_000, mentions=80, evidence=3),
    "json": Limits(mentions=None, evidence=None),
    "graphml": Limits(evidence=1),
    "gexf": Limits(evidence=1),
    "csv": Limits(evidence=1),
    "svg": Limits(nodes=5_000, relations=20_000),
}
FORMATS = tuple(_LIMITS)


@dataclass(frozen=True, slots=True)
class ExportReport:
    """`nodes` and `relations` count what was written. `left_out` holds sentences to show to the user."""

    files: tuple[Path, ...]
    nodes: int
    relations: int
    left_out: tuple[str, ...] = ()


def export(
    store: Store,
    format: str,
    out: Path,
    *,
    nodes: Collection[str] | None = None,
    relations: Collection[RelationKey] | None = None,
    hidden: Collection[str] = (),
    within: Filter | None = None,
    excluded: Sequence[str] = (),
    positions: Mapping[str, Point] | None = None,
    themes: Sequence[Theme] = (),
    title: str = "",
    answer: str = "",
    schema: Schema = SCHEMA,
) -> ExportReport:
    """Write the whole graph, or the given `nodes` and `relations`, to `out`.

    The names of `hidden` nodes are blotted out wherever they occur. `excluded` are globs of documents to leave out,
    with all that only they say. CSV makes a second file, for the nodes.
    """
    if format not in FORMATS:
        raise InputError(
            "There is no export format {format}. Choose one of {known}.", format=repr(format), known=list(FORMATS)
        )
    check_target(out)

    def gather() -> tuple[dict[str, frozenset[str]], Scope, Content]:
        matches = matching_paths(store, excluded)
        scope = Scope(nodes, relations, frozenset(hidden), within or None, frozenset().union(*matches.values()))
        content = select(store, scope, _LIMITS[format])
        content.title, content.answer, content.placed = title, answer, positions or {}
        content.schema = schema
        redact = preparation.redactor_for(store, scope)
        if format == "json":
            preparation.add_documents(store, scope, content)
        elif format == "html":
            add_excerpts(store, content, redact)
        preparation.add_themes(scope, content, themes)
        preparation.clear(scope, content, redact)
        return matches, scope, content

    matches, scope, content = store.snapshot(gather)
    files = _render(format, content, out)
    write_files(files)
    unmatched = [
        Message("No document matches {mask}, so it excluded nothing.", mask=glob)
        for glob in matches
        if not matches[glob]
    ]
    left_out = (*_left_out(scope, content), *unmatched)
    return ExportReport(tuple(files), len(content.nodes), len(content.relations), left_out)


def _render(format: str, content: Content, out: Path) -> dict[Path, Iterable[str]]:
    if format == "csv":
        return {out: relation_table(content), out.with_name(f"{out.stem}.nodes.csv"): node_table(content)}
    writers = {"html": html_page, "json": json_graph, "graphml": graphml, "gexf": gexf, "svg": svg_picture}
    return {out: writers[format](content)}


def _left_out(scope: Scope, content: Content) -> list[str]:
    notes = (
        Message("Less important nodes over this format's limit: {count:,}.", count=content.nodes_over_limit),
        Message("Weaker relations over this format's limit: {count:,}.", count=content.relations_over_limit),
        Message("Hidden nodes, their names blotted out: {count:,}.", count=len(scope.hidden)),
        Message("Excluded documents: {count:,}.", count=len(scope.excluded)),
    )
    return [note for note in notes if note.values["count"]]
