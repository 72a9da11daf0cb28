"""The ledger in memory. Many parts read all of it, so after a change only the new lines are decoded."""

import sqlite3
from typing import NamedTuple, TypeVar

from explorer.model.evidence import Document
from explorer.store.protocol import TextEntry
from explorer.store.sqlite.rows import DOCUMENTS, columns

T = TypeVar("T")


class Ledger(NamedTuple):
    """In the order of the paths. `entries` are those of the documents that have text."""

    documents: dict[str, Document]
    entries: dict[str, TextEntry]
    revision: int = -1
    restamps: int = -1
    last_number: int = 0

    def caught_up(self, sql: sqlite3.Connection) -> "Ledger":
        """As this transaction sees it. No document ever gets the number of an earlier one."""
        [(revision, restamps, last)] = sql.execute("SELECT revision, restamps, last_document FROM state")
        if (revision, restamps) == (self.revision, self.restamps):
            return self
        known = self if revision > self.revision and restamps == self.restamps else Ledger({}, {})
        documents, entries = dict(known.documents), dict(known.entries)
        query = f"SELECT text_digest, {columns('d', DOCUMENTS)} FROM documents d WHERE number > ?"
        for digest, *row in sql.execute(query, (known.last_number,)):
            document = DOCUMENTS.record(row)
            documents[document.path] = document
            entries.pop(document.path, None)
            if digest:
                entries[document.path] = TextEntry(document.path, document.date, digest)
        if len(documents) > sql.execute("SELECT count(*) FROM documents").fetchone()[0]:
            for path in documents.keys() - (path for (path,) in sql.execute("SELECT path FROM documents")):
                del documents[path]
                entries.pop(path, None)
        if last != known.last_number:
            documents, entries = _by_path(documents), _by_path(entries)
        return Ledger(documents, entries, revision, restamps, last)


def _by_path(lines: dict[str, T]) -> dict[str, T]:
    return {path: lines[path] for path in sorted(lines)}
