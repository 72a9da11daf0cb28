"""The file format. A workspace's version is the number of steps applied; released steps never change."""

import sqlite3
import stat
from collections.abc import Callable, Sequence

from explorer.errors import WorkspaceError
from explorer.lang.tokens import name_keys
from explorer.store.index_entries import text_digest
from explorer.store.protocol import Record
from explorer.store.sqlite.database import Database
from explorer.store.sqlite.records import put_records
from explorer.store.sqlite.rows import IS_UNCOMMON, NODE_COLUMNS, NODES, PASSAGES, columns
from explorer.store.sqlite.search import index_passages
from explorer.text import simplified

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

CREATE TABLE search_state (text_version INTEGER NOT NULL, vector_epoch INTEGER NOT NULL);
INSERT INTO search_state VALUES (0, 0);
CREATE TABLE search_entries (
    passage INTEGER PRIMARY KEY, id TEXT NOT NULL, digest TEXT NOT NULL, start INTEGER NOT NULL,
    length INTEGER NOT NULL, subjects TEXT NOT NULL
);
CREATE VIRTUAL TABLE passage_words USING fts5(words, columnsize=0, tokenize="ascii tokenchars '+#'");
CREATE VIRTUAL TABLE passage_places USING fts5vocab(passage_words, instance);
CREATE TABLE vectors (number INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, vector BLOB NOT NULL);
CREATE INDEX statements_by_passage ON statements (passage);
"""


def create_first_tables(sql: sqlite3.Connection) -> None:
    for statement in _FIRST_TABLES.split(";"):
        sql.execute(statement)


def add_extra_columns(sql: sqlite3.Connection) -> None:
    """For the fields that have no column of their own."""
    for table in ("documents", "passages", "names", "mentions", "statements", "nodes", "relations"):
        sql.execute(f"ALTER TABLE {table} ADD COLUMN extra TEXT NOT NULL DEFAULT ''")
    sql.execute("ALTER TABLE documents ADD COLUMN contents_extra TEXT NOT NULL DEFAULT ''")


def simplify_han(sql: sqlite3.Connection) -> None:
    """Questions are now folded to simplified characters, so what they are matched with must be."""
    sql.create_function("simplified", 1, simplified, deterministic=True)
    indexed = {"passage_words": "words", "search_entries": "subjects", "node_keys": "key", "nodes": "folded_names"}
    for table, column in indexed.items():
        sql.execute(
            f"UPDATE OR REPLACE {table} SET {column} = simplified({column}) WHERE {column} != simplified({column})"
        )


def index_other_spellings(sql: sqlite3.Connection) -> None:
    """Tokens are made again from the stored text, and each whole text gets its digest. Vectors stay."""
    sql.execute("ALTER TABLE documents ADD COLUMN text_digest TEXT NOT NULL DEFAULT ''")
    for table in ("passage_words", "search_entries", "node_keys"):
        sql.execute(f"DELETE FROM {table}")
    for number, path in sql.execute("SELECT number, path FROM documents").fetchall():
        segments = sql.execute("SELECT content FROM texts WHERE document = ? ORDER BY segment", (number,))
        digest = text_digest("".join(content for (content,) in segments))
        sql.execute("UPDATE documents SET text_digest = ? WHERE number = ?", (digest, number))
        rows = sql.execute(
            f"SELECT number, {columns('p', PASSAGES)} FROM passages p WHERE document = ? ORDER BY number", (number,)
        )
        index_passages(sql, {passage: PASSAGES.record([path, *row]) for passage, *row in rows})
    nodes = map(NODES.record, sql.execute(f"SELECT {NODE_COLUMNS} FROM nodes"))
    sql.executemany("INSERT INTO node_keys VALUES (?, ?)", ((n.id, key) for n in nodes for key in name_keys(n)))


def number_for_good(sql: sqlite3.Connection) -> None:
    """Numbers of documents and passages are no longer used again, so a reader can tell by them what is new."""
    for column in ("last_document", "last_passage", "restamps"):
        sql.execute(f"ALTER TABLE state ADD COLUMN {column} INTEGER NOT NULL DEFAULT 0")
    sql.execute(
        """UPDATE state SET last_document = (SELECT coalesce(max(number), 0) FROM documents),
        last_passage = (SELECT coalesce(max(number), 0) FROM passages)"""
    )


def _index_listings(sql: sqlite3.Connection) -> None:
    """Tags, and the relations that are not everywhere, are listed after every change. This only adds speed."""
    sql.execute("CREATE INDEX IF NOT EXISTS tags ON nodes (importance DESC, id) WHERE role = 'tag'")
    sql.execute(f"CREATE INDEX IF NOT EXISTS uncommon_relations ON relations (type) WHERE {IS_UNCOMMON}")


STEPS: list[Callable[[sqlite3.Connection], None]] = [
    create_first_tables,
    add_extra_columns,
    simplify_han,
    index_other_spellings,
    number_for_good,
]


def prepare(database: Database, *, create: bool, untouched: bool, first_records: Sequence[Record]) -> None:
    """Make the file or bring it to the current version, in one transaction; or refuse it without writing.

    An older file that is read-only, or must stay `untouched`, is read through a migrated temporary copy.
    """
    with database.reading() as sql:
        version = _version(database, sql, create)
    if version and (untouched or database.is_read_only):
        if version < len(STEPS):
            database.move_to_scratch_copy()
            # It may be a damaged file that is being salvaged, and an index would read a whole table.
            _apply_steps(database, (), indexes=False)
            database.refuse_changes()
        return
    database.choose_journal(is_new=not version)
    if not version:
        _apply_steps(database, first_records)
    elif version < len(STEPS):
        _upgrade(database)


def _upgrade(database: Database) -> None:
    with database.writer():
        with database.reading() as sql:
            version = _version(database, sql, create=False)
        if version == len(STEPS):  # Another program was first.
            return
        database.verify()
        database.back_up(database.path.with_name(f"{database.path.stem}.before-upgrade-{version}.graph"))
        _apply_steps(database, ())
    # Format 1 was made readable by all. Any other mode is somebody's choice.
    if version == 1 and stat.S_IMODE(database.path.stat().st_mode) == 0o644:
        database.make_private()


def _apply_steps(database: Database, first_records: Sequence[Record], *, indexes: bool = True) -> None:
    with database.changing(revises=False) as sql:
        version = _version(database, sql, create=True)
        for step in STEPS[version:]:
            step(sql)
        if indexes:
            _index_listings(sql)
        if not version:
            put_records(sql, first_records)
        sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        sql.execute(f"PRAGMA user_version = {len(STEPS)}")


def _version(database: Database, sql: sqlite3.Connection, create: bool) -> int:
    application, version, tables = sql.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    # Its maker was stopped before the first commit.
    if not (application or version or tables):
        if not create:
            raise WorkspaceError("There is no workspace at {path}. Ingest a folder to make one.", path=database.path)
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
