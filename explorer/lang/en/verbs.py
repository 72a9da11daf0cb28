"""The facts that verbs state, once each has found its subject."""

from explorer.lang.en import relations as r
from explorer.lang.en.objects import read_objects
from explorer.lang.en.reading import LOCATED, REACH, Names, Predicate, Reading
from explorer.lang.en.tokens import singular
from explorer.lang.found import CONCEPT, ORGANIZATION, PERSON, Cue, Phase, Span
from explorer.lang.word_lists import listed

_CLOSES = listed("complete closed closes finalised finalized consummated concluded")


def read_verb(reading: Reading, index: int) -> None:
    phrases = reading.phrases
    verb, before, after = phrases[index], phrases[index - 1], phrases[index + 1]
    is_reduced = verb.tags == "d" and after.kind == "i" and (verb.head, after.head) not in r.ACTIVE
    is_reduced = is_reduced and ((verb.head, after.head) in r.PASSIVE or after.head == "by")
    if is_reduced and verb.head == "sell" and before.names:
        wares = (singular(phrase.head) for phrase in phrases[index + 3 : index + 2 * REACH] if not phrase.names)
        if not (r.ASSETS | r.STAKES).isdisjoint(wares):
            return  # "Acme sold to Norvik the assets of its unit": it is not Acme that was sold.
    is_passive = is_reduced or ("b" in verb.tags[:-1] and verb.tags[-1] == "d")
    is_participle = is_reduced or verb.tags == "g"
    negated = "!" in verb.tags or before.kind == "!" or before.head == "nor" or before.tags[:1] == "!"
    cue = Cue(verb.start, verb.end, _phase(reading, index, is_participle), is_main=not is_participle)
    if before.names and phrases[index - 2].head == "which" and "m" not in verb.tags and after.kind in (",", ""):
        described = phrases[index - 4].names[-1:]  # `Acme, which Norvik bought, …`
        reading.add(before.names, r.ACTIVE.get((verb.head, ""), ()), described, cue, negated)
        return
    reading.subject, reading.was_real = subject, is_real = _subject(reading, index, is_reduced)
    if not is_real:
        return
    if before.kind == "N" and phrases[index - 2].kind == "V" and not is_participle:
        reading.openers.append(before.start)
    said = Predicate(subject, cue, negated)
    if verb.tags.rstrip("!")[-1] == "b":
        _copula(reading, index, said)
    elif verb.head in _CLOSES:
        _closing(reading, index, said)
    if verb.tags.rstrip("!")[-1] == "b" or after.head in r.CLOSINGS:
        return
    if is_passive and verb.head in ("locate", "situate") and after.head in ("in", "within"):
        reading.locate(subject, index + 1, cue, negated)
    is_mutual = len(subject) == 2 and after.kind != "N" and after.head not in ("to", "from", "with")
    if is_mutual and verb.head in ("marry", "divorce", "meet"):
        rules = r.PASSIVE.get((verb.head, "to")) if is_passive else None
        reading.add(subject[:1], rules or r.ACTIVE[verb.head, ""], subject[1:], cue, negated)
    for _ in range(3):  # Verbs in a list share the objects of the last.
        if phrases[index + 1].kind in ("a", ",") and phrases[index + 2].kind == "V":
            index += 2
            said = said._replace(cue=cue._replace(end=phrases[index].end))
    is_passive = is_passive or (verb.tags == "d" and verb.head in r.APPOINTS and bool(after.posts) and not after.names)
    if not _post(reading, verb.head, index, said, is_passive):
        read_objects(reading, verb.head, index, said, is_passive)


def _subject(reading: Reading, index: int, is_reduced: bool) -> tuple[Names, bool]:
    """Also whether the verb tells of something that happened, and not of a plan or a wish."""
    phrases = reading.phrases
    verb, before, lead = phrases[index], phrases[index - 1], phrases[index - 2]
    is_real = "m" not in verb.tags and verb.words[1:2] != ["being"]
    if verb.tags == "v" and verb.words[-1] == verb.head and before.kind in (",", ")", "a"):
        # An aside may part a verb from its "shall".
        is_real = is_real and not any(phrase.kind == "m" or phrase.tags[:1] == "m" for phrase in phrases[:index])
    if before.kind == "i":
        if before.head == "to":
            is_prior = verb.tags == "g" and lead.kind in ("", ",")
            is_real = is_prior or lead.head == "ceased" or not r.KEEPS_TRUTH.isdisjoint(lead.words[-1:])
        else:
            is_real = before.head in ("after", "before", "since", "by", "upon")
        return reading.subject if reading.subjects else _coming(reading, index), is_real
    if before.kind == "V" and verb.tags == "g":
        reading.openers.append(verb.start)
        return reading.subject, is_real and reading.was_real
    if before.kind == "w":
        if reading.waiting is not None and lead.kind == "V":
            return (), is_real
        subject = reading.anchor[-1:] if lead.names else reading.anchor
        if before.head == "who" and subject and subject[0].type not in (PERSON, CONCEPT):
            subject = reading.meant.get(index - 4) or reading.meant.get(index - 5) or ()
        return subject, is_real
    if not index and verb.tags in ("d", "g"):
        return _coming(reading, index), is_real
    if before.kind == "a" and (reading.waiting is None or is_reduced):
        return reading.main if lead.kind == "," else reading.subject, is_real and reading.was_real
    if is_reduced and before.head in ("%", "percent", "cent") and lead.kind in ("a", ","):
        return reading.subject, is_real and reading.was_real  # `… and 30% owned by Norvik`.
    if is_reduced or verb.tags == "g":
        return _modified(reading, index), is_real
    if reading.waiting is not None:
        reading.main, reading.waiting = reading.waiting, None
        reading.subjects.append(reading.main)
        return reading.main, is_real
    if before.kind == "N":
        return before.names or reading.referent(index - 1), is_real
    return reading.main if before.kind == "," else (), is_real


def _copula(reading: Reading, index: int, said: Predicate) -> None:
    link, names = reading.phrases[index + 1].head, reading.names_at(index + 2)
    known = [holder for holder in said.holders if holder.type != CONCEPT]
    if link in ("in", "within"):
        reading.add(known, LOCATED, names, said.cue, said.negated)
    elif link == "with" and reading.phrases[index].words[-1] == "been":
        firms = [name for name in names if name.type == ORGANIZATION]
        reading.add(known, r.ACTIVE["work", "at"], firms, said.cue, said.negated)
    reading.predicates[index + 1] = said


def _closing(reading: Reading, index: int, said: Predicate) -> None:
    """`Norvik completed the purchase of Acme`, `Norvik's purchase of Acme closed`, or `… of Acme by Norvik closed`."""
    phrases = reading.phrases
    if phrases[index + 1].head in r.CLOSINGS and phrases[index + 2].head == "of":
        read_objects(reading, r.CLOSINGS[phrases[index + 1].head], index + 2, said, False)
        return
    deal = index - (5 if phrases[index - 2].head == "by" else 3)
    if deal >= 0 and r.CLOSINGS.get(phrases[deal].head) == "acquire" and phrases[deal + 1].head == "of":
        owner = phrases[deal].owner
        buyers = (owner,) if isinstance(owner, Span) else phrases[index - 1].names if deal == index - 5 else ()
        reading.add(buyers, r.ACTIVE["acquire", ""], phrases[deal + 2].names, said.cue, said.negated)


def _phase(reading: Reading, index: int, is_participle: bool) -> Phase:
    """By tense. After "said" a past tense may be the present of the speaker."""
    verb, lead = reading.phrases[index], reading.phrases[index - 2]
    if is_participle:
        return "ends" if reading.phrases[index - 1].head in ("stopped", "stops", "ceased") else ""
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
    if verb in ("succeed", "replace") and is_passive and not direct.names:
        said = said._replace(cue=said.cue._replace(phase="ends"))
    elif verb in ("succeed", "replace"):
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
