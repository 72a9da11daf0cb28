"""A statement is stored once, in a `Statements` node with the others of its passage.

The node's key is its document's id and its *group*: the passage's id, or a dash for statements outside any passage.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from explorer.batches import batches
from explorer.model.evidence import DocumentEvidence
from explorer.model.facts import Statement
from explorer.store.codec import decode_all, encode_all
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.layout import DOCUMENT_ID_LENGTH, seek

CREATE_STATEMENTS = """FOREACH (s IN row.statements |
    CREATE (:GraphRAG_Statements {_key: $w + id + s.group, statements: s.statements, positions: s.positions})
)
"""
_GROUPS_AT_ONCE = 5_000


def group_of(statement: Statement) -> str:
    return statement.passage or "-"


def statement_rows(evidence: DocumentEvidence) -> Iterator[dict[str, str]]:
    """`positions` are their places among the statements of the document."""
    statements = tuple(evidence.findings.statements)
    groups: dict[str, list[int]] = defaultdict(list)
    for position, statement in enumerate(statements):
        groups[group_of(statement)].append(position)
    for group, positions in groups.items():
        yield {
            "group": group,
            "statements": encode_all(Statement, [statements[position] for position in positions]),
            "positions": " ".join(map(str, positions)),
        }


def statements_from(stored: str) -> list[Statement]:
    return decode_all(Statement, stored)


def read_groups(database: Database, keys: Collection[str]) -> Iterator[tuple[str, list[Statement]]]:
    """The document's id and the statements, for each key."""
    query = f"UNWIND split($keys, ' ') AS key {seek('s', 'Statements', '= $w + key')}"
    for batch in batches(keys, _GROUPS_AT_ONCE):
        for key, stored in database.table(query, "key, s.statements", keys=" ".join(batch)):
            yield key[:DOCUMENT_ID_LENGTH], statements_from(stored)
