"""Documents with their text, passages, names, mentions and statements."""

import json
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from explorer.model.evidence import BLOCK_LENGTH, Document, DocumentEvidence, Findings, Passage
from explorer.store.index_entries import text_digest
from explorer.store.protocol import DocumentText, PassageSpan, TextEntry
from explorer.store.sqlite import search
from explorer.store.sqlite.database import LISTED, Database, listed
from explorer.store.sqlite.ledger import Ledger
from explorer.store.sqlite.rows import (
    CONTENTS,
    DOCUMENTS,
    MENTIONS,
    NAME_COLUMNS,
    NAMES,
    PASSAGES,
    SEGMENT_LENGTH,
    STATEMENT_COLUMNS,
    STATEMENTS,
    columns,
    insert,
)

_DOCUMENT_COLUMNS = columns("d", DOCUMENTS)
_PASSAGES = f"SELECT d.path, {columns('p', PASSAGES)} FROM passages p JOIN documents d ON d.number = p.document"


class SqliteEvidence:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._ledger = Ledger({}, {})

    def documents(self) -> list[Document]:
        return list(self._current_ledger().documents.values())

    def text(self, path: str) -> str:
        with self._database.reading() as sql:
            return _text(sql, path)

    def text_entries(self) -> list[TextEntry]:
        return list(self._current_ledger().entries.values())

    def texts(self, paths: Collection[str]) -> list[DocumentText]:
        with self._database.reading() as sql:
            rows = sql.execute(
                f"SELECT number, path, page_starts FROM documents WHERE path IN {LISTED} ORDER BY path",
                (listed(paths),),
            ).fetchall()
            return [
                DocumentText(path, _text(sql, path), tuple(json.loads(pages)), _spans(sql, number))
                for number, path, pages in rows
            ]

    def load(self, paths: Collection[str]) -> list[DocumentEvidence]:
        with self._database.reading() as sql:
            rows = sql.execute(
                f"SELECT number, {_DOCUMENT_COLUMNS} FROM documents d WHERE path IN {LISTED} ORDER BY path",
                (listed(paths),),
            ).fetchall()
            return [_load(sql, number, DOCUMENTS.record(row)) for number, *row in rows]

    def passages(self, ids: Collection[str]) -> dict[str, Passage]:
        with self._database.reading() as sql:
            rows = sql.execute(f"{_PASSAGES} WHERE p.id IN {LISTED}", (listed(ids),))
            return {passage.id: passage for passage in map(PASSAGES.record, rows)}

    def replace(self, batch: Sequence[DocumentEvidence]) -> None:
        with self._database.changing() as sql:
            _remove(sql, [evidence.document.path for evidence in batch])
            _mark_pending(sql, _insert(sql, batch))

    def remove(self, paths: Collection[str]) -> None:
        with self._database.changing() as sql:
            _remove(sql, paths)

    def restamp(self, stamps: Mapping[str, str]) -> None:
        with self._database.changing(revises=False) as sql:
            sql.executemany("UPDATE documents SET stamp = ?2 WHERE path = ?1", stamps.items())
            sql.execute("UPDATE state SET restamps = restamps + 1")

    def prune(self) -> None:
        with self._database.reading() as sql:
            if not sql.execute("SELECT has_leftovers FROM state").fetchone()[0]:
                return
        with self._database.changing() as sql:
            sql.execute("DELETE FROM records WHERE digest != '' AND digest NOT IN (SELECT digest FROM passages)")
            search.prune(sql)
            sql.execute("UPDATE state SET has_leftovers = 0")

    def _current_ledger(self) -> Ledger:
        with self._database.reading() as sql:
            ledger = self._ledger = self._ledger.caught_up(sql)
        return ledger


def _text(sql: sqlite3.Connection, path: str) -> str:
    segments = sql.execute(
        "SELECT content FROM texts WHERE document = (SELECT number FROM documents WHERE path = ?) ORDER BY segment",
        (path,),
    )
    return "".join(content for (content,) in segments)


def _spans(sql: sqlite3.Connection, document: int) -> tuple[PassageSpan, ...]:
    rows = sql.execute("SELECT start, end, id, tags FROM passages WHERE document = ? ORDER BY start, end", (document,))
    return tuple(
        PassageSpan(start, end, id_, () if tags == "[]" else tuple(json.loads(tags))) for start, end, id_, tags in rows
    )


def _load(sql: sqlite3.Connection, number: int, document: Document) -> DocumentEvidence:
    passages = sql.execute(f"{_PASSAGES} WHERE p.document = ? ORDER BY p.number", (number,))
    names = sql.execute(f"SELECT {NAME_COLUMNS} FROM names n WHERE document = ? ORDER BY number", (number,))
    mentions = sql.execute(
        f"""SELECT n.form, coalesce(p.id, ''), {columns("m", MENTIONS)} FROM names n
        JOIN mentions m ON m.name = n.number LEFT JOIN passages p ON p.number = m.passage
        WHERE n.document = ? ORDER BY m.start, m.end, n.form""",
        (number,),
    )
    statements = sql.execute(
        f"""SELECT {STATEMENT_COLUMNS} FROM names a JOIN statements s ON s.subject = a.number
        JOIN names b ON b.number = s.object LEFT JOIN passages p ON p.number = s.passage
        WHERE a.document = ? ORDER BY s.number""",
        (number,),
    )
    findings = Findings(
        tuple(map(NAMES.record, names)),
        tuple(map(MENTIONS.record, mentions)),
        tuple(map(STATEMENTS.record, statements)),
    )
    parts = document, _text(sql, document.path), tuple(map(PASSAGES.record, passages)), findings
    rest = sql.execute("SELECT page_starts, contents_extra FROM documents WHERE number = ?", (number,)).fetchone()
    return CONTENTS.record([*parts, *rest])


def _insert(sql: sqlite3.Connection, batch: Sequence[DocumentEvidence]) -> list[int]:
    [last] = sql.execute("SELECT last_document, last_passage, (SELECT coalesce(max(number), 0) FROM names) FROM state")
    next_document, next_passage, next_name = (count(number + 1) for number in last)
    numbers: list[int] = []
    indexed: dict[int, Passage] = {}
    for evidence, number in zip(batch, next_document, strict=False):
        numbers.append(number)
        findings = evidence.findings
        passages = {passage.id: next(next_passage) for passage in evidence.passages}
        names = {name.form: next(next_name) for name in findings.names}
        indexed.update(zip(passages.values(), evidence.passages, strict=True))
        sql.execute(
            insert("documents", "number", "text_digest", *DOCUMENTS.written, "page_starts", "contents_extra"),
            (number, text_digest(evidence.text), *DOCUMENTS.row(evidence.document), *CONTENTS.row(evidence)),
        )
        sql.executemany(
            "INSERT INTO texts VALUES (?, ?, ?)",
            (
                (number, start // SEGMENT_LENGTH, evidence.text[start : start + SEGMENT_LENGTH])
                for start in range(0, len(evidence.text), SEGMENT_LENGTH)
            ),
        )
        sql.executemany(
            insert("passages", "number", "document", "digest", *PASSAGES.written),
            ((passages[p.id], number, p.digest, *PASSAGES.row(p)) for p in evidence.passages),
        )
        sql.executemany(
            insert("names", "number", "document", "node", *NAMES.written),
            ((names[n.form], number, "", *NAMES.row(n)) for n in findings.names),
        )
        sql.executemany(
            insert("mentions", "name", "passage", *MENTIONS.written, verb="INSERT OR IGNORE"),
            ((names[m.form], passages.get(m.passage), *MENTIONS.row(m)) for m in findings.mentions),
        )
        sql.executemany(
            insert("statements", "subject", "object", "passage", *STATEMENTS.written),
            (
                (names[s.subject], names[s.object], passages.get(s.passage), *STATEMENTS.row(s))
                for s in findings.statements
            ),
        )
    sql.execute(
        "UPDATE state SET last_document = last_document + ?, last_passage = ?", (len(batch), next(next_passage) - 1)
    )
    search.index_passages(sql, indexed)
    return numbers


def _remove(sql: sqlite3.Connection, paths: Collection[str]) -> None:
    found = sql.execute(f"SELECT number FROM documents WHERE path IN {LISTED}", (listed(paths),))
    numbers = [number for (number,) in found]
    if not numbers:
        return
    _mark_pending(sql, numbers)
    search.unindex_passages(sql, numbers)
    documents = (listed(numbers),)
    names = f"(SELECT number FROM names WHERE document IN {LISTED})"
    sql.execute(f"DELETE FROM statements WHERE subject IN {names}", documents)
    sql.execute(f"DELETE FROM mentions WHERE name IN {names}", documents)
    for table in ("names", "passages", "texts"):
        sql.execute(f"DELETE FROM {table} WHERE document IN {LISTED}", documents)
    sql.execute(f"DELETE FROM documents WHERE number IN {LISTED}", documents)
    sql.execute("UPDATE state SET has_leftovers = 1")


def _mark_pending(sql: sqlite3.Connection, documents: Sequence[int]) -> None:
    for column in ("form", "stands_for"):
        sql.execute(
            f"INSERT OR IGNORE INTO pending_blocks SELECT substr({column}, 1, {BLOCK_LENGTH}) FROM names"
            f" WHERE document IN {LISTED} AND length({column})",
            (listed(documents),),
        )
