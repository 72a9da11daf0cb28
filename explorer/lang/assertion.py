"""Whether a sentence stands by a claim. One inside another clause counts only if that clause is known to assert it."""

import re
from typing import Literal

from explorer.lang import sieve
from explorer.lang.found import Fact
from explorer.lang.wording import Parse

Stance = Literal["asserted", "denied", "open"]

_COMMA = re.compile("[,，;；]")
_MATRIX_START = re.compile(r"[,，;；:：()（）](?=[^,，]*\w)")


def stance(fact: Fact, parse: Parse) -> Stance:
    text, wording = parse.text, parse.wording
    if not fact.cue or not fact.cue.asserts:
        return "asserted"
    cue, cue_end = fact.cue.start - parse.sentence.start, fact.cue.end - parse.sentence.start
    ends = [place[0] for place in map(parse.place, (fact.subject, fact.object)) if place]
    subject = min([cue, *ends])
    clause = text.rfind(";", 0, cue) + 1
    if sieve.search(wording.condition, text, clause) or sieve.search(wording.retracts, text, cue_end):
        return "open"
    hedges = sieve.finditer(wording.hedge, text, 0, max([cue_end, *ends]))
    if any(_reaches(parse, hedge.end(), subject, cue) for hedge in hedges):
        return "open"
    openers = [match.span() for match in sieve.finditer(wording.opener, text, 0, cue)]
    # Directly before a verb, "that" only opens a relative clause.
    openers = [
        (start, end)
        for start, end in openers
        if not any(0 <= verb - end < 2 for verb, _ in parse.verbs) or parse.text[start - 2 : start] == ", "
    ]
    openers += [(at, at) for at in parse.openers if at <= cue]
    result: Stance = "asserted"
    said: Stance = "open"
    for start, end in sorted(openers):
        said = _said_by(parse, start, end) or said
        if said == "asserted" or not _reaches(parse, end, subject, cue):
            continue
        is_first_verb = not any(end <= verb < cue for verb, _ in parse.verbs)
        if said == "open" or result == "denied" or fact.negated or not is_first_verb:
            return "open"
        result = "denied"
    return result


def _reaches(parse: Parse, marker: int, subject: int, cue: int) -> bool:
    """A hedge or an opener holds until its own clause is over, or the sentence turns with a "but"."""
    text = parse.text
    if marker >= cue:
        return not _COMMA.search(text, cue, marker)
    if parse.wording.resumes.search(text, marker, cue):
        return False
    comma = _COMMA.search(text, marker, cue)
    if not comma or marker <= subject < comma.start() or parse.wording.joiner.match(text, comma.end() + 1):
        return True
    return not any(marker <= verb < comma.start() for verb, _ in parse.verbs)


def _said_by(parse: Parse, start: int, end: int) -> Stance | None:
    """What the clause before an opener says of the one after. None for "and that", which repeats the last opener."""
    text, wording = parse.text, parse.wording
    first = max((mark.end() for mark in _MATRIX_START.finditer(text, 0, start)), default=0)
    first = max([first, *(turn.end() for turn in wording.resumes.finditer(text, first, start))])
    if any(not text[joiner.end() : start].strip() for joiner in wording.joiner.finditer(text, first, start)):
        return None
    governor = max((verb for verb, _ in parse.verbs if first <= verb < start), default=first)
    if wording.doubts.search(text, first, end) or wording.hedge.search(text, first, end):
        return "open"
    if wording.denies.search(text, governor, end):
        return "denied"
    return "asserted" if wording.asserts.search(text, governor, end) else "open"
