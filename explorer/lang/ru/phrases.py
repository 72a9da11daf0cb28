"""The noun phrase around each name: the words that describe it, its preposition and its case."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from explorer.lang.found import Cue, Sentence
from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.morphology import CASES, readings
from explorer.lang.ru.tokens import OPENING_QUOTES, QUOTES, Entity, Line, Token
from explorer.lang.word_lists import listed
from explorer.lang.wording import Parse

FORGOTTEN_AFTER = 4
"""Paragraphs after which a pronoun no longer reaches back to a name."""

_STANDS_FOR_ITS_OWNER = listed("""акция пакет доля капитал капиталь процент территория центр север юг запад восток
    юго-восток юго-запад северо-восток северо-запад часть окраина штаб-квартира офис факультет отделение аспирантура""")
"""The dictionary reads «капитале» as «капиталь»."""

_DESCRIPTORS = v.ORGANIZATION_KINDS | v.PLACE_KINDS | v.PRODUCT_KINDS | _STANDS_FOR_ITS_OWNER


class Link(NamedTuple):
    subject: Entity
    type: str
    object: Entity
    negated: bool = False
    cue: Cue | None = None
    title: str | None = None


class Holders(NamedTuple):
    """Who a predicate says has a post or a tie."""

    names: list[Entity]
    negated: bool = False
    cue: Cue | None = None


class Phrase(NamedTuple):
    """`first` is where «в крупной компании X» has «крупной». A `dependent` one hangs on a noun, not on a verb."""

    entity: Entity
    first: int
    preposition: str
    cases: frozenset[str]
    dependent: bool


def cases_of(token: Token) -> frozenset[str]:
    found = [reading for reading in readings(token.lower) if reading.case]
    if not found or token.text.isupper():
        return frozenset(CASES)
    return frozenset(reading.case for reading in found) | (frozenset() if found[0].known else {token.grammar.case})


def preposition_of(token: Token) -> str:
    return {"во": "в", "со": "с"}.get(token.lower, token.lower) if token.pos == "ADP" else ""


def role_of(token: Token) -> str:
    """The lemma of a noun for a person, less «экс-» and «со-» prefixes; "" for any other word."""
    if token.lower == "ceo":
        return "ceo"
    if not token.is_russian or token.pos not in ("NOUN", "PROPN", "ADJ") or len(token.text) < 3:
        return ""
    lemma = token.lemma.removeprefix("экс-")
    if lemma in v.LEADERS or lemma in v.OFFICIALS or lemma in v.ROLES or lemma in v.KIN:
        return lemma if token.pos != "ADJ" or token.reading.pos == "NOUN" else ""
    return lemma if token.pos == "NOUN" and "anim" in token.reading.marks else ""


class Memory:
    """Whom the sentences so far were about. A paragraph that opens on somebody else is about that person."""

    def __init__(self) -> None:
        self._subjects: list[Entity] = []
        self._last_named: list[Entity] = []
        self._roles: set[tuple[str, str]] = set()
        self._named: Counter[tuple[str, str]] = Counter()
        self._most_named: Counter[str] = Counter()
        self._block, self._named_in = 0, -1

    def note(self, layout: "Layout") -> None:
        people = [entity for entity in layout.line.entities if entity.type == "person"]
        opens_on_another = (
            people and not self._is_about_subject(people) and self._named_in != layout.line.sentence.block
        )
        for person in people:
            key = person.name.split()[-1], person.gender
            self._named[key] += 1
            self._most_named[person.gender] = max(self._most_named[person.gender], self._named[key])
            words = layout.line.tokens[max(0, person.first - 6) : person.first]
            self._roles.update((person.name.split()[-1], role_of(token)) for token in words)
        subjects = [person for person in people if person.case == "nomn"]
        if subjects or opens_on_another:
            self._subjects, self._last_named = subjects or people, people
        if people:
            self._named_in = layout.line.sentence.block
        if self._is_about_subject(people):
            self._block = layout.line.sentence.block

    def _is_about_subject(self, people: list[Entity]) -> bool:
        return any(a.name in b.name or b.name in a.name for a in people for b in self._subjects)

    def person(self, gender: str, sentence: Sentence) -> Entity | None:
        """Nobody, if two people fit, if the last was named long ago, or if the text is mostly about another."""
        fitting = {subject.name: subject for subject in self._subjects if subject.gender == gender}
        if len(fitting) != 1 or sentence.block - self._block > (0 if sentence.kind == "row" else FORGOTTEN_AFTER):
            return None
        (person,) = fitting.values()
        most = self._most_named[gender]
        is_alone = all(other.gender != gender or other.name == person.name for other in self._last_named)
        return person if is_alone or 2 * self._named[person.name.split()[-1], gender] > most else None

    def was_called(self, person: Entity, role: str) -> bool:
        return (person.name.split()[-1], role) in self._roles


class Layout:
    """A line's names as phrases. Concepts do not hide the words that they cover from the rules."""

    def __init__(self, line: Line, memory: Memory, parse: Parse) -> None:
        self.line, self.memory, self.parse = line, memory, parse
        self.names = [owner if owner and owner.type != "concept" else None for owner in line.owners()]
        self.phrases = {entity: self._phrase(entity) for entity in line.entities}

    def earlier_person(self, gender: str) -> Entity | None:
        return self.memory.person(gender, self.line.sentence)

    def name_at(self, index: int) -> Entity | None:
        return self.names[index] if 0 <= index < len(self.names) else None

    def after(self, entity: Entity) -> int:
        """The first token past the name, its closing quote and a bracket."""
        line, index = self.line, entity.stop
        index += line[index].text in QUOTES and line[index].start == line[index - 1].end
        return line.past_bracket(index, 14)

    def past_adverbials(self, index: int) -> int:
        """The first token from `index` on that is in no date or price."""
        line, at = self.line, self.line.sentence.start
        for start, end in self.parse.adverbials():
            while index < len(line.tokens) and start <= line[index].start - at < end:
                index += 1
        return index

    def ending_at(self, index: int) -> Entity | None:
        return next((entity for entity in self.line.entities if self.after(entity) == index), None)

    def starting_at(self, index: int) -> Phrase | None:
        """The outermost phrase, so a name comes before the concept that describes it."""
        found = [phrase for phrase in self.phrases.values() if phrase.first <= index <= phrase.entity.first]
        exact = [phrase for phrase in found if index in (phrase.first, phrase.entity.first)]
        return max(exact, key=lambda phrase: phrase.entity.first, default=None)

    def with_conjuncts(self, entity: Entity) -> Iterator[Entity]:
        """«А, Б и В». A comma alone may as well open an aside, so the list must end with «и»."""
        yield entity
        pending: list[Entity] = []
        while (joint := self.line[index := self.past_adverbials(self.after(entity))].lower) in (",", "и", "или"):
            if self.line[index + 1].lower == "ни":
                joint, index = "ни", index + 1
            following = self.starting_at(index + 1)
            if (
                not following
                or following.entity.type != entity.type
                or (
                    self.line[self.after(following.entity)].pos == "VERB"
                    and self.line[self.phrases[entity].first - 1].pos in ("VERB", "ADP")
                )
            ):
                return
            pending.append(entity := following.entity)
            if joint != ",":
                yield from pending
                return

    def _phrase(self, entity: Entity) -> Phrase:
        line, first = self.line, entity.first
        noun = next((t for t in line.tokens[first : entity.stop] if t.pos != "ADJ"), line[first])
        cases = cases_of(noun) & cases_of(line[first]) or cases_of(noun)
        if entity.type == "person":
            cases = (cases & cases_of(line[entity.stop - 1])) | {entity.case}
        first -= line[first - 1].text in OPENING_QUOTES
        first -= 2 * (line[first - 1].text == "." and line[first - 2].lower in ("г", "с", "пос"))
        for _ in range(6):
            token = line[first - 1]
            if self.name_at(first - 1) or not (token.is_word or token.text == "%"):
                break
            is_noun = token.pos == "NOUN" and token.is_russian
            if is_noun and (role_of(token) if entity.type == "person" else token.lemma in _DESCRIPTORS):
                if entity.type == "person" and not cases & cases_of(token):
                    break
                cases = cases & cases_of(token) if entity.type == "person" else cases_of(token)
            elif token.text == "%" or (token.pos == "NUM" and line[first].lemma == "процент"):
                cases = frozenset(CASES)
            elif token.pos not in ("ADJ", "DET", "NUM"):
                break
            first -= 1
        before = line[first - 1]
        preposition = preposition_of(before)
        if preposition == "в" and "accs" not in cases:
            cases |= {"loct"}
        follows_noun = before.pos in ("NOUN", "PROPN") and before.lemma not in ("год", "время", "месяц", "день")
        return Phrase(entity, first, preposition, cases, follows_noun and "gent" in cases)
