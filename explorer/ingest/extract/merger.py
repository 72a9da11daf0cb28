"""The one way in for every extractor's facts: checked against the schema, and counted once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from explorer.ingest.extract.protocol import Extractor
from explorer.lang.found import Fact, Found, Span, apart, overlapping
from explorer.model.evidence import Name
from explorer.model.facts import Qualifiers, Statement
from explorer.model.graph import RELATED
from explorer.model.schema import Schema, is_directed

RELATED_STRENGTH, MENTION_STRENGTH = 0.3, 0.25
_STRETCH = 16_384


class Merger:
    """One document's statements. `names` are by form, and may still grow."""

    def __init__(self, schema: Schema, names: Mapping[str, Name], earlier: Iterable[Statement] = ()) -> None:
        self._schema, self._names = schema, names
        self.statements: list[Statement] = []
        self._alike: dict[tuple[str, str, str, bool, int], list[Statement]] = defaultdict(list)
        for statement in earlier:
            self._keep(statement)

    def add_fact(self, fact: Fact, subject: str, object: str) -> None:
        """`subject` and `object` are the forms of its ends. A type that the schema lacks passes unchecked."""
        qualifiers, strength = fact.qualifiers, 1.0
        if self.meaning(subject) == self.meaning(object):
            return
        if fact.type == RELATED:
            subject, object = sorted((subject, object))
            qualifiers, strength = Qualifiers(), RELATED_STRENGTH
        elif declared := self._schema.get(fact.type):
            if not declared.joins(self._names[subject].type, self._names[object].type):
                return
            qualifiers = declared.kept(qualifiers)
        stated = Statement(subject, fact.type, object, fact.start, fact.end, fact.negated, strength, fact.origin)
        self.add(stated._replace(confidence=fact.confidence, qualifiers=qualifiers, fingerprint=fact.fingerprint))

    def add(self, statement: Statement) -> None:
        """A sentence that was already read this way is new evidence only if this reading says more."""
        for other in (other for key in self._keys(statement) for other in self._alike.get(key, ())):
            if other.start < statement.end and statement.start < other.end and _covers(other, statement):
                return
        self._keep(statement)

    def meaning(self, form: str) -> str:
        """The form itself, or the long form that it stands for."""
        while following := self._names[form].stands_for:
            if following not in self._names:
                break
            form = following
        return form

    def _keep(self, statement: Statement) -> None:
        for key in self._keys(statement):
            self._alike[key].append(statement)
        self.statements.append(statement)

    def _keys(self, statement: Statement) -> list[tuple[str, str, str, bool, int]]:
        """One for each stretch of text that it touches: a table may state one fact in a hundred thousand rows."""
        subject, object = statement.subject, statement.object
        if not is_directed(statement.type, self._schema):
            subject, object = sorted((subject, object))
        stretches = range(statement.start // _STRETCH, statement.end // _STRETCH + 1)
        return [(subject, statement.type, object, statement.negated, stretch) for stretch in stretches]


def _covers(earlier: Statement, later: Statement) -> bool:
    return all(not new or new == old for old, new in zip(earlier.qualifiers, later.qualifiers, strict=True))


def gathered(extractors: Iterable[Extractor]) -> Found:
    """What they find in turn. Where two names overlap, the later extractor's wins."""
    found = Found()
    for extractor in extractors:
        new = extractor.find(found)
        new.facts = [fact._replace(origin=extractor.origin) for fact in new.facts]
        is_first = not found.spans
        found.extend(new)
        if new.spans or new.facts:
            found = settled(found, () if is_first else new.spans)
    return found


def settled(found: Found, preferred: Sequence[Span]) -> Found:
    """Spans in order with no overlaps, the preferred ones winning; facts move to the spans that remain."""
    used = [span for fact in found.facts for span in (fact.subject, fact.object)]
    used += [span for pair in found.synonyms for span in pair]
    if not preferred and not found.nested and _are_apart(found.spans) and set(found.spans).issuperset(used):
        return found
    groups = (preferred, found.spans, set(used).difference(found.spans))
    spans = apart(span for group in groups for span in sorted(group, key=lambda s: (s.start, -s.end, s.type, s.name)))
    nested = {span for span in found.nested if (outer := overlapping(spans, span)) and outer.start < span.start}

    def remaining(span: Span) -> Span | None:
        return span if span in nested else overlapping(spans, span)

    facts = [
        fact._replace(subject=subject, object=object)
        for fact in found.facts
        if (subject := remaining(fact.subject)) and (object := remaining(fact.object))
    ]
    synonyms = [(x, y) for a, b in found.synonyms if (x := overlapping(spans, a)) and (y := overlapping(spans, b))]
    return Found(spans, facts, synonyms, sorted(nested))


def _are_apart(spans: Sequence[Span]) -> bool:
    return all(span.start < span.end for span in spans) and all(a.end <= b.start for a, b in pairwise(spans))
