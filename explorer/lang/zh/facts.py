"""Facts, clause by clause. A clause with no subject of its own carries on that of the one before."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from explorer.lang.ends import stated
from explorer.lang.found import CONCEPT, LOCATION, PERSON, Cue, Fact, Sentence, Span
from explorer.lang.qualifiers import qualified
from explorer.lang.wording import Parse
from explorer.lang.zh import relations as r
from explorer.lang.zh.segmenter import words_of
from explorer.lang.zh.wording import WORDING
from explorer.model.facts import Qualifiers

_CLAUSE = re.compile("[^，,；;：:。！]+")
_OPENING = re.compile("^(?:但是|但|而且|而|并且|并(?![购!])|不过|因此|所以|其中)")
_UNITS = "省市县区州镇乡村"


class _Text(NamedTuple):
    """A clause as the patterns read it, with each character's offset in the document."""

    text: str
    offsets: Sequence[int]

    def part(self, start: int, end: int) -> "_Text":
        return _Text(self.text[start:end], self.offsets[start:end])

    def sub(self, pattern: re.Pattern[str], mark: str) -> "_Text":
        """`mark` is one character or none."""
        offsets = list(self.offsets)
        for match in reversed(list(pattern.finditer(self.text))):
            del offsets[match.start() + len(mark) : match.end()]
        return _Text(pattern.sub(mark, self.text), offsets)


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
        parse = Parse(sentence, names, WORDING)
        yield from qualified(self._clauses(parse, names), parse)

    def _clauses(self, parse: Parse, names: Sequence[Span]) -> Iterator[Fact]:
        whole = _masked(parse, names)
        subject: Span | None = None
        taken = 0
        for match in _CLAUSE.finditer(whole.text):
            own = list(names[taken : taken + match.group().count("§")])
            taken += len(own)
            clause = whole.part(*match.span()).sub(r.FILLER, "").sub(r.DENIAL, "!").sub(_OPENING, "")
            clause, own = self._with_subject(clause, own, subject)
            if clause.text.startswith("§"):
                subject = self._remember(clause.text, own)
            if unreal := r.UNREAL.search(clause.text):
                clause = clause.part(0, unreal.start())
            if clause.text.count("§") > 1:
                yield from _matches(clause, own, parse)

    def _with_subject(self, clause: _Text, own: list[Span], subject: Span | None) -> tuple[_Text, list[Span]]:
        text = clause.text
        if text.startswith("其") and not text.startswith(("其他", "其实", "其余")):
            meant = subject or self._thing
            return (_Text("§" + text[1:], clause.offsets), [meant, *own]) if meant else (clause, own)
        for pronoun, meant in ((r.PERSON_PRONOUN, self._person), (r.THING_PRONOUN, self._thing)):
            if meant and pronoun.match(text):
                return clause.sub(pronoun, "§"), [meant, *own]
        subject = subject or (self._thing if text.startswith("总部") else None)
        if subject and text and not text.startswith("§"):
            return _Text("§" + text, [clause.offsets[0], *clause.offsets]), [subject, *own]
        return clause, own

    def _remember(self, clause: str, own: Sequence[Span]) -> Span:
        titled = re.match("§[^§]{2,5}§", clause) and own[1].type == PERSON and r.TITLED.match(clause)
        subject = own[1] if titled else own[0]
        if subject.type == PERSON:
            self._person = subject
            self._thing = next((span for span in own if span.type not in (PERSON, LOCATION)), self._thing)
        else:
            self._thing = subject
        return subject


def _masked(parse: Parse, names: Sequence[Span]) -> _Text:
    """One § for each name, and a NUL for each character of a date or a price."""
    letters = dict(enumerate(parse.sentence.text.replace("§", " ")))
    for start, end in parse.adverbials() if names else ():
        letters.update(dict.fromkeys(range(start, end), "\0"))
    for start, end in filter(None, map(parse.place, names)):
        letters.update(dict.fromkeys(range(start, end), "") | {start: "§"})
    return _Text("".join(letters.values()), [parse.sentence.start + at for at, letter in letters.items() if letter])


def _matches(clause: _Text, names: Sequence[Span], parse: Parse) -> Iterator[Fact]:
    text, sentence = clause.text, parse.sentence
    at = dict(zip((index for index, char in enumerate(text) if char == "§"), names, strict=False))
    for pattern, rules, asserts in r.PATTERNS:
        for match in pattern.finditer(text):
            subjects, objects = ([at[i] for i in range(*match.span(group)) if i in at] for group in "ab")
            # Of an address such as 浙江省宁波市, the last place is the one meant.
            end = match.end("b")
            while end in at and at[end].type == objects[-1].type == LOCATION:
                objects, end = [at[end]], end + 1
            negated = "!" in match.group() or text[max(0, match.start() - 1) : match.start()] == "!"
            if asserts and match.start() and words_of(text[: match.start()])[-1].tag == "v":
                # The claim is the object of that verb.
                parse.openers = [*parse.openers, clause.offsets[match.start() - 1] + 1 - sentence.start]
            stake = r.STAKE.match(text, match.end())
            own = [i for i in range(match.start(), stake.end() if stake else match.end()) if i not in at]
            cue = Cue(clause.offsets[own[0]], clause.offsets[own[-1]] + 1, asserts=asserts)
            title = Qualifiers(title=match.groupdict().get("post"))
            for source, rule, target in stated(subjects, rules, objects):
                is_member = (
                    rule.phase and rule.relation == "works_at" and not title.title and target.name.endswith(r.CLUBS)
                )
                relation = "member_of" if is_member else rule.relation
                quote = sentence.start, sentence.end
                yield Fact(source, relation, target, *quote, negated, title, cue=cue._replace(phase=rule.phase))
