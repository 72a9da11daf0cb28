"""A sentence's facts, read from its phrases in one pass."""

from collections.abc import Sequence

from explorer.lang.en import relations as r
from explorer.lang.en.kinds import is_region
from explorer.lang.en.nouns import read_noun_phrase
from explorer.lang.en.phrases import Phrase, Stream, phrases_of
from explorer.lang.en.reading import LOCATED, Reading
from explorer.lang.en.referents import Referents
from explorer.lang.en.verbs import read_verb
from explorer.lang.found import LOCATION, ORGANIZATION, Fact, Span

_BEFORE_A_CLAUSE = frozenset({"that", "true", *r.DENIALS})


def facts_in(stream: Stream, referents: Referents) -> list[Fact]:
    phrases, asides = phrases_of(stream)
    reading = _read(stream, referents, phrases)
    referents.remember(reading.subjects, reading.objects)
    if stream.line.sentence.text.rstrip("\"'”’) ").endswith("?"):
        return []
    for name, aside in asides:
        if len(aside) > 1:
            apposition = [Phrase("N", "", "N", names=(name,)), Phrase(",", ","), *aside]
            reading.facts += _read(stream, referents, apposition).facts
        elif aside:
            reading.add((name,), LOCATED, [place for place in aside[0].names if _is_home(place, name)])
    return list(dict.fromkeys(reading.facts))


def _read(stream: Stream, referents: Referents, phrases: Sequence[Phrase]) -> Reading:
    reading = Reading(stream, referents, phrases)
    for index, phrase in enumerate(phrases):
        if phrase.kind == "N":
            read_noun_phrase(reading, index)
        elif phrase.kind == "V":
            read_verb(reading, index)
        elif phrase.kind in ("x", ";"):
            reading.waiting, reading.denied, reading.anchor = None, False, ()
        elif phrase.kind in (",", "a") and reading.phrases[index + 1].kind == "V":
            reading.denied = False
        if phrase.head not in _BEFORE_A_CLAUSE:
            continue
        following = reading.phrases[index + 1 : index + 4]
        if phrase.head == "that" and following[0].kind == "N" and following[1].kind in ("V", ","):
            reading.waiting = None
        is_untrue = phrase.head == "true" and "!" in reading.phrases[index - 1].tags
        if is_untrue or phrase.head in r.DENIALS:
            is_clause = following[0].head == "that" or following[0].kind == "V" or following[1].kind == "V"
            reading.denied = is_clause
    return reading


def _is_home(place: Span, name: Span) -> bool:
    """`Acme (Japan)`. Two places in that shape are as often one place's two names, unless the second is a region."""
    is_inside = name.type == LOCATION and is_region(place.name) and not is_region(name.name)
    return place.type == LOCATION and (name.type == ORGANIZATION or is_inside)
