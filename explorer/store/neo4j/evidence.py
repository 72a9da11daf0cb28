"""Documents with their text, passages and uses of names."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple
from functools import partial
from typing import Any

from explorer.batches import batches
from explorer.model.evidence import Document, DocumentEvidence, Findings, Mention, Passage, block_of
from explorer.model.facts import Statement
from explorer.store.neo4j.database import WORKSPACE, Database, Transaction
from explorer.store.neo4j.layout import PREFIX_LENGTH, SEGMENT_LENGTH, document_id, seek, segment_id
from explorer.store.neo4j.marks import PENDING_BLOCKS, STALE_NODES
from explorer.store.neo4j.passages import CREATE_PASSAGES, PASSAGE, passage_from, passage_rows
from explorer.store.neo4j.search import passage_label
from explorer.store.neo4j.uses import mentions_from, name_from, statements_from, use_rows

_DOCUMENTS_AT_ONCE = 500
_DOCUMENT = "[d.path, d.title, d.state, d.reason, d.encoding, d.date, d.stamp]"
_CHOSEN = f"UNWIND $ids AS id {seek('d', 'Document', '= $w + id')}"
_ITS_TEXT = seek("t", "Text", "STARTS WITH $w + id")
_ITS_PASSAGES = f"UNWIND d.passages AS passage {seek('p', 'Passage', '= $w + passage')}"
_ITS_USES = f"UNWIND d.forms AS form {seek('u', 'Use', '= $w + form + id')}"


class Neo4jEvidence:
    def __init__(self, database: Database) -> None:
        self._database = database

    def documents(self) -> list[Document]:
        rows = self._database.read(f"{seek('d', 'Document', 'STARTS WITH $w')} RETURN d.path, {_DOCUMENT}")
        return [Document(*values) for _, values in sorted(rows)]

    def text(self, path: str) -> str:
        query = f"WITH $id AS id {_ITS_TEXT} RETURN t.content ORDER BY t._key"
        return "".join(self._database.column(query, id=document_id(path)))

    def load(self, paths: Collection[str]) -> list[DocumentEvidence]:
        rows = self._database.read(
            f"""{_CHOSEN} RETURN d.path, {_DOCUMENT}, d.page_starts,
            COLLECT {{ {_ITS_TEXT} RETURN t.content ORDER BY t._key }},
            COLLECT {{ {_ITS_PASSAGES} RETURN [{PASSAGE}] }},
            COLLECT {{ {_ITS_USES} RETURN [u.name, u.mentions, u.statements] }}""",
            ids=list(set(map(document_id, paths))),
        )
        return [
            DocumentEvidence(
                Document(*document), "".join(text), tuple(pages), tuple(map(passage_from, passages)), _findings(uses)
            )
            for _, document, pages, text, passages, uses in sorted(rows)
        ]

    def passages(self, ids: Collection[str]) -> dict[str, Passage]:
        query = f"UNWIND $ids AS id {seek('p', 'Passage', '= $w + id')}"
        return {row[0]: passage_from(row) for row in self._database.table(query, PASSAGE, ids=list(ids))}

    def replace(self, batch: Sequence[DocumentEvidence]) -> None:
        rows = list(map(_document_row, batch))
        names = (name for evidence in batch for name in evidence.findings.names)
        blocks = {block_of(form) for name in names for form in (name.form, name.stands_for) if form}

        def work(transaction: Transaction) -> None:
            old_blocks = _delete(transaction, [row["id"] for row in rows])
            transaction.run(_CREATE_DOCUMENTS + CREATE_PASSAGES, rows=rows, searched=passage_label(self._database))
            PENDING_BLOCKS.change(transaction, add=blocks | old_blocks)

        self._database.change(work)

    def remove(self, paths: Collection[str]) -> None:
        def work(ids: list[str], transaction: Transaction) -> None:
            PENDING_BLOCKS.change(transaction, add=_delete(transaction, ids))

        # The server holds a transaction in memory, so a large folder goes in parts.
        for ids in batches(set(map(document_id, paths)), _DOCUMENTS_AT_ONCE):
            self._database.change(partial(work, ids))

    def restamp(self, stamps: Mapping[str, str]) -> None:
        self._database.write(
            f"UNWIND $rows AS row {seek('d', 'Document', '= $w + row[0]')} SET d.stamp = row[1]",
            revises=False,
            rows=[[document_id(path), stamp] for path, stamp in stamps.items()],
        )

    def prune(self) -> None:
        def work(transaction: Transaction) -> None:
            PENDING_BLOCKS.compact(transaction)
            STALE_NODES.compact(transaction)
            if not leftovers:
                return
            for kind in ("Vector", "Record"):
                transaction.run(
                    f"""{seek("n", kind, "STARTS WITH $w")} AND n.digest <> ''
                    AND NOT EXISTS {{ {seek("p", "Passage", "= $w + n.digest", "_digest")} }} DETACH DELETE n"""
                )
            transaction.run(f"{WORKSPACE} SET w.has_leftovers = false")

        leftovers = self._database.state().has_leftovers
        self._database.change(work, revises=leftovers)


_CREATE_DOCUMENTS = """UNWIND $rows AS row
WITH row, row.id AS id, row.document[0] AS path, row.document[5] AS date
CREATE (:GraphRAG_Document {
    _key: $w + id, workspace: $workspace, path: path, title: row.document[1], state: row.document[2],
    reason: row.document[3], encoding: row.document[4], date: date, stamp: row.document[6], page_starts: row.pages,
    passages: [p IN row.passages | p[0]], forms: [u IN row.uses | u[0]]
})
FOREACH (t IN row.text | CREATE (:GraphRAG_Text {_key: $w + t[0], content: t[1]}))
FOREACH (u IN row.uses | CREATE (:GraphRAG_Use {
    _key: $w + u[0] + id, _target: $w + u[1], document: path, date: date, name: u[2], mentions: u[3], statements: u[4],
    stated: u[5], passages: u[6]
}))
"""


def _document_row(evidence: DocumentEvidence) -> dict[str, Any]:
    id_, text = document_id(evidence.document.path), evidence.text
    return {
        "id": id_,
        "document": astuple(evidence.document),
        "pages": evidence.page_starts,
        "text": [
            [segment_id(id_, start // SEGMENT_LENGTH), text[start : start + SEGMENT_LENGTH]]
            for start in range(0, len(text), SEGMENT_LENGTH)
        ],
        "uses": use_rows(evidence),
        "passages": list(passage_rows(evidence)),
    }


def _delete(transaction: Transaction, ids: list[str]) -> set[str]:
    """Returns the blocks of the names that went."""
    ids = [id_ for (id_,) in transaction.run(f"{_CHOSEN} RETURN id", ids=ids)]
    if not ids:
        return set()
    names = transaction.run(
        f"""{_CHOSEN} {_ITS_USES} WITH u, form, substring(u._target, {PREFIX_LENGTH}) AS target
        DETACH DELETE u RETURN collect(form) + collect(target)""",
        ids=ids,
    )
    subjects = f"UNWIND p._about AS key {seek('s', 'Subject', '= $w + key')}"
    transaction.run(f"{_CHOSEN} {_ITS_PASSAGES} {subjects} DETACH DELETE s", ids=ids)
    transaction.run(f"{_CHOSEN} {_ITS_PASSAGES} DETACH DELETE p", ids=ids)
    transaction.run(f"UNWIND $ids AS id {_ITS_TEXT} DETACH DELETE t", ids=ids)
    transaction.run(f"{_CHOSEN} DETACH DELETE d", ids=ids)
    transaction.run(f"{WORKSPACE} SET w.has_leftovers = true")
    return set(map(block_of, names[0][0]))


def _findings(uses: Sequence[Sequence[str]]) -> Findings:
    names, mentions = [], []
    statements: dict[int, Statement] = {}
    for stored_name, stored_mentions, stored_statements in uses:
        names.append(name := name_from(stored_name))
        mentions += [Mention(name.form, m.start, m.end, m.passage) for m in mentions_from(stored_mentions)]
        statements |= {s.position: s.statement(name.form) for s in statements_from(stored_statements) if s.outward}
    mentions.sort(key=lambda mention: (mention.start, mention.end, mention.form))
    return Findings(tuple(names), tuple(mentions), tuple(statements[position] for position in sorted(statements)))
