"""Facts, clause by clause. A clause with no subject of its own carries on that of the one before."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from explorer.lang.ends import stated
from explorer.lang.found import CONCEPT, LOCATION, PERSON, Fact, Sentence, Span
from explorer.lang.zh import relations as r

_CLAUSE = re.compile("[^，,；;：:。！]+")
_OPENING = re.compile("^(?:但是|但|而且|而|并且|并(?![购!])|不过|因此|所以|其中)")
_UNITS = "省市县区州镇乡村"


class FactReader:
    """Reads one document's sentences in order, remembering whom they speak of."""

    def __init__(self) -> None:
        self._person: Span | None = None
        self._thing: Span | None = None

    def read(self, sentence: Sentence, spans: Sequence[Span]) -> Iterator[Fact]:
        """`spans` are the sentence's own, in order."""
        quote = sentence.start, sentence.end
        names = [span for span in spans if span.type != CONCEPT or span.name.isascii()]
        if sentence.text.rstrip("”」").endswith(("？", "?", "吗")):
            return
        for outer, inner in pairwise(names):
            is_address = outer.end == inner.start and outer.type == inner.type == LOCATION
            if is_address and sentence.text[inner.end - sentence.start - 1] in _UNITS:
                yield Fact(inner, "located_in", outer, *quote)
        subject: Span | None = None
        taken = 0
        for match in _CLAUSE.finditer(_masked(sentence, names)):
            own = names[taken : taken + match.group().count("§")]
            taken += len(own)
            if r.CONDITION.search(match.group()):
                return
            clause = r.FILLER.sub("", match.group())
            clause = _OPENING.sub("", r.DENIAL.sub("!", clause))
            clause, own = self._with_subject(clause, own, subject)
            if clause.startswith("§"):
                subject = self._remember(clause, own)
            if unreal := r.UNREAL.search(clause):
                clause = clause[: unreal.start()]
            if clause.count("§") > 1:
                for source, relation, target, negated in _matches(clause, own):
                    yield Fact(source, relation, target, *quote, negated)

    def _with_subject(self, clause: str, own: list[Span], subject: Span | None) -> tuple[str, list[Span]]:
        if clause.startswith("其") and not clause.startswith(("其他", "其实", "其余")):
            meant = subject or self._thing
            return ("§" + clause[1:], [meant, *own]) if meant else (clause, own)
        for pronoun, meant in ((r.PERSON_PRONOUN, self._person), (r.THING_PRONOUN, self._thing)):
            if meant and pronoun.match(clause):
                return pronoun.sub("§", clause), [meant, *own]
        subject = subject or (self._thing if clause.startswith("总部") else None)
        return ("§" + clause, [subject, *own]) if subject and not clause.startswith("§") else (clause, own)

    def _remember(self, clause: str, own: Sequence[Span]) -> Span:
        titled = re.match("§[^§]{2,5}§", clause) and own[1].type == PERSON and r.TITLED.match(clause)
        subject = own[1] if titled else own[0]
        if subject.type == PERSON:
            self._person = subject
            self._thing = next((span for span in own if span.type not in (PERSON, LOCATION)), self._thing)
        else:
            self._thing = subject
        return subject


def _masked(sentence: Sentence, names: Sequence[Span]) -> str:
    text, pieces, position = sentence.text.replace("§", " "), [], 0
    for name in names:
        pieces.append(text[position : name.start - sentence.start])
        position = name.end - sentence.start
    return "§".join([*pieces, text[position:]])


def _matches(clause: str, names: Sequence[Span]) -> Iterator[tuple[Span, str, Span, bool]]:
    at = dict(zip((index for index, char in enumerate(clause) if char == "§"), names, strict=False))
    for pattern, rules in r.PATTERNS:
        for match in pattern.finditer(clause):
            subjects, objects = ([at[i] for i in range(*match.span(group)) if i in at] for group in "ab")
            # Of an address such as 浙江省宁波市, the last place is the one meant.
            end = match.end("b")
            while end in at and at[end].type == objects[-1].type == LOCATION:
                objects, end = [at[end]], end + 1
            negated = "!" in match.group() or clause[max(0, match.start() - 1) : match.start()] == "!"
            for source, relation, target in stated(subjects, rules, objects):
                yield source, relation, target, negated
