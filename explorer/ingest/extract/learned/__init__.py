"""The extractor that asks the fact model. It runs on a stored document, and adds to what the rules found there."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import cached_property
from itertools import permutations

from explorer.ingest.extract.learned.judging import FAMILIES, facts_of, may_join, may_state_a_fact
from explorer.ingest.extract.learned.prose import Prose, names_in
from explorer.ingest.extract.merger import Merger
from explorer.lang.cue_words import cues_of
from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON, Found, Sentence, Span
from explorer.lang.protocol import Language
from explorer.llm.facts.model import FactModel, Link, finds_names
from explorer.model.evidence import DocumentEvidence
from explorer.model.facts import Origin
from explorer.model.graph import NOT_FACTS
from explorer.model.schema import SCHEMA

_MOST_NAMES = 24
"""More make a list, not a sentence."""

_PAPER_FLOOR = 0.75
"""Contracts and filings state far fewer facts than the model's training data, so more of its guesses are wrong."""

_RETYPING_FLOOR = 0.7


class Learned:
    """The model starts on the sentences at once, in `pool`. `alive` is called while they are awaited."""

    origin: Origin = "learned"

    def __init__(self, evidence: DocumentEvidence, model: FactModel, pool: Executor, alive: Callable[[], None]) -> None:
        self._prose, self._alive = Prose(evidence), alive
        # A law states no facts of firms or people, and its terms look like their names.
        sentences = () if evidence.document.kind == "law" else self._prose.sentences(names_in(evidence))
        self._is_paper = evidence.document.kind not in (None, "article")
        names = {name.form: name for name in evidence.findings.names}
        meaning = Merger(SCHEMA, names).meaning
        self._meanings = {name.name: names[meaning(form)].name for form, name in names.items() if name.role == "entity"}
        self._stated: dict[frozenset[str], list[tuple[int, int]]] = defaultdict(list)
        self._of_people: dict[str, list[tuple[int, int]]] = defaultdict(list)
        """For each of the two, where the rules tied a person to an organisation."""
        for said in evidence.findings.statements:
            if said.type not in NOT_FACTS:
                ends = [names[meaning(form)] for form in (said.subject, said.object)]
                self._stated[frozenset(end.name for end in ends)].append((said.start, said.end))
                for end in ends if {end.type for end in ends} == {PERSON, ORGANIZATION} else ():
                    self._of_people[end.name].append((said.start, said.end))
        self._in_facts = frozenset[str]().union(*self._stated)
        self._readings = [
            (language, sentence, pool.submit(model.read, language, sentence.text, _within(sentence)))
            for language, sentence in sentences
            if self._is_worth_reading(language, sentence)
        ]

    def finds_anything(self) -> bool:
        return bool(self._found.spans)

    def find(self, earlier: Found) -> Found:
        return self._found

    @cached_property
    def _found(self) -> Found:
        found, at = Found(), self._prose.cleaned.original

        def stored(span: Span) -> Span:
            return span._replace(start=at(span.start), end=at(span.end))

        for language, sentence, reading in self._readings:
            self._alive()
            names, links = reading.result()
            named = {
                name: name.shifted(sentence.start)._replace(name=name.name or sentence.text[name.start : name.end])
                for name in names
            }
            # Only the names that would enter the graph are worth the check.
            used = {name for link in links for name in (link.subject, link.object)}
            wrong = {n for n in names if (n in used or not n.name) and cues_of(language).is_no_name(sentence.text, n)}
            found.spans += (stored(span) for name, span in named.items() if not name.name and name not in wrong)
            links = [
                link._replace(subject=named[link.subject], object=named[link.object])
                for link in links
                if all(end not in wrong and self._may_be_an_end(end) for end in (link.subject, link.object))
            ]
            links = [self._with_firms(link, language) for link in links]
            quote = at(sentence.start), at(sentence.end)
            whole = sentence._replace(known=tuple(named.values()))
            for fact in facts_of(list(self._new(links, *quote)), whole, language):
                ends = stored(fact.subject), stored(fact.object)
                found.spans += ends
                found.facts.append(fact._replace(subject=ends[0], object=ends[1], start=quote[0], end=quote[1]))
        return found

    def _with_firms(self, link: Link, language: Language) -> Link:
        """In a link between firms, a guessed person or place that is in no fact of the rules counts as untyped."""
        family = FAMILIES[link.family]
        is_of_firms = family.subjects[0] == family.object == ORGANIZATION
        if self._is_paper or not is_of_firms or link.confidence < _RETYPING_FLOOR:
            return link

        def end(name: Span, types: Sequence[str]) -> Span:
            is_misfit = name.type in (PERSON, LOCATION) and name.type not in types
            is_free = is_misfit and self._meanings.get(name.name) not in self._in_facts
            return name._replace(type=CONCEPT) if is_free and cues_of(language).is_guessed(name) else name

        return link._replace(subject=end(link.subject, family.subjects), object=end(link.object, (family.object,)))

    def _may_be_an_end(self, name: Span) -> bool:
        """In news an untyped name is mostly a firm. In a contract or a filing it is a defined term."""
        if self._meanings.get(name.name, "").islower():  # An abbreviation of everyday words, such as OEM.
            return False
        return not self._is_paper or name.type in (PERSON, ORGANIZATION, LOCATION)

    def _is_worth_reading(self, language: Language, sentence: Sentence) -> bool:
        if len(sentence.known) > _MOST_NAMES:
            return False
        if finds_names(language):
            return True
        pairs = list(permutations(filter(self._may_be_an_end, sentence.known), 2))
        if pairs and self._stated:
            quote = self._prose.cleaned.original(sentence.start), self._prose.cleaned.original(sentence.end)
            pairs = [pair for pair in pairs if not self._is_ruled(self._pair(*pair), *quote)]
        return bool(pairs) and may_state_a_fact(sentence.text, pairs, language)

    def _pair(self, *names: Span) -> frozenset[str]:
        return frozenset(self._meanings.get(name.name, name.name) for name in names)

    def _is_ruled(self, pair: frozenset[str], start: int, end: int) -> bool:
        return _overlaps(self._stated.get(pair, ()), start, end)

    def _is_crossed(self, link: Link, start: int, end: int) -> bool:
        """In "Ann of Norvik and Bob of Calder" each has a firm already, and the model may tie Ann to Calder."""
        names = self._pair(link.subject, link.object)
        is_of_a_person = (link.subject.type, link.object.type) == (PERSON, ORGANIZATION)
        return is_of_a_person and all(_overlaps(self._of_people.get(name, ()), start, end) for name in names)

    def _new(self, links: Sequence[Link], start: int, end: int) -> Iterator[Link]:
        """The surest link of each family between two things, unless the rules read anything between them there."""
        seen = set()
        for link in sorted(links, key=lambda link: -link.confidence):
            family = FAMILIES[link.family]
            pair = self._pair(link.subject, link.object)
            is_ruled = self._is_ruled(pair, start, end) or self._is_crossed(link, start, end)
            is_doubtful = self._is_paper and link.confidence < _PAPER_FLOOR
            if may_join(family, link.subject, link.object) and not (is_ruled or is_doubtful or (pair, family) in seen):
                seen.add((pair, family))
                yield link


def _overlaps(places: Sequence[tuple[int, int]], start: int, end: int) -> bool:
    return any(first < end and start < last for first, last in places)


def _within(sentence: Sentence) -> list[Span]:
    return [name.shifted(-sentence.start) for name in sentence.known]
