"""Facts, read from a sentence's phrases in one pass from left to right."""

from collections.abc import Sequence
from itertools import pairwise

from explorer.ingest.extract.ends import CONCEPT, EVENT, LOCATION, ORGANIZATION, PERSON, PRODUCT, Rule, stated
from explorer.ingest.extract.english import relations as r
from explorer.ingest.extract.english import vocabulary as v
from explorer.ingest.extract.english.phrases import Phrase, Stream, phrases_of
from explorer.ingest.extract.english.referents import Referents
from explorer.ingest.extract.english.tokens import singular
from explorer.ingest.extract.found import Fact, Span

Names = Sequence[Span]

_NOTHING = Phrase("", "")
_REACH = 8
"""How many phrases after a verb may be its objects."""
_LOCATED = (Rule("located_in", False),)
_ORIGIN = (Rule("citizen_of", False), Rule("located_in", False))
_HOME = (Rule("located_in", False), Rule("lives_in", False))


def facts_in(stream: Stream, referents: Referents) -> list[Fact]:
    phrases, asides = phrases_of(stream)
    reader = _Reader(stream, referents, phrases)
    reader.read()
    referents.remember(reader.subjects, reader.objects)
    for name, aside in asides:
        inner = _Reader(stream, referents, [Phrase("N", "", "N", names=(name,)), Phrase(",", ","), *aside])
        inner.read()
        reader.facts += inner.facts
    return [] if stream.line.sentence.text.rstrip("\"'”’) ").endswith("?") else list(dict.fromkeys(reader.facts))


class _Reader:
    def __init__(self, stream: Stream, referents: Referents, phrases: Sequence[Phrase]) -> None:
        sentence = stream.line.sentence
        self.quote = sentence.start, sentence.start + len(sentence.text)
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
        self.unreal_from = len(self.phrases)
        if not r.UNREAL.isdisjoint(stream.words):
            cue = next(index for index, word in enumerate(stream.words) if word in r.UNREAL)
            self.unreal_from = stream.line.offsets(cue, cue + 1)[0]
            if {"if", "unless"} & set(stream.words):
                self.unreal_from = 0
        else:
            self.unreal_from = self.quote[1]

    def read(self) -> None:
        for index, phrase in enumerate(self.phrases):
            if phrase.kind == "N":
                self._noun_phrase(index)
            elif phrase.kind == "V":
                self._verb(index)
            elif phrase.kind in ("x", ";"):
                self.waiting, self.denied = None, False
                self.anchor = ()
            if phrase.head in r.DENIALS:
                self.denied = True

    def _add(self, sources: Names, rules: Sequence[Rule], targets: Names, negated: bool = False) -> bool:
        if not (sources and rules and targets):
            return False
        triples = list(stated(sources, rules, targets))
        for source, relation, target in triples:
            if max(source.start, target.start) < self.unreal_from:
                self.facts.append(Fact(source, relation, target, *self.quote, negated))
        return bool(triples)

    def _names(self, index: int, through: frozenset[str] = r.PLACE_NOUNS) -> Names:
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

    def _noun_phrase(self, index: int) -> None:
        phrases = self.phrases
        phrase, before, after = phrases[index], phrases[index - 1], phrases[index + 1]
        for inner, outer in pairwise(phrase.places):
            self._add((inner,), _LOCATED, (outer,))
        names, negated = phrase.names, False
        if index == self.predicate:
            negated = self.negated_predicate or phrase.tags[0] == "!"
            self.meant[index] = names = names or self.subject
        elif index in self.appointed:
            names, employers = self.appointed[index]
            if after.kind != "i" and not phrase.owner:
                self._add(names, r.NOUN_RULES.get((phrase.head, "of"), ()), employers)
        elif not names:
            names = self._described(index)
        is_subject = self.waiting is None and before.kind not in ("i", "V") and index not in self.meant
        if is_subject and (not self.subjects or before.kind in ("x", ";", "w") or after.kind == "V"):
            self.waiting = names = names or self._referent(index)
        if phrase.head and phrase.tags != "R" and r.NOT_NOW.isdisjoint(phrase.words):
            self._roles(index, names or self._named_later(index), negated)
        elif phrase.home:
            self._add(names, _HOME, (phrase.home,))
        elif isinstance(phrase.owner, Span) and phrase.owner.type == LOCATION and phrase.tags[-2:] == "sN":
            self._add(phrase.names, _LOCATED, (phrase.owner,))
        if phrase.names and after.head in ("in", "of") and after.kind == "i":
            self._placed(index)
        if names or before.kind != "i":
            self.anchor = names

    def _described(self, index: int) -> Names:
        """The name that a common noun is in apposition to, or shares with the noun that it is listed after."""
        phrases = self.phrases
        phrase, before, earlier = phrases[index], phrases[index - 1], phrases[index - 2]
        if (
            earlier.kind != "N"
            or phrase.tags == "R"
            or (phrases[index + 1].kind == "V" and phrases[index + 1].tags != "d")
        ):
            return ()
        kind = v.NOUNS.get(phrase.head.rpartition(" ")[2])
        if not kind and phrase.head not in r.ROLES:
            return ()
        names: Names = ()
        if before.kind == "," and earlier.names:
            names = earlier.names[-1:]
        elif before.kind in ("a", ","):
            names = self.meant.get(index - 2) or (
                self.meant.get(index - 4, ()) if phrases[index - 3].kind == "i" else ()
            )
        if names and (not kind or names[0].type in (kind, CONCEPT) or kind != PERSON != names[0].type):
            self.meant[index] = names
            return names
        return ()

    def _named_later(self, index: int) -> Names:
        """`the head of Acme, Ida Berg,` and `Acme's head is Ida Berg`."""
        phrases = self.phrases
        end = index + (3 if phrases[index + 1].kind == "i" else 1)
        link, name = phrases[end], phrases[end + 1]
        if link.kind == "N" and end > index + 1 and link.tags == "N":
            return link.names
        is_copula = link.kind == "V" and link.tags == "b" and phrases[index - 1].kind != "i"
        is_apposition = link.kind == "," and (phrases[end + 2].kind != "V" or phrases[index - 1].kind != "i")
        if name.names and (is_copula or is_apposition) and not name.owner:
            if is_apposition and self.waiting == ():
                self.waiting = name.names
            return name.names
        return ()

    def _referent(self, index: int) -> Names:
        phrase = self.phrases[index]
        if phrase.tags == "R":
            return self.referents.of_pronoun(phrase.head, self.main)
        if phrase.words[0] in ("the", "this") and len(phrase.tags) == 2 and self.phrases[index + 1].head != "of":
            return self.referents.of_noun(phrase.head)
        return (phrase.term,) if phrase.term and not phrase.term.tentative else ()

    def _roles(self, index: int, names: Names, negated: bool) -> None:
        phrases = self.phrases
        phrase, link = phrases[index], phrases[index + 1]
        if not names:
            return
        head = (
            phrase.head if phrase.head in r.ROLES else "child" if phrase.head == "children" else singular(phrase.head)
        )
        kind = v.NOUNS.get(head.rpartition(" ")[2])
        if head == "director" and (phrase.words[0] == "a" or "non-executive" in phrase.words):
            head = "board member"
        if phrase.nation and kind in (PERSON, ORGANIZATION, LOCATION) and not negated:
            rules = r.NOUN_RULES[head, "of"] if head in _HEADS_OF_STATE else _ORIGIN[kind != PERSON :]
            self._add(names, rules, (phrase.nation,))
        if phrase.home:
            self._add(names, _HOME, (phrase.home,), negated)
        if phrase.owner and head in r.ROLES:
            owner = phrase.owner
            owners = self.referents.of_pronoun(owner, self.waiting or self.main) if isinstance(owner, str) else (owner,)
            self._add(names, r.NOUN_RULES.get((head, "of")) or r.NOUN_RULES.get((head, "by"), ()), owners, negated)
        if phrase.names:
            return
        if phrase.term and index == self.predicate and phrase.words[0] in ("a", "an") and not phrase.owner:
            known = [name for name in names if name.type == PRODUCT or name.name.islower()]
            self._add(known, (Rule("is_a", False),), (phrase.term,), negated)
        if link.kind == "a" and phrases[index + 2].head in r.ROLES and not phrases[index + 2].names:
            index += 2
            link = phrases[index + 1]
        if link.kind != "i":
            return
        targets = self._names(index + 2, r.BODIES) or self._names(index + 2)
        if not targets and phrases[index + 2].kind == "N" and phrases[index + 3].head == "at":
            link, targets = phrases[index + 3], phrases[index + 4].names
        if self._add(names, r.NOUN_RULES.get((head, link.head), ()), targets, negated):
            return
        if link.head == "from" and kind in (PERSON, ORGANIZATION):
            self._add(names, _HOME, [name for name in targets if name.type == LOCATION], negated)
        elif link.head in ("in", "within", "on") and kind in (LOCATION, ORGANIZATION, EVENT):
            self._locate(names, index + 1, negated)

    def _locate(self, names: Names, index: int, negated: bool) -> None:
        """Follows `in the north of Kent, in England` from the preposition at `index`."""
        for position in range(index + 1, min(index + 2 * _REACH, len(self.phrases))):
            phrase, before = self.phrases[position], self.phrases[position - 1]
            if phrase.kind == "N" and before.kind == "i":
                places = [name for name in phrase.names if name.type == LOCATION or before.head == "in"]
                if before.head != "on" or phrase.words[0] != "the":
                    self._add(
                        names,
                        _LOCATED,
                        places or [p for p in (phrase.nation,) if p and phrase.head in r.PLACE_NOUNS],
                        negated,
                    )
                if phrase.names and not places:
                    return
                if not phrase.names and phrase.head not in r.PLACE_NOUNS:
                    return
            elif phrase.head not in ("in", "within", "of", "on", ",") or (phrase.head == "of" and before.kind == ","):
                return

    def _placed(self, index: int) -> None:
        """`McGill University in Montreal`, unless the place may be that of the action; `Ida Berg of Acme`."""
        phrase, before = self.phrases[index], self.phrases[index - 1]
        name, targets = phrase.names[-1], self._names(index + 2)
        if self.phrases[index + 1].head == "of":
            if name.type == PERSON:
                self._add((name,), (Rule("works_at", False),), [t for t in targets if t.type == ORGANIZATION])
            elif name.type == LOCATION:
                self._add((name,), _LOCATED, [target for target in targets if target.type == LOCATION])
        elif name.type != CONCEPT and (before.kind != "V" or before.head in _SETS_UP) and before.head not in _ACTORS:
            self._add((name,), _LOCATED, [target for target in targets if target.type == LOCATION])

    def _verb(self, index: int) -> None:
        phrases = self.phrases
        verb, before, after = phrases[index], phrases[index - 1], phrases[index + 1]
        is_bare = verb.tags in ("d", "g")
        is_reduced = verb.tags == "d" and after.kind == "i" and (verb.head, after.head) not in r.ACTIVE
        is_reduced = is_reduced and ((verb.head, after.head) in r.PASSIVE or after.head == "by")
        is_passive = is_reduced or ("b" in verb.tags[:-1] and verb.tags[-1] == "d")
        is_real = "m" not in verb.tags
        if before.kind == "i" and before.head == "to":
            subject = self.subject
            is_real = phrases[index - 2].head.partition(" ")[0] in r.KEEPS_TRUTH
        elif before.kind == "V" and verb.tags == "g":
            subject, is_real = self.subject, self.denied or before.head in r.KEEPS_TRUTH
        elif before.kind == "i":
            subject = self.subject if self.subjects else self._coming(index)
            is_real = before.head in ("after", "before", "since", "by", "upon")
        elif before.kind == "w" and self.waiting is not None and phrases[index - 2].kind == "V":
            subject = ()
        elif before.kind == "w":
            subject = self.anchor[-1:] if phrases[index - 2].names else self.anchor
            if before.head == "who" and subject and subject[0].type not in (PERSON, CONCEPT):
                subject = self.meant.get(index - 4) or self.meant.get(index - 5) or ()
        elif not index and is_bare:
            subject = self._coming(index)
        elif (before.kind == "a" and self.waiting is None) or (before.kind == "a" and is_reduced):
            subject = self.main if phrases[index - 2].kind == "," else self.subject
            is_real = is_real and self.was_real
        elif is_reduced or verb.tags == "g":
            subject = self._modified(index)
        elif self.waiting is not None:
            subject = self.main = self.waiting
            self.subjects.append(subject)
            self.waiting = None
        elif before.kind == "N":
            subject = before.names or self._referent(index - 1)
        else:
            subject = self.main if before.kind == "," else ()
        self.subject, self.was_real = subject, is_real
        if not is_real:
            return
        opening = phrases[index - 1].tags[:1] == "!" or (
            phrases[index - 2].head in ("neither", "nor") and before.kind == "N"
        )
        negated = ("!" in verb.tags or before.kind == "!" or opening) != self.denied
        if verb.tags.rstrip("!")[-1] == "b" or (is_passive and verb.head in _APPOINTS):
            self.predicate, self.negated_predicate = index + 1 + (after.head == "as"), negated
            if after.head in ("in", "within"):
                self._add([s for s in subject if s.type != CONCEPT], _LOCATED, self._names(index + 2), negated)
            return
        if is_passive and verb.head in ("locate", "situate") and after.head in ("in", "within"):
            self._locate(subject, index + 1, negated)
        if verb.head in _CLOSES and after.head in ("acquisition", "purchase", "takeover"):
            self._add(subject, r.ACTIVE["acquire", ""], self._names(index + 1, frozenset((after.head,))), negated)
        if after.head == "as" and verb.head in ("serve", "work", "act"):
            self.predicate, self.negated_predicate = index + 2, negated
        self._complements(index, subject, is_passive, negated)

    def _coming(self, index: int) -> Names:
        """The subject after an opening clause: `Founded in Leeds, Acme makes lenses`."""
        for later in range(index + 1, min(index + 2 * _REACH, len(self.phrases) - 2)):
            phrase = self.phrases[later]
            if phrase.kind == "N" and self.phrases[later - 1].kind == "," and self.phrases[later + 1].kind == "V":
                return phrase.names or self._referent(later)
        return ()

    def _modified(self, index: int) -> Names:
        """What a participle describes: the noun before it, or after a comma the subject that is being defined."""
        before = self.phrases[index - 1]
        if before.kind == "N":
            return before.names[-1:] or self.meant.get(index - 1, ())
        if before.kind != ",":
            return ()
        if self.waiting is not None:
            return self.waiting
        is_defined = self.predicate >= 0 and self.main
        return self.main if is_defined or self.phrases[index].tags == "g" else self.anchor

    def _complements(self, index: int, subject: Names, is_passive: bool, negated: bool) -> None:
        phrases = self.phrases
        verb = phrases[index].head
        for _ in range(3):  # Verbs in a list share the objects of the last.
            if phrases[index + 1].kind in ("a", ",") and phrases[index + 2].kind == "V":
                index += 2
        table = r.PASSIVE if is_passive else r.ACTIVE
        direct: Names = ()
        for position in range(index + 1, min(index + _REACH, len(phrases) - 4)):
            phrase, before = phrases[position], phrases[position - 1]
            if phrase.kind == "i" or (phrase.kind == "!" and before.kind == "V"):
                negated = negated or phrase.kind == "!"
                continue
            if phrase.kind != "N" or before.kind == "N":
                break
            preposition = before.head if before.kind == "i" else ""
            rules = table.get((verb, preposition), ())
            targets = self._names(position, _THROUGH.get(verb, r.PLACE_NOUNS) if not is_passive else r.PLACE_NOUNS)
            if not targets and phrase.head in ("it", "him", "them") and not preposition:
                targets = self.referents.of_object(phrase.head, [*self.main, *self.objects], subject)
            if not targets and phrase.term and not phrase.term.tentative:
                targets = (phrase.term,)
            if not targets and phrase.head and phrases[position + 1].kind == "," and phrase.head in v.NOUNS:
                targets = phrases[position + 2].names if phrases[position + 3].kind != "V" else ()
            if not preposition:
                direct = targets
                self.objects += targets
                if verb == "hold" and phrase.names:
                    continue
                if verb in ("acquire", "buy", "purchase") and singular(phrase.head) in r.STAKES and not phrase.names:
                    rules = (Rule("invested_in", False),)
            elif verb == "sell" and preposition == "to" and direct:
                self._add(targets, r.ACTIVE["acquire", ""], direct, negated)
            elif verb in _APPOINTS and preposition == "as":
                self.appointed[position] = (direct, subject)
            self._add(subject, rules, targets, negated or phrase.tags[0] == "!")
            if rules and targets and not is_passive:
                break


_HEADS_OF_STATE = v.listed("president prime_minister chancellor king queen emperor")
_CLOSES = v.listed("completed completes closed finalised finalized")
_SETS_UP = v.listed("found establish open attend form")
_ACTORS = v.listed("by with against to from for")
_APPOINTS = v.listed("appoint elect named make promoted")
_THROUGH = {
    **dict.fromkeys(("own", "hold", "control", "acquire", "buy", "purchase"), r.STAKES),
    **dict.fromkeys(("join", "sit", "serve", "chair"), r.BODIES),
}
