"""The file format. A workspace's version is the number of steps applied; released steps never change."""

import sqlite3
from collections.abc import Callable

from explorer.errors import WorkspaceError
from explorer.store.sqlite.database import Database
from explorer.store.sqlite.search import SEARCH_TABLES

APPLICATION_ID = 0x47524147

_FIRST_TABLES = """
CREATE TABLE state (revision INTEGER NOT NULL, has_leftovers INTEGER NOT NULL);
INSERT INTO state VALUES (0, 0);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, title TEXT NOT NULL, state TEXT NOT NULL,
    reason TEXT, encoding TEXT, date TEXT, stamp TEXT NOT NULL, page_starts TEXT NOT NULL
);
CREATE TABLE texts (
    document INTEGER NOT NULL, segment INTEGER NOT NULL, content TEXT NOT NULL, PRIMARY KEY (document, segment)
);
CREATE TABLE passages (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, document INTEGER NOT NULL, digest TEXT NOT NULL,
    start INTEGER NOT NULL, end INTEGER NOT NULL, page INTEGER, tags TEXT NOT NULL, heading TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document);
CREATE INDEX passages_by_digest ON passages (digest);

CREATE TABLE names (
    number INTEGER PRIMARY KEY, document INTEGER NOT NULL, node TEXT NOT NULL, form TEXT NOT NULL, key TEXT NOT NULL,
    name TEXT NOT NULL, type TEXT NOT NULL, role TEXT NOT NULL, mentions INTEGER NOT NULL, salience REAL NOT NULL,
    spellings TEXT NOT NULL, stands_for TEXT NOT NULL, description TEXT NOT NULL, origin TEXT NOT NULL
);
CREATE UNIQUE INDEX names_by_document ON names (document, form);
CREATE INDEX names_by_form ON names (form);
CREATE INDEX names_by_node ON names (node);
CREATE INDEX names_by_stands_for ON names (stands_for) WHERE stands_for != '';
CREATE TABLE mentions (
    name INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL, passage INTEGER,
    PRIMARY KEY (name, start, end)
) WITHOUT ROWID;
CREATE INDEX mentions_by_passage ON mentions (passage);
CREATE TABLE statements (
    number INTEGER PRIMARY KEY, subject INTEGER NOT NULL, type TEXT NOT NULL, object INTEGER NOT NULL,
    start INTEGER NOT NULL, end INTEGER NOT NULL, negated INTEGER NOT NULL, strength REAL NOT NULL,
    origin TEXT NOT NULL, passage INTEGER, fingerprint TEXT NOT NULL
);
CREATE INDEX statements_by_subject ON statements (subject);
CREATE INDEX statements_by_object ON statements (object);

CREATE TABLE pending_blocks (block TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE stale_nodes (node TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE nodes (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, type TEXT NOT NULL, role TEXT NOT NULL, aliases TEXT NOT NULL,
    mentions INTEGER NOT NULL, documents INTEGER NOT NULL, importance REAL NOT NULL, description TEXT NOT NULL,
    note TEXT NOT NULL, lookalikes TEXT NOT NULL, origin TEXT NOT NULL, folded_names TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX nodes_by_importance ON nodes (importance DESC, id, role, type);
CREATE TABLE node_keys (node TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (node, key)) WITHOUT ROWID;
CREATE INDEX node_keys_by_key ON node_keys (key);
CREATE TABLE relations (
    source TEXT NOT NULL, type TEXT NOT NULL, target TEXT NOT NULL, negated INTEGER NOT NULL, weight REAL NOT NULL,
    support INTEGER NOT NULL, origin TEXT NOT NULL, PRIMARY KEY (source, target, type, negated)
) WITHOUT ROWID;
CREATE INDEX relations_by_target ON relations (target);

CREATE TABLE records (
    kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (kind, key)
);
"""


def create_first_tables(sql: sqlite3.Connection) -> None:
    for statement in (_FIRST_TABLES + SEARCH_TABLES).split(";"):
        sql.execute(statement)


STEPS: list[Callable[[sqlite3.Connection], None]] = [create_first_tables]


def migrate(database: Database, *, create: bool) -> None:
    """Bring the file to the current version in one transaction, or refuse it without writing."""
    with database.reading() as sql:
        if _version(database, sql, create) == len(STEPS):
            return
    with database.connection() as sql:
        sql.execute("PRAGMA journal_mode = WAL").fetchall()
    with database.changing() as sql:
        for step in STEPS[_version(database, sql, create) :]:
            step(sql)
        sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        sql.execute(f"PRAGMA user_version = {len(STEPS)}")


def _version(database: Database, sql: sqlite3.Connection, create: bool) -> int:
    application, version, tables = sql.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    # A file with no tables but a journal mode is ours too: its maker was stopped before the first commit.
    if not (application or version or tables) and (create or sql.execute("PRAGMA journal_mode").fetchone()[0] == "wal"):
        return 0
    if application != APPLICATION_ID:
        raise WorkspaceError("{path} is not a GraphRAG Explorer workspace. It was left untouched.", path=database.path)
    if version > len(STEPS):
        raise WorkspaceError(
            "{path} has format {found}, and this version reads up to {known}. Upgrade GraphRAG Explorer to open it. "
            "It was left untouched.",
            path=database.path,
            found=version,
            known=len(STEPS),
        )
    return int(version)
