"""The facts that verbs state, once each has found its subject."""

from explorer.lang.en import relations as r
from explorer.lang.en import vocabulary as v
from explorer.lang.en.phrases import Phrase
from explorer.lang.en.reading import LOCATED, REACH, Names, Predicate, Reading
from explorer.lang.en.tokens import singular
from explorer.lang.found import CONCEPT, ORGANIZATION, PERSON, PRODUCT, Cue, Phase
from explorer.lang.word_lists import listed

_CLOSES = listed("complete closed closes finalised finalized consummated concluded")
_MEMBERSHIP = listed("join rejoin leave quit resign retire step_down")
_THROUGH = {
    **dict.fromkeys(("own", "hold", "control", "acquire", "buy", "purchase", "sell", "divest", "dispose"), r.STAKES),
    **dict.fromkeys(
        listed("join rejoin sit serve chair leave quit resign retire step_down elect appoint name"), r.BODIES
    ),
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
        lead = phrases[index - 2]
        is_real = bool(lead.words) and (lead.words[-1] in r.KEEPS_TRUTH or lead.head in ("ceased", "prior"))
        subject = subject if reading.subjects else _coming(reading, index)
    elif before.kind == "V" and verb.tags == "g":
        subject = reading.subject
        reading.openers.append(verb.start)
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
    if before.kind == "N" and phrases[index - 2].kind == "V" and not is_reduced and verb.tags != "g":
        reading.openers.append(before.start)
    opening = before.kind == "N" and before.tags[0] == "!"
    negated = "!" in verb.tags or before.kind == "!" or opening
    is_participle = is_reduced or verb.tags == "g"
    cue = Cue(verb.start, verb.end, "" if is_participle else _phase(reading, index), is_main=not is_participle)
    if verb.tags.rstrip("!")[-1] == "b":
        if after.head in ("in", "within"):
            reading.add([s for s in subject if s.type != CONCEPT], LOCATED, reading.names_at(index + 2), cue, negated)
        reading.predicates[index + 1] = Predicate(subject, cue, negated)
        return
    if is_passive and verb.head in ("locate", "situate") and after.head in ("in", "within"):
        reading.locate(subject, index + 1, cue, negated)
    if verb.head in _CLOSES and after.head in r.CLOSINGS and phrases[index + 2].head == "of":
        _complements(reading, r.CLOSINGS[after.head], index + 2, Predicate(subject, cue, negated), False)
        return
    for _ in range(3):  # Verbs in a list share the objects of the last.
        if phrases[index + 1].kind in ("a", ",") and phrases[index + 2].kind == "V":
            index += 2
            cue = cue._replace(end=phrases[index].end)
    if (
        len(subject) == 2
        and after.kind != "N"
        and verb.head in ("marry", "divorce", "meet")
        and after.head not in ("to", "from", "with")
    ):
        reading.add(subject[:1], r.ACTIVE[verb.head, ""], subject[1:], cue, negated)
    is_passive = is_passive or (is_bare and verb.head in r.APPOINTS and bool(after.posts) and not after.names)
    if not _post(reading, verb.head, index, Predicate(subject, cue, negated), is_passive):
        _complements(reading, verb.head, index, Predicate(subject, cue, negated), is_passive)


def _phase(reading: Reading, index: int) -> Phase:
    """By tense. After "said" a past tense may be the present of the speaker."""
    verb, lead = reading.phrases[index], reading.phrases[index - 2]
    if reading.phrases[index - 1].head == "to":
        return "ends" if lead.head == "ceased" else "held" if lead.head == "use" else ""
    if verb.words[-1].startswith("bec"):
        return "starts"
    if verb.words[0] in ("was", "were", "had", "did") or verb.tags == "d":
        is_reported = reading.openers or any(phrase.head == "that" for phrase in reading.phrases[:index])
        return "" if is_reported or verb.words[-1] == "remained" else "held"
    return "holds"


def _post(reading: Reading, verb: str, index: int, said: Predicate, is_passive: bool) -> bool:
    """Notes whose the post is in "served as head", "joined Acme as head" or "named Ida Berg head"."""
    phrases = reading.phrases
    position, direct = index + 1, phrases[index + 1]
    if phrases[position].head in ("from", "by", "at", "for") and phrases[position + 1].names:
        position, direct = position + 1, phrases[position + 1]
    position += bool(direct.names)
    link = phrases[position].head if phrases[position].kind == "i" else ""
    position += bool(link)
    is_position = singular(phrases[position].head) in r.POSITIONS and phrases[position + 1].head in ("of", "as")
    position += 2 * is_position
    if not phrases[position].posts or phrases[position].names:
        return False
    if is_position and verb in ("hold", "assumed", "take", "take up") and not link:
        phase: Phase = said.cue.phase if verb == "hold" else "starts"
    elif verb in r.TAKES_A_POST and (link == "as" or is_position or (verb in r.APPOINTS and link in ("", "to"))):
        phase = r.TAKES_A_POST[verb] or said.cue.phase
    else:
        return False
    said = said._replace(cue=said.cue._replace(phase=phase))
    reading.objects += direct.names
    if verb in ("succeed", "replace"):
        holders, predecessors = (direct.names, said.holders) if is_passive else (said.holders, direct.names)
        said = said._replace(holders=holders, predecessors=predecessors)
    elif direct.names and direct.names[0].type == PERSON and not is_passive:
        said = said._replace(holders=direct.names, employers=said.holders)
    else:
        said = said._replace(employers=direct.names)
    reading.predicates[position] = said
    return True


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
    named = reading.phrases[index - 2].names[-1:]
    if reading.phrases[index].head in ("base", "headquarter") and reading.main and reading.main[0].type == PERSON:
        return named if named and named[0].type == ORGANIZATION else () if named else reading.main
    is_defined = reading.predicates and reading.main
    return reading.main if is_defined or reading.phrases[index].tags == "g" else reading.anchor


def _complements(reading: Reading, verb: str, index: int, said: Predicate, is_passive: bool) -> None:
    phrases, (subject, cue, negated, *_) = reading.phrases, said
    table = r.PASSIVE if is_passive else r.ACTIVE
    direct: Names = ()
    things: list[str] = []
    for position in range(index + 1, min(index + REACH, len(phrases) - 4)):
        phrase, before = phrases[position], phrases[position - 1]
        if phrase.kind == "i" or (phrase.kind == "!" and before.kind == "V"):
            negated = negated or phrase.kind == "!"
            continue
        if phrase.kind == "N" and before.kind == "N" and direct:  # "Granted Acme a loan".
            rules = r.WITH_OBJECT.get((f"{verb}/{_thing(phrase)}", "to"), ())
            reading.add(subject, rules, direct, cue._replace(end=phrase.end), negated)
        if phrase.kind != "N" or before.kind == "N":
            break
        preposition = before.head if before.kind == "i" and position > index + 1 else ""
        through = r.PLACE_NOUNS if is_passive and verb not in r.APPOINTS else _THROUGH.get(verb, r.PLACE_NOUNS)
        targets = _targets(reading, position, through, subject)
        rules = table.get((verb, preposition), ())
        for thing in () if is_passive or direct else reversed(things):
            rules = r.WITH_OBJECT.get((f"{verb}/{thing}", preposition)) or rules
        if not phrase.names:
            is_goods = _thing(phrase) not in r.STAKES | r.ASSETS | {"sum"} and preposition in ("", "of")
            is_goods = is_goods and (verb != "sell" or cue.phase == "holds")  # What was sold once may be anything.
            things += [_thing(phrase), "goods"] if is_goods else [_thing(phrase)]
        if not preposition:
            direct = [target for target in targets if not target.name.islower()]
            reading.objects += targets
            is_brand = phrases[position + 1].kind in ("N", ";") or any(name.type == PRODUCT for name in direct)
            if phrase.names and (verb == "hold" or (verb == "sell" and is_brand)):
                direct = []
                continue
        elif verb == "sell" and preposition == "to" and direct:
            reading.add(targets, r.ACTIVE["acquire", ""], direct, cue._replace(phase=""), negated)
        is_club = phrase.head == "board" or any(target.name.lower().split()[-1] in r.CLUBS for target in targets)
        if is_club and verb in _MEMBERSHIP:
            rules = tuple(rule._replace(relation="member_of") for rule in rules)
        elif verb in _MEMBERSHIP and subject and subject[0].type == ORGANIZATION and targets:
            rules = (
                rules if targets[0].name.isupper() else ()
            )  # A firm that "joins" a firm was bought, or sides with it.
        is_stated = reading.add(subject, rules, targets, cue, negated or phrase.tags[0] == "!")
        if is_stated and not is_passive and verb != "sell":
            break
    else:
        return
    # "30% of Acme and 5% of Norvik".
    joint = next((i for i in range(position, len(phrases)) if phrases[i].kind not in ("N", "i")), position)
    joint += phrases[joint + 1].kind == "a"
    if direct and phrases[joint].kind in ("a", ",") and singular(phrases[joint + 1].head) in r.STAKES:
        _complements(reading, verb, joint, said, is_passive)


def _thing(phrase: Phrase) -> str:
    is_sum = phrase.head in ("dollars", "euros", "pounds") or (phrase.tags.endswith("DD") and phrase.head != "%")
    return "sum" if is_sum else singular(phrase.head)


def _targets(reading: Reading, position: int, through: frozenset[str], subject: Names) -> Names:
    phrases, phrase = reading.phrases, reading.phrases[position]
    if targets := reading.names_at(position, through):
        return targets
    if phrase.head in ("it", "him", "them") and phrases[position - 1].kind != "i":
        return reading.referents.of_object(phrase.head, [*reading.main, *reading.objects], subject)
    is_apposition = phrases[position + 1].kind == "," and phrases[position + 3].kind != "V"
    if phrase.head in v.NOUNS and is_apposition and phrases[position + 2].names:
        return phrases[position + 2].names
    return (phrase.term,) if phrase.term and not phrase.term.tentative else ()
