"""A sentence as tagged tokens, and the names found in it."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from explorer.lang.en.vocabulary import WELL_KNOWN
from explorer.lang.found import Sentence, Span
from explorer.lang.ru import models
from explorer.lang.ru.morphology import VERBS, Grammar, Reading, best_reading, grammar, readings
from explorer.lang.spelling import stem

_TOKEN = re.compile(
    r"(?:(?<![\w.])\.(?=NET\b))?[A-Za-z][A-Za-z0-9]*(?:[._][A-Za-z0-9]+)+(?![\w-])"
    r"|(?:(?<![\w.])\.(?=NET\b)|[A-Z]/(?=[A-Z]-[а-яё]))?"
    r"[^\W_]+(?:[-‑_'’&][^\W_]+)*(?:(?<=[A-Za-z])(?:\+\+|#))?|\S"
)
_LATIN = re.compile(r"[.\d]*[A-Za-zÀ-ž][^А-Яа-яЁё]*")
OPENING_QUOTES, CLOSING_QUOTES = frozenset('«"“„'), frozenset('»"”“')
QUOTES = OPENING_QUOTES | CLOSING_QUOTES
DASHES = frozenset("—–-−")


@dataclass(slots=True)
class Token:
    """Offsets count in the document. `head` and `relation` are filled in only where the parser has run."""

    text: str
    lower: str
    start: int
    end: int
    grammar: Grammar
    head: int = -1
    relation: str = ""

    @property
    def reading(self) -> Reading:
        return best_reading(self.lower, self.grammar, self.grammar.pos == "PROPN" and self.is_capitalised)

    @property
    def lemma(self) -> str:
        return self.reading.lemma

    @property
    def pos(self) -> str:
        return self.grammar.pos

    @property
    def is_capitalised(self) -> bool:
        return self.text[0].isupper()

    @property
    def is_word(self) -> bool:
        return self.text[-1].isalnum() or len(self.text) > 1

    @property
    def is_latin(self) -> bool:
        return self.text[0] < "А" and bool(_LATIN.fullmatch(self.text))

    @property
    def is_russian(self) -> bool:
        return "а" <= self.lower[-1] <= "ё"

    def can_be(self, case: str) -> bool:
        found = readings(self.lower)
        return not found[0].known or self.text.isupper() or any(reading.case == case for reading in found)


NOTHING = Token("\n", "\n", 0, 0, Grammar("PUNCT"))


@dataclass(slots=True, eq=False)
class Entity:
    """Tokens from `first` up to `stop`. `inner` is the place or parent body that an organisation's name ends with."""

    first: int
    stop: int
    type: str
    name: str = ""
    gender: str = ""
    case: str = ""
    inner: "Entity | None" = None
    tentative: bool = False
    specificity: float = 1.0
    by_role: bool = False

    def with_inner(self) -> list["Entity"]:
        return [self, *self.inner.with_inner()] if self.inner else [self]


@dataclass(slots=True, eq=False)
class Line:
    """A sentence. Its `entities` are in order and do not overlap."""

    sentence: Sentence
    tokens: list[Token]
    entities: list[Entity] = field(default_factory=list)

    def __getitem__(self, index: int) -> Token:
        """Beyond either end there is a token that no rule matches."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else NOTHING

    def text(self, first: int, stop: int) -> str:
        return self.sentence.text[self[first].start - self.sentence.start : self[stop - 1].end - self.sentence.start]

    def span(self, entity: Entity) -> Span:
        start, end = self[entity.first].start, self[entity.stop - 1].end
        type = WELL_KNOWN.get(entity.name, "concept") if entity.type == "concept" else entity.type
        return Span(start, end, type, entity.name, entity.tentative, entity.specificity, entity.by_role)

    def owners(self) -> list[Entity | None]:
        """For each token, and one past the last, the entity that it is in."""
        owners: list[Entity | None] = [None] * (len(self.tokens) + 1)
        for entity in self.entities:
            owners[entity.first : entity.stop] = [entity] * (entity.stop - entity.first)
        return owners

    def add(self, entities: Sequence[Entity]) -> None:
        if entities:
            self.entities = sorted([*self.entities, *entities], key=lambda entity: entity.first)

    def add_known(self) -> None:
        """The sentence's known names, in place of whatever was found there."""
        for span in self.sentence.known:
            inside = [
                index for index, token in enumerate(self.tokens) if span.start < token.end and token.start < span.end
            ]
            first, stop = inside[0], inside[-1] + 1
            # A name is in the case of its first word, and an abbreviation shows none.
            case = self[first].grammar.case if span.by_role or span.type == "person" else ""
            self.entities = [entity for entity in self.entities if entity.stop <= first or entity.first >= stop]
            self.add([Entity(first, stop, span.type, span.name, case=case, by_role=span.by_role)])

    def find(self, marks: Container[str], start: int, stop: int) -> int | None:
        """The first token in the range that is one of the marks."""
        return next((index for index in range(start, stop) if self[index].text in marks), None)

    def past_bracket(self, index: int, reach: int) -> int:
        """The token after a bracket that opens at `index`, or `index` if none opens there and closes in reach."""
        close = self.find({")"}, index, index + reach) if self[index].text == "(" else None
        return index if close is None else close + 1

    def with_attributes(self, noun: int) -> int:
        """Where the adjectives and determiners before the noun begin."""
        while self[noun - 1].pos in ("ADJ", "DET"):
            noun -= 1
        return noun

    def stems(self, first: int, stop: int) -> tuple[str, ...]:
        return tuple(stem(token.lower) for token in self.tokens[first:stop])

    def is_first_word(self, index: int) -> bool:
        """Only a few numbers or marks come before it."""
        return index < 5 and not any(token.text.isalpha() for token in self.tokens[:index])

    @property
    def has_names(self) -> bool:
        return any(entity.type != "concept" for entity in self.entities)

    def opens_clause(self, index: int) -> bool:
        """Whether any word would be capitalised here."""
        before = self[index - 1].text
        return not index or before in DASHES or before in QUOTES or before in ":.!?|•)" or before.isdigit()

    def respelled(self, first: int, stop: int, changed: dict[int, str]) -> str:
        """The text of the tokens with some of them replaced."""
        pieces = []
        for index in range(first, stop):
            gap = " " if index > first and self[index].start > self[index - 1].end else ""
            pieces.append(gap + changed.get(index, self[index].text))
        return "".join(pieces)


def tagged_lines(sentences: Sequence[Sentence]) -> list[Line]:
    matched = [(s, matches) for s in sentences if (matches := list(_TOKEN.finditer(s.text)))]
    tags = models.grammar_tags([[match[0] for match in matches] for _, matches in matched])
    lines = [
        Line(
            sentence,
            [
                Token(m[0], m[0].lower(), sentence.start + m.start(), sentence.start + m.end(), grammar(tag))
                for m, tag in zip(matches, own, strict=True)
            ],
        )
        for (sentence, matches), own in zip(matched, tags, strict=True)
    ]
    for line in lines:
        _mend_first_word(line[0])
    return lines


def _mend_first_word(token: Token) -> None:
    """The tagger takes a capitalised verb for a name."""
    if token.pos in ("PROPN", "NOUN") and token.is_russian:
        first, *others = readings(token.lower)
        if first.known and all(reading.pos in VERBS for reading in (first, *others)):
            token.grammar = Grammar("VERB", first.case, first.number, first.gender)
