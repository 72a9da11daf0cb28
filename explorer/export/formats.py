"""The one way in: choose the content, clear it, and write it in a format."""

import codecs
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from explorer.errors import InputError
from explorer.export.content import WORDS, Content
from explorer.export.excerpts import add_excerpts
from explorer.export.files import check_target, write_files
from explorer.export.graph_xml import gexf, graphml
from explorer.export.html_page import html_page
from explorer.export.json_graph import json_graph
from explorer.export.lead import lead_of
from explorer.export.names import names_by_language
from explorer.export.outline import add_outline
from explorer.export.selection import Limits, Part, select
from explorer.export.svg_picture import svg_picture
from explorer.export.tables import node_table, relation_table
from explorer.export.texts import add_documents
from explorer.garbage import fewer_collections
from explorer.gate import Clearance, Gate
from explorer.lang.detection import main_languages
from explorer.messages import Message
from explorer.model.dates import period
from explorer.model.graph import Point, Quote, RelationKey, Theme
from explorer.model.schema import SCHEMA, Schema
from explorer.store.protocol import Store

_LIMITS = {
    "html": Limits(nodes=5_000, relations=20_000, mentions=80, evidence=3),
    "json": Limits(mentions=None, evidence=None),
    "graphml": Limits(evidence=1),
    "gexf": Limits(evidence=1),
    "csv": Limits(evidence=1),
    "svg": Limits(nodes=5_000, relations=20_000),
}
_WHOLE_GRAPH_ON_A_SLIDE = Limits(nodes=45, relations=70, facts_alone=True)
FORMATS = tuple(_LIMITS)
_NODES_HEADER, _LONGEST_HEADER = b"id,label,type,aliases,mentions,", 100


@dataclass(frozen=True, slots=True)
class ExportReport:
    """`nodes` and `relations` count what was written. `left_out` holds sentences to show to the user."""

    files: tuple[Path, ...]
    nodes: int
    relations: int
    left_out: tuple[str, ...] = ()


@fewer_collections()
def export(
    store: Store,
    format: str,
    out: Path,
    *,
    nodes: Collection[str] | None = None,
    relations: Collection[RelationKey] | None = None,
    undrawn: Collection[str] = (),
    positions: Mapping[str, Point] | None = None,
    themes: Sequence[Theme] = (),
    title: str = "",
    about: Sequence[str] = (),
    question: str = "",
    answer: str = "",
    drew_on: Sequence[Quote | None] = (),
    recalled: Collection[Quote] = (),
    language: str = "",
    as_of: str | None = None,
    schema: Schema = SCHEMA,
    **clearance: Any,
) -> ExportReport:
    """Write the whole graph, or the given `nodes` and `relations`, to `out`.

    A page or a picture is headed by its `question`, or else by the nodes that it is `about`, or else by its `title`.
    A page opens on the quotes that it `drew_on`, under an LLM's `answer` if there is one. A picture is worded in the
    language of its question, or else in `language`. `clearance` takes the fields of a `Clearance`.
    The answer goes only if what it `recalled` from earlier in its chat may go too.
    With `as_of`, only the facts that may have held on that date go, with the values of that date.
    CSV makes a second file, for the nodes.
    """
    if format not in FORMATS:
        raise InputError(
            "There is no export format {format}. Choose one of {known}.", format=repr(format), known=list(FORMATS)
        )
    check_target(out)
    if as_of is not None:
        period(as_of)

    def gather() -> tuple[Content, list[str]]:
        gate = Gate(store, Clearance(**clearance))
        lead = lead_of(store, gate, question, answer if gate.admits(recalled) else "", drew_on)
        part = Part(nodes, relations, undrawn, about, lead.facts, as_of)
        limits = _WHOLE_GRAPH_ON_A_SLIDE if format == "svg" and not part else _LIMITS[format]
        content = select(store, gate, part, limits, schema)
        content.lead, content.placed, content.schema = lead, positions or {}, schema
        content.is_part = bool(part or gate.clearance.within)
        exported = {node.id: node for node in content.nodes}
        # Themes keep their places, and so their colours.
        content.themes = [gate.theme(theme, exported) for theme in themes]
        content.about = [node for node in about if node in exported]
        if format in ("html", "svg"):
            _add_names(store, content, main_languages(question)[0].code if question else language)
            subjects = ", ".join(content.name(exported[node]) for node in content.about)
            content.title = lead.question or subjects or gate.title(title)
            if as_of:
                words = WORDS[content.language]
                content.title = words["asOf"].format(title=content.title or words["graph"], date=as_of)
        if format == "json":
            add_documents(gate, content, quoted_only=bool(part))
        elif format == "html":
            quoted = chain(lead.quotes.values(), *content.mentions.values(), *content.evidence.values())
            content.cards = gate.cards(exported, {quote.document for quote in quoted})
            add_outline(store, gate, content)
            add_excerpts(store, gate, content)
        content.is_redacted = gate.withholds or bool(answer and not lead.answer)
        notes = _left_out(gate, content)
        if answer and not lead.answer:
            notes.append(Message("The answer was left out, since it drew on text that is withheld."))
        return content, notes

    content, left_out = store.snapshot(gather)
    files = _render(format, content, out)
    write_files(files)
    return ExportReport(tuple(files), len(content.nodes), len(content.relations), tuple(left_out))


def _add_names(store: Store, content: Content, language: str) -> None:
    content.script, content.language = language, language if language in WORDS else "en"
    content.names = {node.id: names_by_language(store, node, {language, *WORDS}) for node in content.nodes}


def _nodes_file(out: Path) -> Path:
    """The user did not name this file, so only an earlier one of ours may be replaced."""
    beside = out.with_name(f"{out.stem}.nodes.csv")
    check_target(beside)
    if beside.exists():
        with beside.open("rb") as file:
            if not file.readline(_LONGEST_HEADER).removeprefix(codecs.BOM_UTF8).startswith(_NODES_HEADER):
                raise InputError(
                    "The nodes would go to {path}, which is another file. Choose another name.", path=beside
                )
    return beside


def _render(format: str, content: Content, out: Path) -> dict[Path, Iterable[str]]:
    if format == "csv":
        return {out: relation_table(content), _nodes_file(out): node_table(content)}
    writers = {"html": html_page, "json": json_graph, "graphml": graphml, "gexf": gexf, "svg": svg_picture}
    return {out: writers[format](content)}


def _left_out(gate: Gate, content: Content) -> list[str]:
    notes = (
        Message("Less important nodes over this format's limit: {count:,}.", count=content.nodes_over_limit),
        Message("Weaker relations over this format's limit: {count:,}.", count=content.relations_over_limit),
    )
    return [*(note for note in notes if note.values["count"]), *gate.notes()]
