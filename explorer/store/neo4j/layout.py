"""Labels, keys and indexes. Every key starts with its workspace's prefix, so workspaces share the range indexes.

The graph proper is `GraphRAG_Node`s and the relationships among them. The rest has no relationships and stays out of
a browser's way: a `Document` with its `Text` segments and `Passage`s, a `Use` for each name in each document,
which carries that name's mentions as JSON, and the `Statements` of each passage. A node for each mention or
statement would make ingest far slower.
"""

import re
from functools import lru_cache

from explorer.profile import TYPE_PATTERN
from explorer.text import stable_id

PREFIX_LENGTH = 12
DOCUMENT_ID_LENGTH = 16
SEGMENT_LENGTH = 4_096

INDEXED = {
    "Node": ("_key", "_rank", "_doubt"),
    "Document": ("_key",),
    "Text": ("_key",),
    "Use": ("_key", "_owner", "_target"),
    "Passage": ("_key", "_digest"),
    "Statements": ("_key",),
    "Subject": ("_key",),
    "Vector": ("_key",),
    "Marks": ("_key",),
}
NAMES_INDEX = "graphrag_names"
MOST_CLAUSES = 1_000
"""Lucene refuses a query with more than 1,024."""
OURS = "r._type IS NOT NULL"
"""Tells our relationships from any that a user of the database drew between our nodes."""


def seek(variable: str, kind: str, test: str, key: str = "_key") -> str:
    """A MATCH that always uses the index. Left alone, the planner keeps the scan that it chose while it was empty."""
    node = f"{variable}:GraphRAG_{kind}"
    return f"MATCH ({node}) USING INDEX SEEK {node}({key}) WHERE {variable}.{key} {test}"


def uses_of(variable: str, node_id: str) -> str:
    """A use's `_owner` is its node, a colon and its document. Its `_key` is its form and its document."""
    return seek(variable, "Use", f"STARTS WITH $w + {node_id} + ':'", "_owner")


def name_token(prefix: str, name_key: str) -> str:
    """What the index of names holds. It is looked up and never ranked, so workspaces can share it."""
    return stable_id(prefix, name_key)


@lru_cache(maxsize=1_000)
def document_id(path: str) -> str:
    return stable_id(path, length=DOCUMENT_ID_LENGTH)


def segment_id(document: str, index: int) -> str:
    return f"{document}{index:06x}"


def node_label(type_: str) -> str:
    """`legal_act` becomes `LegalAct`. With no underscore, it cannot be one of the store's own labels."""
    return type_.title().replace("_", "") if re.fullmatch(TYPE_PATTERN, type_) else "Other"


def relationship_type(type_: str, negated: bool) -> str:
    """A denial gets a type of its own, so that a plain MATCH does not take it for the fact."""
    return ("NOT_" if negated else "") + (type_.upper() if re.fullmatch(TYPE_PATTERN, type_) else "OTHER")


def fulltext_index(name: str, label: str, property_: str) -> str:
    """It holds our own tokens, so Lucene only splits at spaces."""
    return (
        f"CREATE FULLTEXT INDEX {name} IF NOT EXISTS FOR (n:{label}) ON EACH [n.{property_}]"
        " OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}}"
    )


def shared_schema() -> dict[str, str]:
    """The statement that makes each index, by its name."""
    schema = {NAMES_INDEX: fulltext_index(NAMES_INDEX, "GraphRAG_Node", "_names")}
    for kind, keys in INDEXED.items():
        for key in keys:
            name = f"graphrag_{kind.lower()}{key}"
            schema[name] = f"CREATE INDEX {name} IF NOT EXISTS FOR (n:GraphRAG_{kind}) ON n.{key}"
    for kind in ("Workspace", "Lease", "Record"):
        name = f"graphrag_{kind.lower()}"
        schema[name] = f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (n:GraphRAG_{kind}) REQUIRE n._key IS UNIQUE"
    return schema
