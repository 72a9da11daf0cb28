"""Nodes and relations as flat rows, and those rows as CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from explorer.export.content import Content
from explorer.model.facts import Qualifiers
from explorer.model.wording import qualified

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Also after a semicolon or a tab, where a spreadsheet set for another country begins a new cell.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")


class NodeRow(NamedTuple):
    id: str
    label: str
    type: str
    aliases: str
    mentions: int
    documents: int
    importance: float
    theme: str
    description: str
    note: str


class RelationRow(NamedTuple):
    """The type is called `relation`, because Gephi keeps `type` for the direction of an edge."""

    source: str
    target: str
    source_name: str
    label: str
    target_name: str
    relation: str
    negated: bool
    weight: float
    support: int
    document: str
    page: int | None
    quote: str
    origin: str
    confidence: float | None
    history: str
    qualifiers: Qualifiers

    @property
    def cells(self) -> dict[str, Any]:
        """By the names of `RELATION_COLUMNS`."""
        cells = self._asdict()
        for name, value in cells.pop("qualifiers")._asdict().items():
            # GraphML gives a column one type, so a whole number must not pass for an integer.
            cells[name] = float(value) if type(value) is int else printable(value) if isinstance(value, str) else value
        return cells


RELATION_COLUMNS = (*(name for name in RelationRow._fields if name != "qualifiers"), *Qualifiers._fields)


def printable(text: str) -> str:
    """The text with a space for each character that XML forbids."""
    return _UNPRINTABLE.sub(" ", text)


def node_rows(content: Content) -> Iterator[NodeRow]:
    for node in content.nodes:
        yield NodeRow(
            id=node.id,
            label=printable(node.name),
            type=printable(node.type),
            aliases=printable(" | ".join(node.aliases)),
            mentions=node.mentions,
            documents=node.documents,
            importance=round(float(node.importance), 6),
            theme=printable(content.theme_label(node.id)),
            description=printable(node.description),
            note=printable(node.note),
        )


def relation_rows(content: Content) -> Iterator[RelationRow]:
    names = {node.id: printable(node.name) for node in content.nodes}
    for relation in content.relations:
        quote = next(iter(content.evidence.get(relation.key, ())), None)
        yield RelationRow(
            source=relation.source,
            target=relation.target,
            source_name=names[relation.source],
            label=printable(content.label(relation)),
            target_name=names[relation.target],
            relation=printable(relation.type),
            negated=bool(relation.negated),
            weight=round(float(relation.weight), 6),
            support=relation.support,
            document=printable(quote.document) if quote else "",
            page=quote.page if quote else None,
            quote=printable(quote.text) if quote else "",
            origin=relation.origin,
            confidence=float(quote.confidence) if quote else None,
            history=printable(
                " | ".join(qualified("", relation.type, v, schema=content.schema) for v in relation.history)
            ),
            qualifiers=relation.qualifiers,
        )


def node_table(content: Content) -> list[str]:
    return csv_lines(NodeRow._fields, node_rows(content))


def relation_table(content: Content) -> list[str]:
    return csv_lines(RELATION_COLUMNS, (list(row.cells.values()) for row in relation_rows(content)))


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(header)
    writer.writerows([safe_cell(value) for value in row] for row in rows)
    # Without the byte order mark, Excel reads UTF-8 as the system's code page.
    return ["\ufeff", table.getvalue()]


def safe_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value
