"""The facts that verbs state, once each has found its subject."""

from explorer.lang.en import relations as r
from explorer.lang.en import vocabulary as v
from explorer.lang.en.reading import LOCATED, REACH, Names, Reading
from explorer.lang.en.tokens import singular
from explorer.lang.ends import Rule
from explorer.lang.found import CONCEPT, PERSON
from explorer.lang.word_lists import listed

_CLOSES = listed("completed completes closed finalised finalized")
_KEEPS = listed("has have had operate run opened opens maintains own build")
_APPOINTS = listed("appoint elect named make promoted")
_THROUGH = {
    **dict.fromkeys(("own", "hold", "control", "acquire", "buy", "purchase"), r.STAKES),
    **dict.fromkeys(("join", "sit", "serve", "chair"), r.BODIES),
}


def read_verb(reading: Reading, index: int) -> None:
    phrases = reading.phrases
    verb, before, after = phrases[index], phrases[index - 1], phrases[index + 1]
    is_bare = verb.tags in ("d", "g")
    is_reduced = verb.tags == "d" and after.kind == "i" and (verb.head, after.head) not in r.ACTIVE
    is_reduced = is_reduced and ((verb.head, after.head) in r.PASSIVE or after.head == "by")
    is_passive = is_reduced or ("b" in verb.tags[:-1] and verb.tags[-1] == "d")
    is_real = "m" not in verb.tags and verb.words[1:2] != ["being"]
    if before.kind == "i" and before.head == "to":
        subject = reading.subject
        is_real = phrases[index - 2].head.partition(" ")[0] in r.KEEPS_TRUTH
    elif before.kind == "V" and verb.tags == "g":
        subject, is_real = reading.subject, reading.denied or before.head in r.KEEPS_TRUTH
    elif before.kind == "i":
        subject = reading.subject if reading.subjects else _coming(reading, index)
        is_real = before.head in ("after", "before", "since", "by", "upon")
    elif before.kind == "w" and reading.waiting is not None and phrases[index - 2].kind == "V":
        subject = ()
    elif before.kind == "w":
        subject = reading.anchor[-1:] if phrases[index - 2].names else reading.anchor
        if before.head == "who" and subject and subject[0].type not in (PERSON, CONCEPT):
            subject = reading.meant.get(index - 4) or reading.meant.get(index - 5) or ()
    elif not index and is_bare:
        subject = _coming(reading, index)
    elif before.kind == "a" and (reading.waiting is None or is_reduced):
        subject = reading.main if phrases[index - 2].kind == "," else reading.subject
        is_real = is_real and reading.was_real
    elif is_reduced or verb.tags == "g":
        subject = _modified(reading, index)
    elif reading.waiting is not None:
        subject = reading.main = reading.waiting
        reading.subjects.append(subject)
        reading.waiting = None
    elif before.kind == "N":
        subject = before.names or reading.referent(index - 1)
    else:
        subject = reading.main if before.kind == "," else ()
    reading.subject, reading.was_real = subject, is_real
    if not is_real:
        return
    opening = before.kind == "N" and before.tags[0] == "!"
    negated = ("!" in verb.tags or before.kind == "!" or opening) != reading.denied
    if verb.tags.rstrip("!")[-1] == "b" or (is_passive and verb.head in _APPOINTS):
        reading.predicate, reading.negated_predicate = index + 1 + (after.head == "as"), negated
        if after.head in ("in", "within"):
            reading.add([s for s in subject if s.type != CONCEPT], LOCATED, reading.names_at(index + 2), negated)
        return
    if is_passive and verb.head in ("locate", "situate") and after.head in ("in", "within"):
        reading.locate(subject, index + 1, negated)
    if verb.head in _CLOSES and after.head in ("acquisition", "purchase", "takeover"):
        reading.add(subject, r.ACTIVE["acquire", ""], reading.names_at(index + 1, frozenset((after.head,))), negated)
    if after.head == "as" and verb.head in ("serve", "work", "act", "reigned", "rule"):
        reading.predicate, reading.negated_predicate = index + 2, negated
    _complements(reading, index, subject, is_passive, negated)


def _coming(reading: Reading, index: int) -> Names:
    """The subject after an opening clause: `Founded in Leeds, Acme makes lenses`."""
    for later in range(index + 1, min(index + 2 * REACH, len(reading.phrases) - 2)):
        phrase = reading.phrases[later]
        if phrase.kind == "N" and reading.phrases[later - 1].kind == "," and reading.phrases[later + 1].kind == "V":
            return phrase.names or reading.referent(later)
    return ()


def _modified(reading: Reading, index: int) -> Names:
    """What a participle describes: the noun before it, or after a comma the subject that is being defined."""
    before = reading.phrases[index - 1]
    if before.kind == "N":
        return before.names[-1:] or reading.meant.get(index - 1, ())
    if before.kind != ",":
        return ()
    if reading.waiting is not None:
        return reading.waiting
    is_defined = reading.predicate >= 0 and reading.main
    return reading.main if is_defined or reading.phrases[index].tags == "g" else reading.anchor


def _complements(reading: Reading, index: int, subject: Names, is_passive: bool, negated: bool) -> None:
    phrases = reading.phrases
    verb = phrases[index].head
    for _ in range(3):  # Verbs in a list share the objects of the last.
        if phrases[index + 1].kind in ("a", ",") and phrases[index + 2].kind == "V":
            index += 2
    table = r.PASSIVE if is_passive else r.ACTIVE
    direct: Names = ()
    for position in range(index + 1, min(index + REACH, len(phrases) - 4)):
        phrase, before = phrases[position], phrases[position - 1]
        if phrase.kind == "i" or (phrase.kind == "!" and before.kind == "V"):
            negated = negated or phrase.kind == "!"
            continue
        if phrase.kind != "N" or before.kind == "N":
            break
        preposition = before.head if before.kind == "i" else ""
        rules = table.get((verb, preposition), ())
        thing = singular(phrases[position - 2].head) if preposition else ""
        if preposition == "in" and thing in r.SITES and verb in _KEEPS:
            rules = r.ACTIVE["operate", "in"]
        elif preposition == "with" and thing in r.DEALS and verb in ("sign", "has", "have", "form"):
            rules = r.ACTIVE["partner", "with"]
        elif preposition in ("from", "at") and thing in r.DEGREES:
            rules = r.ACTIVE["study", "at"]
        targets = reading.names_at(position, _THROUGH.get(verb, r.PLACE_NOUNS) if not is_passive else r.PLACE_NOUNS)
        if not targets and phrase.head in ("it", "him", "them") and not preposition:
            targets = reading.referents.of_object(phrase.head, [*reading.main, *reading.objects], subject)
        if not targets and phrase.term and not phrase.term.tentative:
            targets = (phrase.term,)
        if not targets and phrase.head and phrases[position + 1].kind == "," and phrase.head in v.NOUNS:
            targets = phrases[position + 2].names if phrases[position + 3].kind != "V" else ()
        if not preposition:
            direct = targets
            reading.objects += targets
            if verb == "hold" and phrase.names:
                continue
            if verb in ("acquire", "buy", "purchase") and singular(phrase.head) in r.STAKES and not phrase.names:
                rules = (Rule("invested_in", False),)
        elif verb == "sell" and preposition == "to" and direct:
            reading.add(targets, r.ACTIVE["acquire", ""], direct, negated)
        elif verb in _APPOINTS and preposition == "as":
            reading.appointed[position] = (direct, subject)
        reading.add(subject, rules, targets, negated or phrase.tags[0] == "!")
        if rules and targets and not is_passive:
            break
