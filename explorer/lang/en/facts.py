"""A sentence's facts, read from its phrases in one pass."""

import re
from collections.abc import Sequence
from itertools import pairwise

from explorer.lang import sieve
from explorer.lang.en.kinds import is_region
from explorer.lang.en.nouns import read_noun_phrase
from explorer.lang.en.phrases import Phrase, Stream, phrases_of
from explorer.lang.en.reading import LOCATED, Reading
from explorer.lang.en.referents import Referents
from explorer.lang.en.tokens import is_plain
from explorer.lang.en.verbs import read_verb
from explorer.lang.en.wording import WORDING
from explorer.lang.found import LOCATION, ORGANIZATION, Fact, Sentence, Span
from explorer.lang.qualifiers import qualified
from explorer.lang.wording import Parse

_SEAT = re.compile(
    r"\b(?:(?:principal|registered|executive|corporate|head|main|business) )*(?:place of business|offices?|address)"
    r" (?:(?:is|are) )?(?:located |situated )?(?:at|of) (?=\d|Suite)|\blocated at (?=\d|Suite)"
)
_TO_A_SEAT = re.compile(
    r"['’]?s? ?|[^;]{0,140}\b(?:having|with|whose|has|maintains) (?:its |an? )?|(?:,? (?:\([^()]*\),? )?an? [^,;]+)?,? "
)
_PERCENT = re.compile(r" per ?cent\b")
_POSTCODE = re.compile(r", (?:[A-Z]{2}|§+) +\d{5}\b")
_LONGEST_ADDRESS = 90


def facts_in(stream: Stream, referents: Referents) -> list[Fact]:
    sentence = stream.line.sentence
    names = sorted(span for span in stream.spans.values() if not (span.name.islower() or _is_figure(span, sentence)))
    referents.enter(sentence, names)
    if sentence.kind == "heading":
        return []
    possessives = {span for index, span in stream.spans.items() if stream.tags[index] == "H"}
    parse = Parse(sentence, [name for name in names if name not in possessives], WORDING)
    phrases, asides = phrases_of(stream, parse)
    reading = _read(stream, referents, phrases)
    referents.remember(reading.subjects, reading.objects)
    if sentence.text.rstrip("\"'”’) ").endswith("?"):
        return []
    for name, aside in asides:
        if len(aside) > 1:
            apposition = [Phrase("N", "", "N", names=(name,)), Phrase(",", ","), *aside]
            reading.facts += _read(stream, referents, apposition).facts
        elif aside and len(aside[0].names) == 1:
            reading.add((name,), LOCATED, [place for place in aside[0].names if _is_home(place, name)])
    _seats(reading, parse, names)
    if not reading.facts:
        return []
    verbs = (phrase for own in (phrases, *(aside for _, aside in asides)) for phrase in own if phrase.kind == "V")
    parse.verbs = [(verb.start - sentence.start, verb.end - sentence.start) for verb in verbs]
    parse.openers = [offset - sentence.start for offset in reading.openers]
    return qualified(reading.facts, parse)


def _is_figure(span: Span, sentence: Sentence) -> bool:
    """ "Forty" in "Forty percent of" has its capital only as the first word."""
    return span.start == sentence.start and bool(_PERCENT.match(sentence.text, span.end - sentence.start))


def _read(stream: Stream, referents: Referents, phrases: Sequence[Phrase]) -> Reading:
    reading = Reading(stream, referents, phrases)
    for index, phrase in enumerate(phrases):
        if phrase.kind == "N":
            read_noun_phrase(reading, index)
        elif phrase.kind == "V":
            read_verb(reading, index)
        elif phrase.kind in ("x", ";"):
            reading.waiting, reading.anchor = None, ()
        elif phrase.head == "that" and [p.kind for p in reading.phrases[index + 1 : index + 3]] in (
            ["N", "V"],
            ["N", ","],
        ):
            reading.waiting = None
    return reading


def _seats(reading: Reading, parse: Parse, names: Sequence[Span]) -> None:
    """`Acme Ltd, having its principal place of business at 5 Mill Road, Leeds, England` is in Leeds."""
    at = parse.sentence.start
    for seat in sieve.finditer(_SEAT, parse.text) if len(names) > 1 else ():
        firms = [name for name in names if name.end <= at + seat.start() and name.type != LOCATION][-1:]
        address = [name for name in names if at + seat.end() <= name.start < at + seat.end() + _LONGEST_ADDRESS]
        towns = (town for town, wider in pairwise(address) if wider.start - town.end < 3 and is_region(wider.name))
        coded = (town for town in address if _POSTCODE.match(parse.text, town.end - at))
        town = next((town for town in (*coded, *towns) if town.type == LOCATION), None)
        if (
            town
            and firms
            and firms[0].type == ORGANIZATION
            and _TO_A_SEAT.fullmatch(parse.text, firms[0].end - at, seat.start())
        ):
            reading.add(firms, LOCATED, (town,))


def _is_home(place: Span, name: Span) -> bool:
    """`Acme (Japan)`. Two places in that shape are as often one place's two names, unless the second is a region."""
    is_inside = name.type == LOCATION and is_region(place.name) and not is_region(name.name)
    is_seat = name.type == ORGANIZATION and (is_region(place.name) or not all(map(is_plain, place.name.split())))
    return place.type == LOCATION and (is_seat or is_inside)
