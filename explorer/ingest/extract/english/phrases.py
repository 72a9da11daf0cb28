"""A sentence as a row of noun phrases, verb groups and the small words between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from explorer.ingest.extract.ends import CONCEPT, LOCATION, ORGANIZATION
from explorer.ingest.extract.english import relations
from explorer.ingest.extract.english import vocabulary as v
from explorer.ingest.extract.english.kinds import is_region, is_wider
from explorer.ingest.extract.english.tokens import Line, tag_of
from explorer.ingest.extract.found import Span

_AMBIGUOUS = re.compile(r"(?<=[tHsj])[vg]|(?<=[tHsi])v|(?<=[NRwah!m,r])[nj](?=[NMtiHDjn])|(?<=n)v(?=[ib,.]|$)|(?<=n)g")
_ADVERBIAL = re.compile(r"iY+(?:[;,a]Y+)*(?![njN])|(?<=[,(])Y+(?=[,)])|[r_q.]+")
_BRACKETS = re.compile(r"\([^()]*\)")
_PHRASE = re.compile(
    r"(?P<noun>(?:H|t?Ns|[t!]{1,2}(?=[jnNMDYdg])(?<!!(?=[dg]))|)(?:(?<=[tHs])[dg])?"
    r"(?:[jnMDY]|(?<=[jM])[,a](?=[jM])|(?<=[jMDY])[dg](?=[jn])|(?<=[NM]);[dgn]|N(?=;d|[jM]?n)){0,9}[NnD]|R)"
    r"|(?P<verb>[mhb!]{0,4}[vdg]|[mh!]{0,3}b!?|h)|."
)
_LISTED = re.compile(r"(?:,t?N){0,40},?at?N(?![sn])")
_PLACES = re.compile(r"(?:,t?N(?![sn])){1,4}")


class Stream:
    """A line whose words are in lower case and whose names are tagged N, or M for a nationality, then `_`.

    Dates are tagged Y. `spans` has each name at its first word and each term at its last.
    """

    __slots__ = ("line", "spans", "tags", "words")

    def __init__(self, line: Line, names: Sequence[tuple[int, int, Span, bool]]) -> None:
        self.line = line
        self.words = words = list(map(str.lower, line.words))
        self.spans = {first: span for first, _, span, _ in names}
        tags = list(map(tag_of, words))
        for index, word in enumerate(line.words):
            if word in v.MONTHS or (tags[index] == "D" and _is_date(line, index)):
                tags[index] = "Y"
            elif word in _PERIODS and words[index - 1] in ("last", "this", "next"):
                tags[index - 1 : index + 1] = "rr"
            elif word in _OTHERWISE:
                tags[index] = _OTHERWISE[word]
        for first, end, _, is_nation in names:
            tags[first:end] = ("M" if is_nation else "N") + "_" * (end - first - 1)
        for match in _AMBIGUOUS.finditer("".join(tags).replace("_", "N")):
            index = match.start()
            tags[index] = _in_context(words, tags, index)
        self.tags = "".join(tags)


_PERIODS = v.listed("year month week quarter")
_OTHERWISE = {"'": "s", "’": "s", "token": "n", "headquartered": "d", "chief": "n", "native": "n", "people": "n"}


def _is_date(line: Line, index: int) -> bool:
    word = line.words[index]
    is_year = len(word) in (4, 5) and word[:2] in _CENTURIES and word[:4].isdigit()
    return is_year or line.word(index + 1) in v.MONTHS or line.word(index - 1) in v.MONTHS


_CENTURIES = frozenset(map(str, range(10, 22)))


def _in_context(words: Sequence[str], tags: Sequence[str], index: int) -> str:
    """`supplies` is a verb in `Acme supplies Norvik`, and `run` a noun in `the test run`."""
    word, tag, before = words[index], tags[index], tags[index - 1]
    following = tags[index + 1] if index + 1 < len(tags) else "."
    if tag == "v":
        is_verb = words[index - 1] == "to" or (before == "n" and (word[-1] == "s" or words[index - 1][-1] == "s"))
        return "v" if is_verb else "n"
    if tag == "g":
        if before == "n":
            return "n" if following in ".,b(v;" else "g"
        return "j" if following in "nj" else "n"
    form = relations.VERB_FORMS.get(word)
    if before in "mh!" and before != "h" and (form or before == "m"):
        return form[1] if form and (words[index - 1] != "no") else "v" if before == "m" else tag
    if before in "N_Rwr" and (word[-1] == "s" or before in "Rw") and tag == "n" and (form or following in "tHN"):
        return "v" if words[index + 1] != "of" or word == "consists" else tag
    if form and word in ("own", "control", "supply", "head", "use") and before in "N_,Rw" and following in "NtD":
        return "v"
    if (
        form
        and before in "a,"
        and word[-1] == "s"
        and (following in "NtH" or (form[0], words[index + 1]) in relations.ACTIVE)
    ):
        return "v"
    return form[1] if form and form[1] == "d" else tag


@dataclass(slots=True)
class Phrase:
    """`kind` is N for a noun phrase, V for a verb group, or else the tag of its one word.

    `head` is a noun phrase's last common noun or pronoun, or a verb's dictionary form. `names` are what a noun phrase
    names, and `owner` is the name or possessive pronoun before it.
    """

    kind: str
    head: str
    tags: str = ""
    words: Sequence[str] = ()
    names: Sequence[Span] = ()
    owner: Span | str | None = None
    nation: Span | None = None
    home: Span | None = None
    term: Span | None = None
    places: Sequence[Span] = ()


def phrases_of(stream: Stream) -> tuple[list[Phrase], list[tuple[Span, list[Phrase]]]]:
    """The sentence without dates, adverbs or brackets; and each bracket that follows a name, with that name."""
    tags, asides = stream.tags, []
    if "(" in tags:
        for bracket in _BRACKETS.finditer(tags):
            start = bracket.start()
            before = len(tags[max(0, start - 20) : start].rstrip("_")) + max(0, start - 20) - 1
            if before >= 0 and tags[before] == "N" and "N" in bracket[0] and "d" in bracket[0]:
                asides.append((stream.spans[before], list(_phrases(stream, bracket[0][1:-1], start + 1))))
        tags = _BRACKETS.sub(lambda bracket: "_" * len(bracket[0]), tags)
    return list(_phrases(stream, tags, 0)), asides


def _phrases(stream: Stream, tags: str, offset: int) -> Iterator[Phrase]:
    tags = _ADVERBIAL.sub(lambda adverbial: "_" * len(adverbial[0]), tags)
    kept = [index for index, tag in enumerate(tags, offset) if tag != "_"]
    tags = tags.replace("_", "")
    words = [stream.words[index] for index in kept]
    position = 0
    while match := _PHRASE.match(tags, position):
        first, position = match.start(), match.end()
        own = tags[first:position]
        if match.lastgroup == "noun":
            spans = [stream.spans.get(index) for index in kept[first:position]]
            phrase = _noun_phrase(own, words[first:position], spans)
            if phrase.names:
                position = _take_list(phrase, stream, tags, kept, words, position)
            yield phrase
        elif match.lastgroup == "verb":
            verb = relations.VERB_FORMS.get(words[position - 1], (words[position - 1],))[0]
            if words[position - 1] == "found" and own == "v":
                verb = "found"
            elif words[position - 1] == "found":
                verb = "find"
            end = position
            if (
                position < len(words)
                and words[position] in ("up", "over", "on")
                and f"{verb} {words[position]}" in _PHRASAL
            ):
                verb, position = f"{verb} {words[position]}", position + 1
            yield Phrase("V", verb, own, words[first:end])
        else:
            yield Phrase(own if own not in "NV" else ".", words[first])


_PHRASAL = frozenset(verb for verb, _ in relations.ACTIVE if " " in verb) | {"went on"}


def _noun_phrase(tags: str, words: Sequence[str], spans: Sequence[Span | None]) -> Phrase:
    phrase = Phrase("N", "", tags, words)
    last = len(tags) - 1
    if tags[last] == "N" and (name := spans[last]):
        phrase.names = (name,)
        if not last:
            return phrase
        last -= 1
    elif tags[last] == "n":
        phrase.term = spans[last]
    if tags[last] in "nRD":
        phrase.head = words[last]
        if last and (pair := f"{words[last - 1]} {words[last]}") in relations.ROLES:
            phrase.head = pair
    if tags[0] == "H":
        phrase.owner = words[0]
    for index in range(last + 1):
        if tags[index] in "NM" and words[index + 1 : index + 3] == ["-", "based"]:
            phrase.home = spans[index]
        elif tags[index] == "M":
            phrase.nation = phrase.nation or spans[index]
        elif tags[index] == "N" and not phrase.owner:
            phrase.owner = spans[index]
    return phrase


def _take_list(phrase: Phrase, stream: Stream, tags: str, kept: Sequence[int], words: Sequence[str], end: int) -> int:
    """Takes in `, B and C` or the wider places of `Leeds, England`, and returns where the phrase now ends."""
    if tags[end : end + 1] not in (",", "a"):
        return end

    def names(match: re.Match[str]) -> list[Span]:
        return [stream.spans[kept[index]] for index in range(*match.span()) if tags[index] == "N"]

    own = phrase.names[0]
    if listed := _LISTED.match(tags, end):
        others = names(listed)
        is_clause = tags[listed.end() : listed.end() + 1] in tuple("vdbhm") and any(
            tag in tags[max(0, end - 12) : end] for tag in "vdb"
        )
        is_alike = all(other.type in (own.type, CONCEPT) or own.type == CONCEPT for other in others)
        is_address = own.type == LOCATION and len(others) > 1 and not is_region(own.name) and is_region(others[0].name)
        is_pair = len(others) == 1 and LOCATION not in (own.type, others[0].type)
        if (is_alike or is_pair) and not is_clause and not is_address and "or" not in words[end : listed.end()]:
            phrase.names = (own, *others)
            return listed.end()
    if own.type in (LOCATION, ORGANIZATION) and (chain := _PLACES.match(tags, end)):
        places = [own]
        for index in range(*chain.span()):
            if tags[index] == "N":
                place = stream.spans[kept[index]]
                if place.type != LOCATION or not is_wider(place.name, places[-1].name):
                    break
                places.append(place)
                end = index + 1
        phrase.places = places
    return end
