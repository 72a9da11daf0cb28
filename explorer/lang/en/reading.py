"""What is known of a sentence while its phrases are read from left to right."""

import re
from collections.abc import Sequence

from explorer.lang.en import relations as r
from explorer.lang.en.phrases import Phrase, Stream
from explorer.lang.en.referents import Referents
from explorer.lang.en.tokens import singular
from explorer.lang.ends import Rule, stated
from explorer.lang.found import LOCATION, Fact, Span

Names = Sequence[Span]

REACH = 8
"""How many phrases after a verb may be its objects."""
LOCATED = (Rule("located_in", False),)
_NOTHING = Phrase("", "")


_DOUBTED = re.compile(
    r"\b(?:not|no|never|nobody|cannot)\b(?: [a-z]+){1,3} that\b|n['’]t(?: [a-z]+){1,2} that\b", re.IGNORECASE
)


def _unreal_from(stream: Stream) -> int:
    """The offset from which the sentence stops asserting things: a condition, a rumour, a doubt."""
    words, sentence = stream.words, stream.line.sentence
    if not words or words[0] in r.CONDITIONS or (words[0] in ("when", "once") and "will" in words):
        return 0
    end = len(sentence.text)
    if not r.UNREAL.isdisjoint(words):
        if "if" in words or "unless" in words:
            return 0
        end = next(start for word, start in zip(words, stream.line.starts, strict=True) if word in r.UNREAL)
    if "that" in words and (doubt := _DOUBTED.search(sentence.text, 0, end)) and "not true" not in doubt[0]:
        end = doubt.start()
    return sentence.start + end


class Reading:
    def __init__(self, stream: Stream, referents: Referents, phrases: Sequence[Phrase]) -> None:
        sentence = stream.line.sentence
        self.quote = sentence.start, sentence.end
        self.referents = referents
        self.phrases = [*phrases, *[_NOTHING] * 5]
        self.facts: list[Fact] = []
        self.subjects: list[Names] = []
        self.objects: list[Span] = []
        self.meant: dict[int, Names] = {}
        """What a noun phrase with no name of its own stands for, by its position."""
        self.appointed: dict[int, tuple[Names, Names]] = {}
        """Who was appointed and by whom, by the position of the post."""
        self.waiting: Names | None = None
        """The subject whose verb is still to come."""
        self.subject: Names = ()
        self.main: Names = ()
        self.anchor: Names = ()
        """What a relative clause or an apposition would describe."""
        self.predicate = -1
        self.was_real = True
        self.negated_predicate = self.denied = False
        self.unreal_from = _unreal_from(stream)

    def add(self, sources: Names, rules: Sequence[Rule], targets: Names, negated: bool = False) -> bool:
        if not (sources and rules and targets):
            return False
        triples = list(stated(sources, rules, targets))
        for source, relation, target in triples:
            if max(source.start, target.start) < self.unreal_from:
                self.facts.append(Fact(source, relation, target, *self.quote, negated))
        return bool(triples)

    def names_at(self, index: int, through: frozenset[str] = r.PLACE_NOUNS) -> Names:
        """The names of the phrase, looking through wordings such as `the city of`."""
        phrase = self.phrases[index]
        for _ in range(3):
            if phrase.names or phrase.kind != "N" or singular(phrase.head) not in through:
                break
            if self.phrases[index + 1].head not in ("of", "in"):
                return (phrase.owner,) if isinstance(phrase.owner, Span) and through is r.STAKES else ()
            index += 2
            phrase = self.phrases[index]
        return phrase.names

    def referent(self, index: int) -> Names:
        phrase = self.phrases[index]
        if phrase.tags == "R":
            return self.referents.of_pronoun(phrase.head, self.main)
        if phrase.head in ("headquarters", "head office", "seat"):
            owner = phrase.owner
            if owner:
                return self.referents.of_pronoun(owner, self.main) if isinstance(owner, str) else (owner,)
            return self.phrases[index + 2].names if self.phrases[index + 1].head == "of" else ()
        if phrase.words[0] in ("the", "this") and len(phrase.tags) == 2 and self.phrases[index + 1].head != "of":
            return self.referents.of_noun(phrase.head)
        return (phrase.term,) if phrase.term and not phrase.term.tentative else ()

    def locate(self, names: Names, index: int, negated: bool) -> None:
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
                        negated,
                    )
                if phrase.names and not places:
                    return
                if not phrase.names and phrase.head not in r.PLACE_NOUNS:
                    return
            elif phrase.head not in ("in", "within", "of", "on", ",") or (phrase.head == "of" and before.kind == ","):
                return
