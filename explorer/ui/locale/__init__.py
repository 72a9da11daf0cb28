"""English is the source language. Every `ru.toml` under `ui/` adds to the Russian catalogue.

A feature keeps its strings in its own folder, and may repeat those of another; this folder has the common words.

A catalogue line is `"Open {name}" = "Открыть {name}"`. For `trn`, the key is the English singular and the value lists
the three Russian forms. Call both with literals, when the widget is made: a test reads the calls.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from explorer.model.facts import Qualifiers
from explorer.model.graph import Relation
from explorer.model.schema import SCHEMA, RelationType, Schema, is_directed
from explorer.model.wording import qualified, term_of

LANGUAGES = {"en": "English", "ru": "Русский"}
_language = "en"
relation_types: dict[str, RelationType] = dict(SCHEMA)
"""Those of the open workspace, whose profile may add its own."""


def set_language(code: str) -> None:
    global _language
    _language = code if code in LANGUAGES else "en"


def set_relation_types(schema: Schema) -> None:
    relation_types.clear()
    relation_types.update(schema)


def has_arrow(type: str) -> bool:
    return is_directed(type, relation_types)


def language() -> str:
    return _language


@cache
def catalogue(code: str) -> dict[str, Any]:
    files = Path(__file__).parents[1].rglob(f"{code}.toml")
    return {key: value for file in files for key, value in tomllib.loads(file.read_text("utf-8")).items()}


def tr(text: str, /, **values: object) -> str:
    translated: str = catalogue(_language).get(text, text)
    return translated.format(**values) if values else translated


def trn(one: str, many: str, n: int, /, **values: object) -> str:
    """The form that fits the number, which fills `{n}`."""
    form = one if n == 1 else many
    if forms := catalogue(_language).get(one):
        form = forms[2 if 11 <= n % 100 <= 14 else 0 if n % 10 == 1 else 1 if 2 <= n % 10 <= 4 else 2]
    return form.format(n=number(n), **values)


def number(n: int) -> str:
    return f"{n:,}" if _language == "en" else f"{n:,}".replace(",", "\u00a0")


def decimal(value: float, style: str = ".1f") -> str:
    return format(value, style).replace(".", "." if _language == "en" else ",").replace("-", "−")


def term(name: str) -> str:
    """A node type, relation type or file state, such as works_at, in words. Unknown ones keep their own."""
    return catalogue(_language).get("terms", {}).get(name) or term_of(name, _language, relation_types)


def mode_names() -> dict[str, str]:
    return {"hybrid": tr("Hybrid"), "keyword": tr("Keywords"), "vector": tr("Meaning"), "graph": tr("Graph")}


def relation_words(type: str, negated: bool = False) -> str:
    words = tr("named with") if type == "related" else term(type)
    return tr("denied: {relation}", relation=words) if negated else words


def relation_label(relation: Relation, *, brief: bool = False) -> str:
    """With its latest value, as in "owns 82% (since 2021)"."""
    verb = relation_words(relation.type, relation.negated)
    return qualified(verb, relation.type, relation.qualifiers, _language, relation_types, brief=brief)


def value_words(type: str, value: Qualifiers) -> str:
    """Without the verb, as in "82%, since 2021"."""
    return qualified("", type, value, _language, relation_types)
