"""The layout's history. A workspace's format is one more than the number of steps applied; released steps never change.

A step is many transactions, so it must leave the format before it usable, and be able to start again. It writes its
JSON by hand: the records move on, and the step does not.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from explorer.batches import batches
from explorer.errors import WorkspaceError
from explorer.lang.tokens import name_keys
from explorer.store.codec import to_json
from explorer.store.index_entries import text_digest
from explorer.store.neo4j.database import WORKSPACE, Database, Transaction
from explorer.store.neo4j.dumps import dump_path, write_dump
from explorer.store.neo4j.layout import DOCUMENT_ID_LENGTH, OURS, name_token, seek
from explorer.store.neo4j.lease import Lease
from explorer.store.neo4j.passages import index_rows
from explorer.store.neo4j.rows import NODE, NODES, PASSAGE, PASSAGES
from explorer.text import simplified

_NODES_AT_ONCE = 4_000
_OTHER = r"(?s).*[^\x00-\x7f].*"
_CHOSEN = f"UNWIND $ids AS id {seek('d', 'Document', '= $w + id')}"
_ITS_USES = f"{_CHOSEN} UNWIND d.forms AS form {seek('u', 'Use', '= $w + form + id')}"
_ITS_PASSAGES = f"{_CHOSEN} UNWIND d.passages AS passage {seek('p', 'Passage', '= $w + passage')}"

_FORMAT_1_NAME = "form key name type role mentions salience spellings stands_for description origin"
_FORMAT_1_MENTION = "start end page passage text"
_FORMAT_1_STATEMENT = "outward object type start end negated strength origin passage fingerprint page position"


def name_the_fields(database: Database) -> None:
    """Beside each list that format 1 reads by position, write the same by name. Statements get nodes of their own."""
    leftovers = f"{seek('s', 'Statements', 'STARTS WITH $w')} WITH s LIMIT {_NODES_AT_ONCE} DETACH DELETE s"
    database.repeat(leftovers)
    for ids in _documents(database):
        database.change(partial(_name_fields_of, ids=ids), revises=False)
    database.repeat(
        f"""{seek("n", "Node", "STARTS WITH $w")} WITH n MATCH (n)-[r]->() WHERE {OURS} AND r.ended IS NULL
        AND NOT r._type IN ['related', 'contains', 'tagged', 'links_to', 'mentions']
        WITH r LIMIT {10 * _NODES_AT_ONCE} SET r.ended = false""",
    )


def drop_the_positional_lists(database: Database) -> None:
    for ids in _documents(database):
        database.write(f"{_ITS_USES} REMOVE u.name, u.mentions, u.statements, u.stated", revises=False, ids=ids)
        database.write(f"{_ITS_PASSAGES} REMOVE p._subjects, p._mentions, p._statements", revises=False, ids=ids)


def simplify_han(database: Database) -> None:
    """Questions are now folded to simplified characters, so the passages' words must be."""
    for ids in _documents(database):
        found = database.read(f"{_ITS_PASSAGES} RETURN passage, p._words", ids=ids)
        if rows := [{"id": id, "words": simplified(words)} for id, words in found if words != simplified(words)]:
            passage = seek("p", "Passage", "= $w + row.id")
            database.write(f"UNWIND $rows AS row {passage} SET p._words = row.words", revises=False, rows=rows)


def index_other_spellings(database: Database) -> None:
    """Tokens are made again from the stored text, and each whole text gets its digest. Vectors stay."""
    for ids in _documents(database):
        database.change(partial(_index_again, ids=ids), revises=False)
    # Only a letter outside ASCII can give a name another key.
    found = database.read(
        f"{seek('n', 'Node', 'STARTS WITH $w')} AND n._folded =~ $other RETURN [{NODE}]", other=_OTHER
    )
    for nodes in batches([NODES.record(row) for (row,) in found], _NODES_AT_ONCE):
        database.write(
            f"UNWIND $rows AS row {seek('n', 'Node', '= $w + row[0]')} SET n._names = row[1]",
            revises=False,
            rows=[[n.id, " ".join(sorted(name_token(database.prefix, key) for key in name_keys(n)))] for n in nodes],
        )


STEPS: list[Callable[[Database], None]] = [
    name_the_fields,
    drop_the_positional_lists,
    simplify_han,
    index_other_spellings,
]


def current_format() -> int:
    return 1 + len(STEPS)


def stored_format(database: Database) -> int | None:
    return next(iter(database.column(f"{WORKSPACE} RETURN w.format")), None)


def migrate(database: Database) -> None:
    """From `database.format`, a step at a time, after a copy of the workspace as it was."""
    first = database.format
    while database.format < current_format():
        try:
            with (lease := Lease(database)).held():
                if database.format == first:
                    write_dump(database, dump_path(database.server.address, first))
                STEPS[database.format - 1](database)
                database.change(lease.hand_over_to_next_format, revises=False)
            database.format += 1
        except WorkspaceError:
            # Another client may have been first.
            if (reached := stored_format(database) or 0) <= database.format:
                raise
            database.format = reached


def _documents(database: Database) -> Iterator[list[str]]:
    sizes: dict[str, int] = dict(
        database.read(
            f"""{seek("d", "Document", "STARTS WITH $w")}
            RETURN right(d._key, {DOCUMENT_ID_LENGTH}), 1 + size(d.forms) + size(d.passages)"""
        )
    )
    return batches(sizes, _NODES_AT_ONCE, sizes.__getitem__)


def _index_again(transaction: Transaction, ids: list[str]) -> None:
    found = transaction.run(
        f"""{_CHOSEN} RETURN id,
        COLLECT {{ {seek("t", "Text", "STARTS WITH $w + id")} RETURN t.content ORDER BY t._key }},
        COLLECT {{ UNWIND d.passages AS passage {seek("p", "Passage", "= $w + passage")} RETURN [{PASSAGE}] }}""",
        ids=ids,
    )
    transaction.run(
        f"UNWIND $rows AS row {seek('d', 'Document', '= $w + row[0]')} SET d._text_digest = row[1]",
        rows=[[id_, text_digest("".join(text))] for id_, text, _ in found],
    )
    subjects = f"UNWIND p._about AS key {seek('s', 'Subject', '= $w + key')}"
    transaction.run(f"{_ITS_PASSAGES} {subjects} DETACH DELETE s", ids=ids)
    transaction.run(
        f"""UNWIND $rows AS row {seek("p", "Passage", "= $w + row.id")}
        SET p._words = row.words, p._length = row.length, p._phrases = row.phrases, p._about = row.about
        FOREACH (key IN row.about | CREATE (:GraphRAG_Subject {{_key: $w + key, passage: row.id}}))""",
        rows=[row for _, _, passages in found for row in index_rows(list(map(PASSAGES.record, passages)))],
    )


def _name_fields_of(transaction: Transaction, ids: list[str]) -> None:
    uses = []
    groups: dict[str, list[dict[str, Any]]] = defaultdict(list)
    found = transaction.run(f"{_ITS_USES} RETURN id, form, u.name, u.mentions, u.statements", ids=ids)
    for document, form, name, mentions, statements in found:
        stated = [_named(_FORMAT_1_STATEMENT, row) | {"subject": form} for row in json.loads(statements)]
        for statement in stated:
            if statement["outward"]:
                groups[document + (statement["passage"] or "-")].append(statement)
        uses.append(
            {
                "key": form + document,
                "name": to_json(_named(_FORMAT_1_NAME, json.loads(name))),
                "mentions": _columns(_FORMAT_1_MENTION, json.loads(mentions)),
                "stated_in": " ".join(sorted({statement["passage"] or "-" for statement in stated})),
            }
        )
    transaction.run(
        f"""UNWIND $rows AS row {seek("u", "Use", "= $w + row.key")}
        SET u._name = row.name, u._mentions = row.mentions, u._stated_in = row.stated_in""",
        rows=uses,
    )
    transaction.run(
        """UNWIND $rows AS row
        CREATE (:GraphRAG_Statements {_key: $w + row.key, statements: row.statements, positions: row.positions})""",
        rows=[_group(key, statements) for key, statements in groups.items()],
    )
    passages = [
        {
            "id": passage,
            "phrases": to_json(_named("main loose", json.loads(subjects))),
            "entities": _columns("start end form", json.loads(mentions)),
        }
        for passage, subjects, mentions in transaction.run(
            f"{_ITS_PASSAGES} RETURN passage, p._subjects, p._mentions", ids=ids
        )
    ]
    transaction.run(
        f"""UNWIND $rows AS row {seek("p", "Passage", "= $w + row.id")}
        SET p._phrases = row.phrases, p._entities = row.entities""",
        rows=passages,
    )


def _group(key: str, statements: list[dict[str, Any]]) -> dict[str, str]:
    statements.sort(key=lambda statement: statement["position"])
    kept = "subject type object start end negated strength origin passage fingerprint"
    return {
        "key": key,
        "statements": to_json({name: [statement[name] for statement in statements] for name in kept.split()}),
        "positions": " ".join(str(statement["position"]) for statement in statements),
    }


def _named(names: str, row: list[Any]) -> dict[str, Any]:
    return dict(zip(names.split(), row, strict=True))


def _columns(names: str, rows: list[list[Any]]) -> str:
    return to_json(_named(names, list(zip(*rows, strict=True))) if rows else {})
