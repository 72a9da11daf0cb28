"""One interactive page that needs nothing else: pyvis's vis-network, with our own template."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from explorer.export.content import Content, Excerpt, line_width
from explorer.graph.palette import DENIAL, NEUTRAL, theme_color, type_color
from explorer.lang import LANGUAGES
from explorer.lang.tokens import name_key
from explorer.model.graph import RELATED, Node, Relation
from explorer.model.schema import Schema, is_directed, label_of
from explorer.model.wording import WORDS, qualified

_ASSETS = Path(__file__).parent / "page"
_SCRIPTS = ("words.js", "drawing.js", "panels.js")
_LONGEST_QUOTE = 700
_OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False, "randomSeed": 0},
    "nodes": {"shape": "dot", "borderWidth": 0, "chosen": False},
    "edges": {"smooth": False, "chosen": False, "arrowStrikethrough": False},
    "interaction": {
        "selectConnectedEdges": False,
        "keyboard": {"enabled": True, "bindToWindow": False, "autoFocus": False},
    },
}


class _Quotes:
    """Each sentence and each path is stored once, however many nodes and relations cite it."""

    def __init__(self) -> None:
        self.documents: dict[str, int] = {}
        self.rows: dict[tuple[int, int | None, str], int] = {}

    def number(self, document: str, page: int | None, text: str) -> int:
        text = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
        row = (self.documents.setdefault(document, len(self.documents)), page, text)
        return self.rows.setdefault(row, len(self.rows))

    def marked(self, excerpt: Excerpt) -> tuple[int, int, int]:
        return self.number(excerpt.document, excerpt.page, excerpt.text), *excerpt.mark


def html_page(content: Content) -> list[str]:
    from pyvis.network import Network

    network = Network(directed=True, heading=content.title)
    library = Path(network.template_dir, "lib", "vis-9.1.2", "vis-network.min.js").read_text(encoding="utf-8")
    own = "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    scripts = [library.partition("//# sourceMappingURL")[0], f'"use strict";\n{own}']
    quotes = _Quotes()
    # Assigned whole: `add_edge` takes quadratic time.
    network.nodes, network.edges, network.options = _nodes(content, quotes), _edges(content, quotes), _OPTIONS
    network.set_template_dir(str(_ASSETS), "page.html")
    network.templateEnv.autoescape = True
    network.templateEnv.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    network.templateEnv.globals |= {
        "scripts": scripts,
        "script_hashes": [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts],
        "about": {
            "documents": list(quotes.documents),
            "quotes": list(quotes.rows),
            "types": {node.type: type_color(node.type) for node in content.nodes},
            "themes": [[theme.label, theme_color(number)] for number, theme in enumerate(content.themes)],
            "endings": "|".join(language.declension.ending for language in LANGUAGES if language.declension),
            "labels": {
                r.type: dict(content.schema[r.type].labels) for r in content.relations if r.type in content.schema
            },
            "neutral": NEUTRAL,
            "denial": DENIAL,
            "answer": content.answer,
            "withheld": content.is_redacted,
            "leftOut": [content.nodes_over_limit, content.relations_over_limit],
        },
    }
    return [network.generate_html()]


def _nodes(content: Content, quotes: _Quotes) -> list[dict[str, Any]]:
    """Ids are places in the list. No text goes into a field that vis-network would interpret."""
    return [
        {
            "id": number,
            "x": round(content.positions[node.id][0]),
            "y": round(content.positions[node.id][1]),
            "size": round(content.radii[node.id], 1),
            "side": -1 if node.id in content.crowded_below else 1,
            "name": node.name,
            "type": node.type,
            "entity": node.role == "entity",
            "theme": content.theme_numbers.get(node.id, -1),
            "aliases": _other_names(node),
            "mentions": node.mentions,
            "documents": node.documents,
            "notes": [text for text in (node.description, node.note) if text],
            "quotes": [quotes.marked(excerpt) for excerpt in content.excerpts.get(node.id, ())],
        }
        for number, node in enumerate(content.nodes)
    ]


def _other_names(node: Node) -> list[str]:
    """Aliases that are more than another case or ending."""
    names: dict[str, str] = {}
    for name in (node.name, *sorted(node.aliases, key=len)):
        names.setdefault(name_key(name), name)
    return list(names.values())[1:]


def _edges(content: Content, quotes: _Quotes) -> list[dict[str, Any]]:
    numbers = {node.id: number for number, node in enumerate(content.nodes)}
    edges = []
    for relation in content.relations:
        kind = "fact" if relation.is_fact else "near" if relation.type == RELATED else "structure"
        kind = "denial" if relation.negated else "past" if relation.qualifiers.ended else kind
        cited = (quotes.number(q.document, q.page, q.text) for q in content.evidence.get(relation.key, ()))
        edges.append(
            {
                "from": numbers[relation.source],
                "to": numbers[relation.target],
                "type": relation.type,
                "mutual": not is_directed(relation.type, content.schema),
                "kind": kind,
                "weight": round(relation.weight, 2),
                "support": relation.support,
                "width": round(line_width(relation), 1),
                "bend": content.bends[relation.key] or 0,
                "quotes": list(dict.fromkeys(cited)),
                **_wordings(relation, content.schema),
            }
        )
    return edges


def _wordings(relation: Relation, schema: Schema) -> dict[str, Any]:
    """In each of the page's languages, for a relation that has qualifiers."""
    if not (relation.qualifiers.stated or relation.history):
        return {}

    def wording(language: str) -> dict[str, Any]:
        verb, value = label_of(relation.type, language, schema), relation.qualifiers
        return {
            "brief": qualified(verb, relation.type, value, language, schema, brief=True),
            "full": qualified(verb, relation.type, value, language, schema),
            "history": [qualified(verb, relation.type, old, language, schema) for old in reversed(relation.history)],
        }

    return {"wording": {language: wording(language) for language in WORDS}}
