"""What the page's script reads. Nodes and quotes refer to each other by their places in the lists."""

import math
from dataclasses import replace
from typing import Any

from explorer.export.content import WORDS, Content, Excerpt
from explorer.export.lettering import text_size, wrapped
from explorer.graph.palette import DENIAL, NEUTRAL, theme_color, type_color
from explorer.lang import LANGUAGES
from explorer.lang.tokens import name_key
from explorer.model.checklist import STATUSES
from explorer.model.evidence import Document
from explorer.model.graph import Node, Quote, Relation, RelationKey, ends_of
from explorer.model.schema import is_directed
from explorer.model.wording import qualified, term_of, user_marks

_LONGEST_QUOTE = 700
_MOST_ARRANGED, _MOST_AROUND_THEM, _FEWEST_IN_FACTS = 45, 200, 8
_FONT_SIZE, _NAME_WIDTH = 12, 150


class PageData:
    """Each sentence and each path is stored once, however many nodes and relations cite it."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._numbers = {node.id: number for number, node in enumerate(content.nodes)}
        self._documents: dict[str, int] = {}
        self._quotes: dict[tuple[int, int | None, str], int] = {}
        self._cast = _cast(content)
        self._at = _positions(content, self._cast)
        self.nodes = list(map(self._node, content.nodes))
        bends = _bends(content.relations)
        self.edges = [self._edge(relation, bends[relation.key]) for relation in content.relations]
        self.about = self._about()

    def _about(self) -> dict[str, Any]:
        content, lead = self._content, self._lead()
        cards = {card.path: (card.date, self._numbers.get(node)) for node, card in content.cards.items()}
        terms = {node.type for node in content.nodes} | {relation.type for relation in content.relations}
        for card in (content.cards[node] for node in self._numbers.keys() & content.cards.keys()):
            terms |= {card.kind or "", *(party.role for party in card.parties)}
        for name, value in (field for node in content.nodes for field in node.fields):
            terms |= {name, value} if value in STATUSES else {name}
        return {
            "title": content.title,
            "subjects": [self._numbers[node] for node in content.about],
            "cast": [self._numbers[node.id] for node in self._cast],
            "lead": lead,
            "script": content.script if lead else "",
            "documents": [(path, *cards.get(path, (None, None))) for path in self._documents],
            "quotes": list(self._quotes),
            "types": {node.type: type_color(node.type) for node in content.nodes},
            "themes": [[theme.label, theme_color(number)] for number, theme in enumerate(content.themes)],
            "endings": "|".join(language.declension.ending for language in LANGUAGES if language.declension),
            "words": WORDS,
            "terms": {code: [(term, term_of(term, code, content.schema)) for term in sorted(terms)] for code in WORDS},
            "neutral": NEUTRAL,
            "denial": DENIAL,
            "part": content.is_part,
            "withheld": content.is_redacted,
            "leftOut": [content.nodes_over_limit, content.relations_over_limit],
        }

    def _lead(self) -> dict[str, Any] | None:
        content, lead = self._content, self._content.lead
        if not (lead.question or lead.answer):
            return None
        edges = {relation.key: number for number, relation in enumerate(content.relations)}
        facts = [key for key in lead.facts if key in edges]
        named = ends_of(facts) or lead.names([node for node in content.nodes if node.role == "entity"])
        quotes = []
        for number, quote in lead.quotes.items():
            around = lead.contexts.get(number, quote)
            passage = self._stored(around.document, quote.page, around.text)
            quotes.append((number, passage, quote.start - around.start, quote.end - around.start))
        return {
            "answer": lead.answer,
            "quotes": quotes,
            "nodes": [self._numbers[node] for node in named],
            "edges": [edges[key] for key in facts],
        }

    def _node(self, node: Node) -> dict[str, Any]:
        """No text goes into a field that vis-network would interpret."""
        content = self._content
        optional = {
            "names": content.names.get(node.id),
            "aliases": _other_names(node),
            "numbers": [identifier.value for identifier in node.identifiers],
            "notes": [text for text in (node.description, node.note) if text],
            "quotes": [(self._quote(each), *each.mark) for each in content.excerpts.get(node.id, ())],
            "card": node.id in content.cards and self._card(content.cards[node.id]),
            "fields": node.fields,
            "offset": content.offsets.get(node.id),
            "inherits": [self._numbers[tag] for tag in content.inherited_tags.get(node.id, ())],
        }
        return {
            "id": self._numbers[node.id],
            "key": node.id,
            "x": round(self._at[node.id].real),
            "y": round(self._at[node.id].imag),
            "size": round(content.radii[node.id], 1),
            "name": node.name,
            "type": node.type,
            "role": node.role,
            "theme": content.theme_numbers.get(node.id, -1),
            "above": self._numbers.get(content.parents.get(node.id, ""), -1),
            "mentions": node.mentions,
            "documents": node.documents,
            **{name: value for name, value in optional.items() if value},
        }

    def _card(self, card: Document) -> dict[str, Any]:
        parties = [(party.name, party.role, self._numbers.get(party.node, -1)) for party in card.parties]
        return {"file": card.path, "kind": card.kind, "date": card.date, "number": card.number, "parties": parties}

    def _edge(self, relation: Relation, bend: float) -> dict[str, Any]:
        content = self._content
        width = (1.2 if relation.is_fact else 0.7) + 0.6 * math.log1p(max(relation.weight, 0))
        edge = {
            "from": self._numbers[relation.source],
            "to": self._numbers[relation.target],
            "type": relation.type,
            "mutual": not is_directed(relation.type, content.schema),
            "kind": content.kind(relation),
            "weight": round(relation.weight, 2),
            "support": relation.support,
            "width": round(min(width, 4), 1),
            "bend": bend,
            "quotes": list(dict.fromkeys(map(self._quote, content.evidence.get(relation.key, ())))),
        }
        if user_marks(quotes := content.evidence.get(relation.key, ())):
            edge["marks"] = {language: ", ".join(user_marks(quotes, language)) for language in WORDS}
        if relation.qualifiers.stated or relation.history or content.is_undated(relation):
            edge["wording"] = {language: self._wording(relation, language) for language in WORDS}
        return edge

    def _wording(self, relation: Relation, language: str) -> dict[str, Any]:
        schema = self._content.schema
        verb, value = term_of(relation.type, language, schema), relation.qualifiers
        if value.title and not relation.is_fact:
            value = value._replace(title=term_of(value.title, language))
        mark = f" ({WORDS[language]['undated']})" if self._content.is_undated(relation) else ""
        return {
            "brief": qualified(verb, relation.type, value, language, schema, brief=True) + mark,
            "full": qualified(verb, relation.type, value, language, schema) + mark,
            "history": [qualified(verb, relation.type, old, language, schema) for old in reversed(relation.history)],
        }

    def _quote(self, quote: Quote | Excerpt) -> int:
        text = quote.text if len(quote.text) <= _LONGEST_QUOTE else quote.text[:_LONGEST_QUOTE] + "…"
        return self._stored(quote.document, quote.page, text)

    def _stored(self, document: str, page: int | None, text: str) -> int:
        row = (self._documents.setdefault(document, len(self._documents)), page, text)
        return self._quotes.setdefault(row, len(self._quotes))


def _cast(content: Content) -> list[Node]:
    """The nodes to open on: all of a small graph, and of a middling one those that facts tie. Else none."""
    if len(content.nodes) <= _MOST_ARRANGED:
        return content.nodes
    tied = set(ends_of(relation for relation in content.relations if relation.is_fact))
    has_cast = _FEWEST_IN_FACTS <= len(tied) <= _MOST_ARRANGED and len(content.nodes) <= _MOST_AROUND_THEM
    return [node for node in content.nodes if has_cast and node.id in tied]


def _positions(content: Content, cast: list[Node]) -> dict[str, complex]:
    """The cast is read with all its labels, so it is laid out for them, and the rest around it."""
    if content.placed or not content.nodes:
        return {node: complex(*point) for node, point in content.positions.items()}
    if not cast:
        # The layout lies on its long side, and between the panels the graph's place is nearly square.
        return {node: complex(x, 1.3 * y) for node, (x, y) in content.positions.items()}
    names = {node.id: wrapped(content.name(node), _FONT_SIZE, _NAME_WIDTH) for node in cast}
    sizes = {node: text_size(lines, _FONT_SIZE) + 3j * content.radii[node] + 20j for node, lines in names.items()}
    places = content.on_a_sheet(sizes, _FONT_SIZE, complex(170, 165) * max(len(sizes), 6) ** 0.5)
    return _positions(replace(content, placed={node: (z.real, z.imag) for node, z in places.items()}), cast)


def _bends(relations: list[Relation]) -> dict[RelationKey, float]:
    """How far to curve each relation to its own left, so that those between the same two nodes lie apart."""
    seen: dict[frozenset[str], int] = {}
    bends = {}
    for relation in relations:
        pair = frozenset((relation.source, relation.target))
        seen[pair] = earlier = seen.get(pair, -1) + 1
        side = (-1) ** earlier * (1 if relation.source < relation.target else -1)
        bends[relation.key] = side * 0.25 * ((earlier + 1) // 2) or 0
    return bends


def _other_names(node: Node) -> list[str]:
    """Aliases that are more than another case or ending."""
    names: dict[str, str] = {}
    for name in (node.name, *sorted(node.aliases, key=len)):
        names.setdefault(name_key(name), name)
    return list(names.values())[1:]
