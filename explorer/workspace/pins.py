"""Quotes, facts, paths, answers and views as they will stand in a report."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from explorer.errors import InputError
from explorer.export.names import names_by_language
from explorer.export.paper.typesetting import words_in
from explorer.model.answer import Answer
from explorer.model.findings import Drawing, Pin
from explorer.model.graph import RELATED, Hop, Node, Point, Quote, Relation, RelationKey, is_hidden
from explorer.model.history import as_told_by
from explorer.model.paper import Block, Line, bullets, paragraph, quotation, remark
from explorer.model.wording import WORDS, qualified, term_of, user_marks
from explorer.query.citations import cited_runs
from explorer.store.protocol import Store
from explorer.workspace.indexing import stored_settings

_QUOTES_OF_A_FACT = 3
_ITEM = re.compile(r"\s*[-*+•] +")
_MARKDOWN = re.compile(r"^\s*#{1,6} +|\*\*|^[\s|:-]+$")


class Pins:
    """Each is worded in `language`, and is for `Findings.pin`."""

    def __init__(self, store: Store, language: str) -> None:
        self._store, self._language, self._words = store, language, words_in(language)

    def quote(self, *quotes: Quote) -> Pin:
        return Pin("quote", "", tuple(map(quotation, quotes)))

    def fact(self, key: RelationKey, quotes: Sequence[Quote] = ()) -> Pin:
        """As these sentences tell it, or else those behind its latest value."""
        graph = self._store.graph
        nodes = graph.nodes([key.source, key.target])
        relation = next((each for each in graph.relations_among(list(nodes)) if each.key == key), None)
        if not relation:
            raise InputError("The graph has no such fact.")
        quotes = quotes or self._telling(relation, graph.evidence([key]).get(key, []))
        claim = self._claim(relation, nodes[key.source], nodes[key.target], quotes)
        return Pin("fact", "", (paragraph(claim._replace(strong=True)), *map(quotation, quotes)))

    def path(self, start: Node, hops: Sequence[Hop]) -> Pin:
        ends = {node.id: node for hop in hops for node in (hop.source, hop.target)}
        last = start.id
        for hop in hops:
            last = hop.relation.other_end(last)
        steps = (self._claim(h.relation, h.source, h.target, self._telling(h.relation, h.quotes)[:1]) for h in hops)
        return Pin(
            "path", self._words["path"].format(first=self._name(start), last=self._name(ends[last])), (bullets(steps),)
        )

    def found(self, question: str, answers: Sequence[Quote]) -> Pin:
        """The sentences that a search gave."""
        return Pin("answer", question, tuple(map(quotation, answers)))

    def answer(self, answer: Answer, recalled: Sequence[Quote] = (), text: str = "", doubts: Sequence[str] = ()) -> Pin:
        """An LLM's, with every reason to doubt it. `text` and `doubts` are its own, unless they were translated."""
        cited: dict[int, list[Quote]] = {}
        outside = {each.number: each.document for each in answer.citations if each.outside}
        for each in (each for each in answer.citations if not each.outside):
            cited.setdefault(each.number, []).append(Quote(each.document, each.page, each.start, each.end, each.quote))
        about = " ".join([self._words["model"].format(model=answer.model), *(doubts or answer.warnings)])
        blocks = (*_prose(text or answer.flagged(), cited, outside), remark(about))
        return Pin("answer", answer.question, blocks, drew_on=(*answer.drew_on, *recalled))

    def view(
        self,
        title: str,
        nodes: Sequence[str],
        relations: Sequence[RelationKey] | None = None,
        positions: Mapping[str, Point] | None = None,
        as_of: str | None = None,
    ) -> Pin:
        """With no `relations`, it has the stated facts among the nodes."""
        if relations is None:
            relations = [each.key for each in self._store.graph.relations_among(nodes) if each.is_fact]
        places = tuple((float(x), float(y)) for x, y in map(positions.__getitem__, nodes)) if positions else ()
        return Pin("view", title, drawing=Drawing(tuple(nodes), tuple(relations), places, as_of))

    def _telling(self, relation: Relation, quotes: Sequence[Quote]) -> list[Quote]:
        """Hidden text would keep the whole fact out of a report, so it counts only where there is nothing else."""
        concealing = {each.path: each for each in self._store.evidence.documents() if each.hidden}
        shown = [quote for quote in quotes if not is_hidden(quote, concealing)]
        latest = relation.qualifiers.stated.items()
        agreeing = [quote for quote in shown or quotes if quote.qualifiers.stated.items() <= latest]
        return list(agreeing or shown or quotes)[:_QUOTES_OF_A_FACT]

    def _claim(self, relation: Relation, source: Node, target: Node, quotes: Sequence[Quote]) -> Line:
        """It says no more than its quotes do."""
        told = as_told_by(relation, quotes) if quotes else relation
        schema = stored_settings(self._store).all_profiles.relation_types
        verb = self._words["related"] if told.type == RELATED else term_of(told.type, self._language, schema)
        verb = self._words["denied"].format(verb) if told.negated else verb
        label = qualified(verb, told.type, told.qualifiers, self._language, schema)
        marks = "".join(f"; {mark}" for mark in self._provenance(quotes))
        return Line(f"{self._name(source)} — {label} — {self._name(target)}{marks}", tuple(quotes))

    def _name(self, node: Node) -> str:
        return names_by_language(self._store, node, [self._language]).get(self._language, node.name)

    def _provenance(self, quotes: Sequence[Quote]) -> list[str]:
        """A reader must be able to tell the author's word and a model's guess from what a sentence plainly says."""
        if not quotes:
            return [WORDS.get(self._language, WORDS["en"])["by_user"]]
        is_guess = all(quote.origin in ("llm", "learned") for quote in quotes)
        return user_marks(quotes, self._language) or [self._words["guessed"]] * is_guess


def _prose(text: str, cited: Mapping[int, Sequence[Quote]], outside: Mapping[int, str]) -> Iterator[Block]:
    """Paragraphs and lists stay so, and other markup is dropped.

    A report numbers its own sources anew, so one from `outside` is named beside its claim.
    """

    def run(words: str, numbers: Sequence[int]) -> Line:
        places = "".join(f" ({outside[number]})" for number in numbers if number in outside)
        return Line(words + places, tuple(quote for number in numbers for quote in cited.get(number, ())))

    def runs(line: str) -> list[Line]:
        return [run(words, numbers) for words, numbers in cited_runs(line)]

    lines = filter(str.strip, (_MARKDOWN.sub("", line) for line in text.splitlines()))
    for is_list, group in groupby(lines, lambda line: bool(_ITEM.match(line))):
        if is_list:
            items = (runs(_ITEM.sub("", line, count=1)) for line in group)
            yield bullets(
                Line(" ".join(r.text for r in item), tuple(q for r in item for q in r.quotes)) for item in items
            )
        else:
            yield from (paragraph(*runs(line)) for line in group)
