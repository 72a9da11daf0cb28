"""Documents with their text, passages and uses of names."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from explorer.batches import batches
from explorer.model.evidence import Document, DocumentEvidence, Findings, Passage, block_of
from explorer.model.facts import Statement
from explorer.store.index_entries import text_digest
from explorer.store.neo4j.database import WORKSPACE, Database, Transaction
from explorer.store.neo4j.layout import PREFIX_LENGTH, SEGMENT_LENGTH, document_id, seek, segment_id
from explorer.store.neo4j.marks import PENDING_BLOCKS, STALE_NODES
from explorer.store.neo4j.memory import Memory
from explorer.store.neo4j.passages import CREATE_PASSAGES, passage_rows
from explorer.store.neo4j.rows import CONTENTS, DOCUMENT, DOCUMENTS, PASSAGE, PASSAGES, values, written
from explorer.store.neo4j.search import passage_label
from explorer.store.neo4j.statements import CREATE_STATEMENTS, statement_rows, statements_from
from explorer.store.neo4j.uses import CREATE_USES, mentions_from, name_from, use_rows
from explorer.store.protocol import DocumentText, PassageSpan, TextEntry

_DOCUMENTS_AT_ONCE = 500
_CHOSEN = f"UNWIND $ids AS id {seek('d', 'Document', '= $w + id')}"
_ITS_TEXT = seek("t", "Text", "STARTS WITH $w + id")
_ITS_STATEMENTS = seek("s", "Statements", "STARTS WITH $w + id")
_ITS_PASSAGES = f"UNWIND d.passages AS passage {seek('p', 'Passage', '= $w + passage')}"
_ITS_USES = f"UNWIND d.forms AS form {seek('u', 'Use', '= $w + form + id')}"


class Neo4jEvidence:
    def __init__(self, database: Database, memory: Memory) -> None:
        self._database, self._memory = database, memory

    def documents(self) -> list[Document]:
        rows = self._database.read(f"{seek('d', 'Document', 'STARTS WITH $w')} RETURN d.path, [{DOCUMENT}]")
        return [DOCUMENTS.record(row) for _, row in sorted(rows)]

    def text(self, path: str) -> str:
        query = f"WITH $id AS id {_ITS_TEXT} RETURN t.content ORDER BY t._key"
        return "".join(self._database.column(query, id=document_id(path)))

    def text_entries(self) -> list[TextEntry]:
        query = f"{seek('d', 'Document', 'STARTS WITH $w')} AND d._text_digest <> ''"
        rows = self._database.table(query, "d.path, coalesce(d.date, ''), d._text_digest")
        return [TextEntry(path, date or None, digest) for path, date, digest in sorted(rows)]

    def texts(self, paths: Collection[str]) -> list[DocumentText]:
        rows = self._database.read(
            f"""{_CHOSEN} RETURN d.path, COLLECT {{ {_ITS_TEXT} RETURN t.content ORDER BY t._key }}, d.page_starts,
            COLLECT {{ {_ITS_PASSAGES} RETURN [p.start, p.end, p.id, p.tags] }}""",
            ids=list(set(map(document_id, paths))),
        )
        return [
            DocumentText(
                path,
                "".join(text),
                tuple(pages),
                tuple(PassageSpan(start, end, id_, tuple(tags)) for start, end, id_, tags in sorted(spans)),
            )
            for path, text, pages, spans in sorted(rows)
        ]

    def load(self, paths: Collection[str]) -> list[DocumentEvidence]:
        rows = self._database.read(
            f"""{_CHOSEN} RETURN d.path, [{DOCUMENT}], [{values("d", CONTENTS, "_contents")}],
            COLLECT {{ {_ITS_TEXT} RETURN t.content ORDER BY t._key }},
            COLLECT {{ {_ITS_PASSAGES} RETURN [{PASSAGE}] }},
            COLLECT {{ {_ITS_USES} RETURN [u._name, u._mentions] }},
            COLLECT {{ {_ITS_STATEMENTS} RETURN [s.positions, s.statements] }}""",
            ids=list(set(map(document_id, paths))),
        )
        return [
            CONTENTS.record(
                [
                    DOCUMENTS.record(document),
                    "".join(text),
                    tuple(map(PASSAGES.record, passages)),
                    _findings(*found),
                    *rest,
                ]
            )
            for _, document, rest, text, passages, *found in sorted(rows)
        ]

    def passages(self, ids: Collection[str]) -> dict[str, Passage]:
        def fetch(new: list[str]) -> list[Passage]:
            query = f"UNWIND $ids AS id {seek('p', 'Passage', '= $w + id')}"
            return [PASSAGES.record(row) for row, _ in self._database.table(query, f"[{PASSAGE}], p.id", ids=new)]

        return self._memory.records(Passage, ids, fetch)

    def replace(self, batch: Sequence[DocumentEvidence]) -> None:
        rows = list(map(_document_row, batch))
        names = (name for evidence in batch for name in evidence.findings.names)
        blocks = {block_of(form) for name in names for form in (name.form, name.stands_for) if form}

        def work(transaction: Transaction) -> None:
            old_blocks = _delete(transaction, [row["id"] for row in rows])
            transaction.run(_CREATE_DOCUMENTS, rows=rows, searched=passage_label(self._database))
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
            f"UNWIND $rows AS row {seek('d', 'Document', '= $w + row.id')} SET d.stamp = row.stamp",
            revises=False,
            rows=[{"id": document_id(path), "stamp": stamp} for path, stamp in stamps.items()],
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


_CREATE_DOCUMENTS = f"""UNWIND $rows AS row
WITH row, row.id AS id, row.path AS path, row.date AS date
CREATE (:GraphRAG_Document {{
    _key: $w + id, workspace: $workspace, _text_digest: row.digest, {written("row.document", DOCUMENTS)},
    {written("row.contents", CONTENTS, "_contents")}, passages: [p IN row.passages | p.id], forms: row.forms
}})
FOREACH (t IN row.text | CREATE (:GraphRAG_Text {{_key: $w + t.id, content: t.content}}))
{CREATE_USES}{CREATE_STATEMENTS}{CREATE_PASSAGES}"""


def _document_row(evidence: DocumentEvidence) -> dict[str, Any]:
    document, text = evidence.document, evidence.text
    id_ = document_id(document.path)
    return {
        "id": id_,
        "path": document.path,
        "date": document.date,
        "digest": text_digest(text),
        "document": DOCUMENTS.row(document),
        "contents": CONTENTS.row(evidence),
        "text": [
            {"id": segment_id(id_, start // SEGMENT_LENGTH), "content": text[start : start + SEGMENT_LENGTH]}
            for start in range(0, len(text), SEGMENT_LENGTH)
        ],
        "forms": [name.form for name in evidence.findings.names],
        "uses": list(use_rows(evidence)),
        "statements": list(statement_rows(evidence)),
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
    transaction.run(f"UNWIND $ids AS id {_ITS_STATEMENTS} DETACH DELETE s", ids=ids)
    transaction.run(f"{_CHOSEN} DETACH DELETE d", ids=ids)
    transaction.run(f"{WORKSPACE} SET w.has_leftovers = true")
    return set(map(block_of, names[0][0]))


def _findings(uses: Sequence[Sequence[str]], groups: Sequence[Sequence[str]]) -> Findings:
    names, mentions = [], []
    for stored_name, stored_mentions in uses:
        names.append(name := name_from(stored_name))
        mentions += [mention.of(name.form) for mention in mentions_from(stored_mentions)]
    statements: dict[int, Statement] = {}
    for positions, stored in groups:
        statements.update(zip(map(int, positions.split()), statements_from(stored), strict=True))
    mentions.sort(key=lambda mention: (mention.start, mention.end, mention.form))
    return Findings(tuple(names), tuple(mentions), tuple(statements[position] for position in sorted(statements)))
