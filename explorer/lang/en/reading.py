"""What is known of a sentence while its phrases are read from left to right."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from explorer.lang.en import relations as r
from explorer.lang.en import vocabulary as v
from explorer.lang.en.lexicon import lexicon
from explorer.lang.en.phrases import Phrase, Stream
from explorer.lang.en.posts import is_inner_body
from explorer.lang.en.referents import Referents
from explorer.lang.en.regions import region_path
from explorer.lang.en.tokens import is_plain, singular
from explorer.lang.ends import Rule, stated
from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON, WORK, Cue, Fact, Span
from explorer.model.facts import Qualifiers
from explorer.model.schema import SCHEMA

Names = Sequence[Span]

REACH = 8
"""How many phrases after a verb may be its objects."""
LOCATED = (Rule("located_in"),)
_OF_IDEAS = ("uses", "is_a", "part_of", "appears_in", "took_part_in")
_BLOCS = ("EU", "European Union", "North America", "South America", "Latin America", "Asia Pacific", "Asia-Pacific")
_HOME_NATIONS = ("England", "Scotland", "Wales", "Northern Ireland")
_ALSO_CITIES = ("Washington", "Victoria")
_ABBREVIATION = re.compile(r"^[A-Z]{2,4}(?:$| [A-Z][a-z])")
_STATE, _COUNTRY = 1, 2
_NOTHING = Phrase("", "")


class Predicate(NamedTuple):
    """What a verb says of the post after it: who holds it, and at which employer if the verb names one."""

    holders: Names
    cue: Cue
    negated: bool = False
    employers: Names = ()
    predecessors: Names = ()


def _is_plausible(source: Span, rule: Rule, target: Span, *, is_said: bool) -> bool:
    if rule.relation == "created":
        return not target.name.islower()
    if rule.relation == "part_of" and (source.type, target.type) == (ORGANIZATION, LOCATION):
        return False
    is_unknown_abbreviation = (
        target.name.isupper() and not _size(target) and target.name.title() not in lexicon().places
    )
    if rule.relation == "located_in" and is_unknown_abbreviation and len(target.name) > 2:
        return False
    if rule.relation == "part_of" and source.type == WORK and target.type == ORGANIZATION:
        return False
    if rule.relation in _OF_IDEAS:
        return True
    if any(end.type == ORGANIZATION and is_inner_body(end.name) for end in (source, target)):
        return False
    if PERSON in SCHEMA[rule.relation].implies and (_is_vague(source) or _is_vague(target)):
        return False
    if SCHEMA[rule.relation].implies[0] == PERSON and source.type == CONCEPT and _ABBREVIATION.search(source.name):
        return False
    # In "Asia, Europe and Canada" or "Redmond, Washington, Reno" a comma only parts the members of a list.
    inner, outer = _size(source), _size(target)
    if rule.relation == "located_in" and inner == outer == _STATE and source.name not in _ALSO_CITIES:
        return False
    country, is_a_state, _ = region_path(source.name).partition("/")
    is_elsewhere = is_a_state and inner == _STATE and not region_path(target.name).startswith(country)
    if rule.relation == "located_in" and is_elsewhere and region_path(target.name):
        return False
    return is_said or rule.relation != "located_in" or inner < _STATE or (inner < outer and inner < _COUNTRY)


def _is_vague(span: Span) -> bool:
    """Capitals on everyday words mark a department or a defined term, which is neither a person nor an employer."""
    words = [word.title() for word in span.name.split() if word.isalpha()]
    return span.type == CONCEPT and bool(words) and (all(map(is_plain, words)) or v.HEADS.get(words[-1]) == CONCEPT)


def _size(place: Span) -> int:
    if place.name in v.REGIONS or place.name in _BLOCS:
        return _COUNTRY + 1
    name = place.name.removeprefix("State of ")
    rank = lexicon().places.get(name.title() if name.isupper() and len(name) > 3 else name)
    is_country = rank == "country" or place.name in v.COUNTRIES.values()
    return _STATE if rank == "region" or place.name in _HOME_NATIONS else _COUNTRY if is_country else 0


class Reading:
    def __init__(self, stream: Stream, referents: Referents, phrases: Sequence[Phrase]) -> None:
        sentence = stream.line.sentence
        self.sentence = sentence
        self.quote = sentence.start, sentence.end
        self.referents = referents
        self.phrases = [*phrases, *[_NOTHING] * 5]
        self.facts: list[Fact] = []
        self.subjects: list[Names] = []
        self.objects: list[Span] = []
        self.meant: dict[int, Names] = {}
        """What a noun phrase with no name of its own stands for, by its position."""
        self.predicates: dict[int, Predicate] = {}
        self.openers: list[int] = []
        """Where a reported clause opens with no "that"."""
        self.waiting: Names | None = None
        """The subject whose verb is still to come."""
        self.subject: Names = ()
        self.main: Names = ()
        self.anchor: Names = ()
        """What a relative clause or an apposition would describe."""
        self.was_real = True

    def add(
        self,
        sources: Names,
        rules: Sequence[Rule],
        targets: Names,
        cue: Cue | None = None,
        negated: bool = False,
        title: str | None = None,
    ) -> bool:
        triples = [triple for triple in stated(sources, rules, targets) if _is_plausible(*triple, is_said=bool(cue))]
        for source, rule, target in triples:
            own = cue._replace(phase=rule.phase) if cue and rule.phase else cue
            self.facts.append(
                Fact(source, rule.relation, target, *self.quote, negated, Qualifiers(title=title), cue=own)
            )
        return bool(triples)

    def text(self, start: int, end: int) -> str:
        return " ".join(self.sentence.text[start - self.sentence.start : end - self.sentence.start].split())

    def names_at(self, index: int, through: frozenset[str] = r.PLACE_NOUNS) -> Names:
        """The names of the phrase, looking through wordings such as `the city of`."""
        phrase = self.phrases[index]
        for _ in range(4):
            if phrase.names or phrase.kind != "N" or singular(phrase.head) not in through:
                break
            while self.phrases[index + 1].kind in ("a", ",") and self.phrases[index + 2].head == phrase.head == "%":
                index += 2
            if self.phrases[index + 1].head not in ("of", "in"):
                return (phrase.owner,) if isinstance(phrase.owner, Span) and through is not r.PLACE_NOUNS else ()
            index += 2
            phrase = self.phrases[index]
        return phrase.names

    def referent(self, index: int) -> Names:
        phrase = self.phrases[index]
        if phrase.tags == "R":
            return self.referents.of_pronoun(phrase.head, self.main)
        if phrase.head == "board" and isinstance(phrase.owner, Span):
            return (phrase.owner,)
        if phrase.head in ("headquarters", "head office", "seat"):
            owner = phrase.owner
            if owner:
                return self.referents.of_pronoun(owner, self.main) if isinstance(owner, str) else (owner,)
            return self.phrases[index + 2].names if self.phrases[index + 1].head == "of" else ()
        if singular(phrase.head) in r.STAKES and self.phrases[index + 1].head in ("of", "in"):
            return self.names_at(index, r.STAKES)
        if phrase.words[0] in ("the", "this") and len(phrase.tags) == 2 and self.phrases[index + 1].head != "of":
            return self.referents.of_noun(phrase.head)
        return (phrase.term,) if phrase.term and not phrase.term.tentative else ()

    def locate(self, names: Names, index: int, cue: Cue, negated: bool) -> None:
        """Follows `in the north of Kent, in England` from the preposition at `index`."""
        for position in range(index + 1, min(index + 2 * REACH, len(self.phrases))):
            phrase, before = self.phrases[position], self.phrases[position - 1]
            if phrase.kind == "N" and before.kind == "i":
                places = [name for name in phrase.names if name.type == LOCATION or before.head == "in"]
                if before.head != "on" or phrase.words[0] != "the":
                    self.add(
                        names,
                        LOCATED,
                        places or [p for p in (phrase.nation,) if p and phrase.head in r.PLACE_NOUNS],
                        cue,
                        negated,
                    )
                if phrase.names and not places:
                    return
                if not phrase.names and phrase.head not in r.PLACE_NOUNS:
                    return
            elif phrase.head not in ("in", "within", "of", "on", ",") or (phrase.head == "of" and before.kind == ","):
                return
