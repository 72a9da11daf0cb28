"""What a typed Cypher query may do. Read mode is no guard by itself: it lets LOAD CSV and procedures reach files.

The server's plan decides. The text is checked too, because a plan shows some subqueries only in part.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from explorer.errors import InputError

PROCEDURES = frozenset(
    {
        "db.labels",
        "db.relationshipTypes",
        "db.propertyKeys",
        "db.schema.visualization",
        "db.schema.nodeTypeProperties",
        "db.schema.relTypeProperties",
        "db.index.fulltext.queryNodes",
        "db.index.fulltext.queryRelationships",
        "db.index.vector.queryNodes",
        "db.index.vector.queryRelationships",
    }
)
_CLOCKS = ("date", "datetime", "localdatetime", "localtime", "time")
_FUNCTIONS = frozenset(
    {
        *(f"{clock}.{name}" for clock in _CLOCKS for name in ("realtime", "statement", "transaction", "truncate")),
        *("datetime.fromepoch", "datetime.fromepochmillis", "point.distance", "point.withinbbox"),
        *("duration.between", "duration.indays", "duration.inmonths", "duration.inseconds"),
        *(f"coll.{name}" for name in ("distinct", "flatten", "indexof", "insert", "max", "min", "remove", "sort")),
        *("vector.similarity.cosine", "vector.similarity.euclidean"),
    }
)
"""Built in, as are all functions without a namespace: the server lets no plug-in define one of those."""

_COMMAND = re.compile(r"Show(?!Indexes|Constraints)|Terminate|Administration|System")
_ESCAPE = re.compile(r"(?<!\\)((?:\\\\)*)\\u+([0-9a-fA-F]{4})")
_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?\*/)|(?P<string>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
    r"|`(?P<quoted>(?:``|[^`])*)`|\w+|\S",
    re.DOTALL,
)
_NAME = r"[^\s.(){}\[\],]+"
_PROCEDURE_CALL = re.compile(rf"(?<![.:$] )\bcall ({_NAME}(?: \. {_NAME})+|{_NAME}(?= \())", re.IGNORECASE)
_FUNCTION_CALL = re.compile(r"(?<!\S)(\w+(?: \. \w+)+) \(")


def check_text(query: str) -> None:
    # The server resolves these escapes before it reads anything else.
    query = _ESCAPE.sub(lambda match: match[1] + chr(int(match[2], 16)), query)
    code = " ".join(_tokens(query))
    if re.search(r"\bload csv\b", code, re.IGNORECASE):
        raise _loads_files()
    for name in _PROCEDURE_CALL.findall(code):
        _check_procedure(name.replace(" ", ""))
    for name in (name.replace(" ", "") for name in _FUNCTION_CALL.findall(code)):
        if name not in PROCEDURES and name.lower() not in _FUNCTIONS:
            raise InputError("The function {name} is not allowed here: only Neo4j's built-in functions are.", name=name)


def check_plan(query_type: str | None, plan: Mapping[str, Any] | None) -> None:
    for operator, details in _operators(plan) if plan else ():
        if operator == "LoadCSV":
            raise _loads_files()
        if operator == "ProcedureCall":
            _check_procedure(details.partition("(")[0])
        if _COMMAND.match(operator):
            raise InputError("Commands that manage the server are not allowed here.")
        check_text(details)
    if query_type != "r" or not plan:
        raise InputError("Only queries that read the graph are allowed here. Nothing was changed.")


def _tokens(query: str) -> Iterator[str]:
    """Words and signs, with no comments, strings left empty, and quoted names made plain."""
    for match in _TOKEN.finditer(query):
        if match["quoted"] is not None:
            yield " . ".join(re.sub(r"\W", "_", part) or "_" for part in match["quoted"].split("."))
        elif not match["comment"]:
            yield "''" if match["string"] else match[0]


def _operators(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield plan["operatorType"].partition("@")[0], str(plan.get("args", {}).get("Details", ""))
    for child in plan.get("children", ()):
        yield from _operators(child)


def _check_procedure(name: str) -> None:
    if name not in PROCEDURES:
        raise InputError(
            "The procedure {name} is not allowed here. These are: {allowed}.", name=name, allowed=sorted(PROCEDURES)
        )


def _loads_files() -> InputError:
    return InputError("LOAD CSV is not allowed here: it would have the server read files and web addresses.")
