"""A stored document made ready to read: its blocks, its outline and the entities that it names.

It needs no source file, so an attachment or a document whose file is gone reads like any other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from explorer.model.diagnosis import PYTHON_ENDINGS
from explorer.model.evidence import Document, DocumentEvidence, block_of
from explorer.model.parsed import CELL_SEPARATOR
from explorer.store.protocol import Store
from explorer.text import last_gap, shortened
from explorer.workspace.clauses import clause_from

_LONGEST_BLOCK = 4_000
_LONGEST_COLUMN_TITLE = 40
_FEW_HEADINGS = 3
_LONGEST_HEADING = 100
_ONLY_A_NUMBER = re.compile(r"(?:\S+ )?(?:\d+|[IVXL]+)\.?")
_LINE_END = re.compile(r":?$", re.MULTILINE)


Parts = dict[int, tuple[Literal["heading", "item"], int]]
"""The kind and the level of each heading and list item, by its offset. The title's level is 0."""


class TextBlock(NamedTuple):
    """`level` is a heading's rank, an item's depth, or the number of a line of source code.

    `columns` has the length of each column's longest cell.
    """

    kind: Literal["paragraph", "heading", "item", "header", "row", "line"]
    start: int
    end: int
    level: int = 0
    columns: tuple[int, ...] = ()

    def cells(self, text: str) -> Iterator[tuple[int, str]]:
        """Of a row, each with its offset in the document's `text`."""
        start = self.start
        for cell in text[self.start : self.end].split(CELL_SEPARATOR):
            yield start, cell
            start += len(cell) + len(CELL_SEPARATOR)


class Bookmark(NamedTuple):
    title: str
    level: int
    offset: int


class EntitySpan(NamedTuple):
    start: int
    end: int
    node: str
    name: str
    type: str


@dataclass(frozen=True, slots=True)
class Reading:
    document: Document
    text: str
    page_starts: tuple[int, ...]
    blocks: tuple[TextBlock, ...]
    outline: tuple[Bookmark, ...]
    bold: tuple[tuple[int, int], ...]
    code: tuple[tuple[int, int], ...]


def reading_of(evidence: DocumentEvidence) -> Reading:
    text, parts = evidence.text, _parts(evidence)
    if evidence.code == ((0, len(text)),) and evidence.document.path.lower().endswith(PYTHON_ENDINGS):
        return _listing(evidence, parts)
    blocks = tuple(_blocks(text, _bold_headings(evidence, parts) | parts))
    outline = _outline(text, blocks, every_clause=False)
    if len(outline) < _FEW_HEADINGS:
        outline = _outline(text, blocks, every_clause=True)
    return Reading(evidence.document, text, evidence.page_starts, blocks, tuple(outline), evidence.bold, evidence.code)


def _listing(evidence: DocumentEvidence, parts: Parts) -> Reading:
    text, names = evidence.text, {name.form: name.name for name in evidence.findings.names}
    lines = enumerate(re.finditer("^.*", text, re.MULTILINE), 1)
    blocks = tuple(
        TextBlock("line", start, min(start + _LONGEST_BLOCK, line.end()), number)
        for number, line in lines
        for start in range(line.start(), line.end(), _LONGEST_BLOCK)
    )
    outline = (
        Bookmark(names[mention.form].rpartition(".")[2], parts[mention.start][1], mention.start)
        for mention in evidence.findings.mentions
    )
    return Reading(evidence.document, text, (), blocks, tuple(outline), (), evidence.code)


def entities_in(store: Store, evidence: DocumentEvidence) -> list[EntitySpan]:
    """In the order of the text, none overlapping another, and with the user's corrections applied."""
    forms = {name.form for name in evidence.findings.names if name.role == "entity"}
    uses = store.derivation.names({block_of(form) for form in forms})
    ids = {use.name.form: use.node for use in uses if use.document == evidence.document.path and use.name.form in forms}
    nodes = store.graph.nodes(set(ids.values()))
    spans: list[EntitySpan] = []
    for mention in sorted(evidence.findings.mentions, key=lambda mention: (mention.start, -mention.end)):
        node = nodes.get(ids.get(mention.form, ""))
        if node and (not spans or spans[-1].end <= mention.start):
            spans.append(EntitySpan(mention.start, mention.end, node.id, node.name, node.type))
    return spans


def _parts(evidence: DocumentEvidence) -> Parts:
    findings = evidence.findings
    roles = {name.form: name.role for name in findings.names if name.role in ("document", "section", "item")}
    levels: dict[str, int] = {}
    for statement in sorted((s for s in findings.statements if s.type == "contains"), key=lambda s: s.start):
        is_nested = roles.get(statement.subject) == roles.get(statement.object)
        levels[statement.object] = levels.get(statement.subject, 0) + 1 if is_nested else 1
    return {
        mention.start: ("item" if roles[mention.form] == "item" else "heading", levels.get(mention.form, 0))
        for mention in findings.mentions
        if mention.form in roles
    }


def _bold_headings(evidence: DocumentEvidence, parts: Parts) -> Parts:
    """Many writers mark a heading only by a short line in bold. It ranks below the real ones."""
    text, level = evidence.text, 1 + max((level for kind, level in parts.values() if kind == "heading"), default=0)
    return {
        start: ("heading", level)
        for start, end in evidence.bold
        if end - start <= _LONGEST_HEADING and text[start - 1 : start] in ("", "\n") and _LINE_END.match(text, end)
    }


def _blocks(text: str, parts: Parts) -> Iterator[TextBlock]:
    def separators(line: re.Match[str]) -> int:
        return 0 if line.start() in parts else line[0].count(CELL_SEPARATOR)

    for count, run in groupby(re.finditer(r"[^\r\n]+", text), separators):
        lines = list(run)
        if count and len(lines) > 1:
            yield from _table(lines)
            continue
        for line in lines:
            (start, end), part = line.span(), parts.get(line.start())
            while end - start > _LONGEST_BLOCK and not part:
                cut = last_gap(text, start + 1, start + _LONGEST_BLOCK)
                yield TextBlock("paragraph", start, cut)
                start = cut
            yield TextBlock(part[0], start, end, part[1]) if part else TextBlock("paragraph", start, end)


def _table(lines: list[re.Match[str]]) -> Iterator[TextBlock]:
    lengths = [list(map(len, line[0].split(CELL_SEPARATOR))) for line in lines]
    columns = tuple(map(max, zip(*lengths, strict=True)))
    header = lines[0] if max(lengths[0]) <= _LONGEST_COLUMN_TITLE else None
    return (TextBlock("header" if line is header else "row", *line.span(), columns=columns) for line in lines)


def _outline(text: str, blocks: tuple[TextBlock, ...], *, every_clause: bool) -> list[Bookmark]:
    """The headings, and under each its clauses that have a caption. "Article 5" is joined to the title below it."""
    outline: list[Bookmark] = []
    level, awaits_title, is_numbered = 0, False, False
    for block in blocks:
        if block.kind == "heading" and block.level:
            title = shortened(text[block.start : block.end], 120)
            is_number = bool(_ONLY_A_NUMBER.fullmatch(title))
            if awaits_title and block.level == level and not is_number:
                outline[-1] = outline[-1]._replace(title=f"{outline[-1].title} {title}")
            else:
                outline.append(Bookmark(title, block.level, block.start))
            level, awaits_title = block.level, is_number
            is_numbered = any(map(str.isdigit, outline[-1].title))
            continue
        awaits_title = False
        clause = clause_from(text, block.start) if block.kind in ("paragraph", "item") else None
        if clause and (clause.is_captioned or every_clause):
            outline.append(Bookmark(clause.title, level + max(1, clause.depth - is_numbered), block.start))
    return outline
