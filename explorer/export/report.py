"""The findings as a paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from explorer.export.content import WORDS
from explorer.export.names import names_by_language
from explorer.export.paper.typesetting import words_in
from explorer.export.selection import Limits, Part, select
from explorer.export.svg_picture import svg_picture
from explorer.gate import Gate
from explorer.gate.findings import Cleared
from explorer.lang.detection import main_languages
from explorer.model.findings import LOST, Drawing, Finding
from explorer.model.graph import Quote
from explorer.model.paper import Block, Line, Paper, heading, paragraph, picture, remark, rule
from explorer.model.schema import Schema
from explorer.store.protocol import Store

_DEEPEST_HEADING = 3
_ON_A_PAGE = Limits(nodes=60, relations=120)
_SHEET_WIDTH, _LOWEST_SHEET, _TALLEST_SHEET, _HEIGHT_FOR_A_NODE = 800, 170, 960, 32
"""Across an A4 page, names come out at about 8 points."""


def language_of_findings(findings: Sequence[Finding]) -> str:
    """That of the user's own words, and failing those, of what was pinned."""
    own = [each.note for each in findings] + [each.pin.title for each in findings if each.pin.kind == "heading"]
    code = main_languages(" ".join(own).strip() or " ".join(each.gist for each in findings))[0].code
    return code if code in WORDS else "en"


def report(store: Store, gate: Gate, findings: Sequence[Cleared], title: str, language: str, schema: Schema) -> Paper:
    words, blocks = words_in(language), list[Block]()
    level = 1 + any(each.finding.pin.kind == "heading" for each in findings)
    is_under_a_title = False
    for finding, is_whole in findings:
        pin = finding.pin
        if pin.title:
            blocks.append(heading(pin.title, 1 if pin.kind == "heading" else level))
        elif is_under_a_title:
            blocks.append(rule())
        is_under_a_title = bool(pin.title) and pin.kind != "heading"
        # A fact's own line stands for its title.
        lead = int(pin.kind == "fact" and not pin.title)
        blocks += pin.blocks[:lead]
        blocks += (paragraph(text) for text in finding.note.split("\n\n") if text.strip())
        blocks += (_under(block, level) for block in pin.blocks[lead:])
        if pin.drawing and (svg := drawn(store, gate, pin.drawing, language, schema)):
            blocks.append(picture(svg, words["asOf"].format(date=pin.drawing.as_of) if pin.drawing.as_of else ""))
        blocks += [] if is_whole else [remark(words["partly"])]
        blocks += map(remark, caveats(finding, language))
    remarks = {
        quote: said for each, _ in findings for quote in each.standings if (said := said_of(each, quote, language))
    }
    return Paper(gate.title(title) or words["findings"], blocks, date.today().isoformat(), language, remarks)


def caveats(finding: Finding, language: str) -> Iterator[Line]:
    """What a reader must know before relying on it. Smaller news of its files stands among the sources."""
    words = words_in(language)
    for standing in LOST:
        if lost := tuple(quote for quote in finding.lost if finding.standings[quote] == standing):
            yield Line(words[standing], lost)
    flags = {
        "hidden": finding.hidden,
        "erased": finding.erased,
        "outdated": finding.outdated,
        "undrawn": finding.undrawn,
    }
    yield from (Line(words[name]) for name, applies in flags.items() if applies)


def drawn(store: Store, gate: Gate, drawing: Drawing, language: str, schema: Schema) -> str:
    """As SVG, in the shape that the user gave it. Empty if none of its nodes may be drawn."""
    content = select(store, gate, Part(drawing.nodes, drawing.relations, day=drawing.as_of), _ON_A_PAGE, schema)
    content.placed = dict(zip(drawing.nodes, drawing.positions, strict=False))
    content.language, content.script, content.schema = language, language, schema
    content.names = {node.id: names_by_language(store, node, [language]) for node in content.nodes}
    height = min(_LOWEST_SHEET + _HEIGHT_FOR_A_NODE * len(content.nodes), _TALLEST_SHEET)
    return "".join(svg_picture(content, complex(_SHEET_WIDTH, height))) if content.nodes else ""


def _under(block: Block, level: int) -> Block:
    return replace(block, level=min(block.level + level, _DEEPEST_HEADING)) if block.kind == "heading" else block


def said_of(finding: Finding, quote: Quote, language: str) -> str:
    words = words_in(language)
    return f"{words.get(finding.standings[quote], '')} {words['hidden'] * (quote in finding.hidden)}".strip()
