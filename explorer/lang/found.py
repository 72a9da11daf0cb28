"""What a language's rules find in a document, before identity is decided."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from explorer.model.facts import Origin, Qualifiers
from explorer.model.parsed import BlockKind, Mark

PERSON, ORGANIZATION, LOCATION = "person", "organization", "location"
WORK, EVENT, PRODUCT, CONCEPT = "work", "event", "product", "concept"


class Sentence(NamedTuple):
    """A sentence of running text, a heading, a list item's sentence or a table cell.

    Offsets here and in spans count in the document's cleaned text, which has no stress marks, control characters
    or URLs. `block` is the index of its block, and `marks` the inline markup that lies inside it.
    """

    text: str
    start: int
    kind: BlockKind = "paragraph"
    block: int = 0
    marks: tuple[Mark, ...] = ()
    known: tuple["Span", ...] = ()
    """Names that the rules must take as they are given: the document's parties."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Span(NamedTuple):
    """A name or term. `name` is its dictionary form. A `tentative` one counts only if the document repeats it.

    `specificity` is below 1 for an everyday word, which then ranks below the terms of the field.
    """

    start: int
    end: int
    type: str
    name: str
    tentative: bool = False
    specificity: float = 1.0
    by_role: bool = False
    """Its words, such as "the Seller" or "we", mean a party and are no spelling of its name."""

    def shifted(self, by: int) -> "Span":
        return self._replace(start=self.start + by, end=self.end + by)


Phase: TypeAlias = Literal["", "starts", "holds", "held", "ends"]
"""What a wording says of a state: nothing, or as in "joined", "works at", "worked at" and "left"."""


class Cue(NamedTuple):
    """The words that state a fact. A verb `asserts` it, while "Acme's head, Ida Berg" takes it for granted.

    A verb that `is_main` may have its date at the start of the sentence, and a participle may not.
    """

    start: int
    end: int
    phase: Phase = ""
    asserts: bool = True
    is_main: bool = True


class Fact(NamedTuple):
    """`start` and `end` are the quote. For a pronoun, the span is that of the earlier name that it stands for."""

    subject: Span
    type: str
    object: Span
    start: int
    end: int
    negated: bool = False
    qualifiers: Qualifiers = Qualifiers()
    confidence: float = 1.0
    origin: Origin = "rules"
    cue: Cue | None = None
    fingerprint: str = ""
    """What its copies share, if that is not the words of its quote."""


@dataclass(slots=True)
class Found:
    """Each language module has `find(sentences: Sequence[Sentence]) -> Found`, for one document's sentences."""

    spans: list[Span] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    synonyms: list[tuple[Span, Span]] = field(default_factory=list)
    """Pairs that the text declares to be one thing: the first of each stands for the second."""
    nested: list[Span] = field(default_factory=list)
    """Names at the end of a longer one, such as the country of a ministry. Facts may use them."""
    descriptions: dict[str, str] = field(default_factory=dict)
    """A line on a thing, by its name."""

    def extend(self, other: "Found") -> None:
        self.spans += other.spans
        self.facts += other.facts
        self.synonyms += other.synonyms
        self.nested += other.nested


def apart(spans: Iterable[Span]) -> list[Span]:
    """In the order of the text, those spans that overlap none given before them."""
    kept: list[Span] = []
    for span in spans:
        if span.start < span.end and not overlapping(kept, span):
            insort(kept, span)
    return kept


def overlapping(ordered: Sequence[Span], span: Span) -> Span | None:
    """The last of `ordered`, which are apart, that overlaps `span`."""
    before = bisect_left(ordered, (span.end,)) - 1
    return ordered[before] if before >= 0 and ordered[before].end > span.start else None
