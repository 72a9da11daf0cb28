"""A sentence as a row of noun phrases, verb groups and the small words between them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from explorer.lang.en import relations
from explorer.lang.en import vocabulary as v
from explorer.lang.en.kinds import is_region, is_wider
from explorer.lang.en.lexicon import lexicon
from explorer.lang.en.posts import board_end, posts_in
from explorer.lang.en.tokens import Line, singular, tag_of
from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON, Span
from explorer.lang.word_lists import by_word, listed
from explorer.lang.wording import Parse

_AMBIGUOUS = re.compile(
    r"[vgnj](?:(?<=[tHsjnd]g)|(?<=[tHsji]v)|(?<=[N_Rwah!m,r)][nj])(?=[NMtiHDjn])"
    r"|(?<=nv)(?=[ib,.]|$)|(?<=nj)(?=[bv.]|$)|(?<=nn)(?=[tHD]))"
)
_OTHERWISE = by_word(s="' ’", n="chief native people", d="headquartered", P="year month week quarter")
_ALSO_NOUNS = listed("key terminal variable signal objective standard potential principal alternative total")
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")
_DATE = re.compile(r"D?L(?:D(?![jn]))?|[tj]?P")
_ADVERBIAL = re.compile(r"iY+(?:[;,a]Y+)*(?![njN])|(?<=[,(])Y+(?=[,)])")
_KEPT = bytes(chr(code) not in "r_q." for code in range(256))
_BEFORE_A_TITLE = re.compile("[tHNMs!DY;]|$")
_ON_THE_BOARD = listed("non-executive independent outside")
_DEPUTY = listed("vice deputy assistant associate regional division group")
_NO_PART_OF_TITLE = listed("former then current new present ex retired longtime long-time outgoing one-time")
_INCORPORATED = listed("corporation company partnership trust")
_LIFE_EVENT = re.compile(r"dY[Y,]*,(?=N)")
_PADDING = re.compile(r"!r|[Dnjr];(?=di)|[Drn];(?=dn)")
_BRACKETS = re.compile(r"\([^()]*\)")
_PHRASE = re.compile(
    r"(?P<noun>(?:H|t?Ns|[t!]{1,2}(?=[jnNMDYdg])(?<!!(?=[dg]))|)(?:(?<=[tHs])[dg])?"
    r"(?:[jnMDY]|(?<=[jM])[,a](?=[jM])|(?<=[jMDY])[dg](?=[jn])|(?<=[NM]);[dgn]|N(?=;d|[jM]?n)){0,9}[NnD]|R)"
    r"|(?P<verb>[mhb!]{0,4}[vdg]|[mh!]{0,3}b!?|h)"
)
_LISTED = re.compile(r"(?:,t?N){0,40},?at?N(?![sn])")
_LIST_GOES_ON = re.compile(r",t?N|,?at?N|[bvd]")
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
        tags = list(map(_tag_outside_names, line.words))
        for first, end, _, is_nation in names:
            if tags[first:end] != ["H"]:  # A party's "our" stays a possessive.
                tags[first:end] = ("M" if is_nation else "N") + "_" * (end - first - 1)
        for post in posts_in(line):
            if "N" not in tags[post.first : post.end] and "_" not in tags[post.first : post.end]:
                tags[post.first : post.end] = "J" * (post.head - post.first) + "n" + "_" * (post.end - post.head - 1)
        for index, word in enumerate(words):
            if word in ("board", "boards") and tags[index] == "n" and (end := board_end(line, index)) > index:
                tags[index + 1 : end] = "_" * (end - index - 1)
            elif word in relations.FRACTIONS and words[index + 1 : index + 2] == ["of"] and tags[index] not in "N_":
                tags[index] = "n"
            elif word == "per" and words[index + 1 : index + 2] == ["cent"]:
                tags[index : index + 2] = "_n"
            elif (
                word in ("each", "both") and index and tags[index - 1] in "N_" and tags[index + 1 : index + 2] != ["N"]
            ) or (word == "once" and tags[index + 1 : index + 2] in (["d"], ["b"]) and index):
                tags[index] = "r"
            elif index > 1 and words[index - 1] == "to" and words[index - 2] in relations.KEEPS_TRUTH:
                tags[index] = "v" if word in relations.VERB_FORMS else tags[index]
        joined = "".join(tags)
        for date in _DATE.finditer(joined) if "L" in joined or "P" in joined else ():
            start, end = date.span()
            if date[0][-1] != "P":
                tags[start:end] = "Y" * (end - start)
            else:
                tags[start:end] = "rr" if words[start] in ("last", "this", "next") else date[0][:-1] + "n"
        for match in _AMBIGUOUS.finditer("".join(tags)):
            index = match.start()
            if tags[index - 1 : index + 1] == ["n", "j"]:
                tags[index] = "n" if words[index] in _ALSO_NOUNS else "j"
            elif (
                tags[index] in "vg"
                or words[index][-1] == "s"
                or words[index] in relations.VERB_FORMS
                or tags[index - 1] in "mRw"
            ):
                tags[index] = _in_context(words, tags, index)
        self.tags = "".join(tags).replace("J", "j")  # J kept the words of a post from being read as verbs.
        if "only" in words or "-" in words:
            self.tags = _PADDING.sub(self._without_padding, self.tags)

    def _without_padding(self, match: re.Match[str]) -> str:
        """`not only` denies nothing, `majority-owned by` says `owned by`, and `80%-owned` says `80% owned`."""
        if (
            match[0] == "D;"
            and self.words[match.start() : match.end()] == ["%", "-"]
            and self.tags[match.end() + 1] == "i"
        ):
            return "Dr"
        return "rr" if self.words[match.start() + 1] in ("only", "-") else match[0]


@lru_cache(maxsize=200_000)
def _tag_outside_names(word: str) -> str:
    """L is a month and P a period such as `year`, until the dates around them are found."""
    if word in v.MONTHS:
        return "L"
    if _YEAR.fullmatch(word):
        return "Y"
    return _OTHERWISE.get(word) or tag_of(word.lower())


def _in_context(words: Sequence[str], tags: Sequence[str], index: int) -> str:
    """`supplies` is a verb in `Acme supplies Norvik`, and `run` a noun in `the test run`."""
    word, tag, before = words[index], tags[index], tags[index - 1]
    following = tags[index + 1] if index + 1 < len(tags) else "."
    if tag == "v":
        is_verb = words[index - 1] == "to" or (before == "n" and (word[-1] == "s" or words[index - 1][-1] == "s"))
        return "v" if is_verb else "n"
    if tag == "g":
        if before == "d":
            return "n" if words[index - 1] in ("called", "termed") else "g"
        if before == "n":
            return "n" if following in ".,b(v;" else "g"
        return "j" if following in "nj" else "n"
    if before == "n":
        return "v" if word != singular(word) and words[index - 1] == singular(words[index - 1]) else tag
    form = relations.VERB_FORMS.get(word)
    if before in "m!" and (form or before == "m"):
        return form[1] if form and (words[index - 1] != "no") else "v" if before == "m" else tag
    if before in "N_Rwr" and (word[-1] == "s" or before in "Rw") and tag == "n" and (form or following in "tHN"):
        return "v" if words[index + 1] != "of" or word == "consists" else tag
    if before == ")" and form and word[-1] == "s" and (form[0], words[index + 1]) in relations.ACTIVE:
        return "v"
    if form and word in ("own", "control", "supply", "head", "use") and before in "N_,Rwr" and following in "NtD":
        return "v"
    if (
        form
        and before in "a,"
        and word[-1] == "s"
        and (following in "NtH" or (form[0], words[index + 1]) in relations.ACTIVE)
    ):
        return "v"
    return form[1] if form and form[1] == "d" else tag


class Role(NamedTuple):
    """A noun for a post or a tie, and where its title is written."""

    head: str
    start: int
    end: int


@dataclass(slots=True)
class Phrase:
    """`kind` is N for a noun phrase, V for a verb group, or else the tag of its one word.

    `head` is a noun phrase's last common noun or pronoun, or a verb's dictionary form. `names` are what a noun phrase
    names, and `owner` is the name or possessive pronoun before it. "Chairman and CEO" is one phrase with two `posts`.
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
    start: int = 0
    end: int = 0
    posts: Sequence[Role] = ()


def phrases_of(stream: Stream, parse: Parse) -> tuple[list[Phrase], list[tuple[Span, list[Phrase]]]]:
    """The sentence without dates, adverbs or brackets; and each bracket that follows a name, with that name."""
    tags, asides = stream.tags, []
    has_two_ends = tags.count("N") > 1 or ("N" in tags and ("R" in tags or "H" in tags or tags[0] == "t"))
    for start, end in parse.adverbials() if has_two_ends and ("Y" in tags or "DD" in tags) else ():
        first, last = bisect_right(stream.line.ends, start), bisect_left(stream.line.starts, end)
        is_phrase = tags[first] == "i" or stream.words[first] in ("effective", "starting", "beginning")
        if is_phrase and (tags[last : last + 1] not in ("n", "j") or stream.words[last] == "effective"):
            tags = tags[:first] + "_" * (last - first) + tags[last:]
    if "(" in tags:
        for bracket in _BRACKETS.finditer(tags):
            start = bracket.start()
            before = len(tags[max(0, start - 20) : start].rstrip("_")) + max(0, start - 20) - 1
            if before >= 0 and tags[before] == "N" and "N" in bracket[0]:
                asides.append((stream.spans[before], _phrases(stream, bracket[0][1:-1], start + 1)))
        tags = _BRACKETS.sub(lambda bracket: "_" * len(bracket[0]), tags)
    return _phrases(stream, tags, 0), asides


def _phrases(stream: Stream, tags: str, offset: int) -> list[Phrase]:
    if offset and (life := _LIFE_EVENT.match(tags)):
        # In `born 3 May 1950, Leeds` the last comma stands for "in".
        stream.words[offset + life.end() - 1] = "in"
        tags = "d" + "_" * (life.end() - 2) + "i" + tags[life.end() :]
    if "Y" in tags:
        tags = _ADVERBIAL.sub(lambda adverbial: "_" * len(adverbial[0]), tags)
    is_kept = tags.encode().translate(_KEPT)
    kept = list(compress(range(offset, offset + len(tags)), is_kept))
    tags = "".join(compress(tags, is_kept))
    words = list(compress(stream.words[offset : offset + len(is_kept)], is_kept))
    spans = list(map(stream.spans.get, kept))
    phrases = []
    position = 0
    while position < len(tags):
        first = position
        match = None if tags[first] in "i,awx;" else _PHRASE.match(tags, first)
        position = match.end() if match else first + 1
        own = tags[first:position]
        if words[first : first + 2] == ["all", "of"]:
            position = first + 2
        elif not match:
            phrases.append(_small_word(own, words[first]))
        elif own == "D" and words[first : first + 2] == ["one", "of"] and tags[first + 2 : first + 3] == "t":
            position += 1  # `one of the banks in Leeds` says what `a bank in Leeds` does.
        elif match.lastgroup == "noun":
            phrase = _noun_phrase(own, words[first:position], spans[first:position])
            phrase.start, phrase.end = stream.line.offsets(kept[first], kept[position - 1] + 1)
            if role := _role(stream, phrase, kept[first:position]):
                phrase.posts = (role,)
            if phrase.names and tags[position : position + 1] in (",", "a"):
                position = _take_list(phrase, tags, spans, words, position)
            _append(phrases, phrase)
        else:
            end, word = position, words[position - 1]
            verb = "find" if word == "found" and own != "v" else relations.VERB_FORMS.get(word, (word,))[0]
            if tags[end : end + 1] == "i" and f"{verb} {words[end]}" in relations.PHRASAL:
                verb, position = f"{verb} {words[end]}", end + 1
            start, stop = stream.line.offsets(kept[first], kept[position - 1] + 1)
            phrases.append(Phrase("V", verb, own, words[first:end], start=start, end=stop))
    return phrases


def _role(stream: Stream, phrase: Phrase, indices: Sequence[int]) -> Role | None:
    head = "child" if phrase.head == "children" else phrase.head.removeprefix("ex-")
    head = head if head in relations.ROLES else head.removeprefix("co-")
    head = head if head in relations.ROLES else singular(head)
    if head not in relations.ROLES:
        return None
    last = first = len(indices) - 1 - bool(phrase.names)
    while (
        first and not _BEFORE_A_TITLE.match(phrase.tags[first - 1]) and phrase.words[first - 1] not in _NO_PART_OF_TITLE
    ):
        first -= 1
    title = phrase.words[first : last + 1]
    end = indices[last] + 1
    while not phrase.names and stream.tags[end : end + 1] == "_":
        end += 1
    has_department = end > indices[last] + 1
    if head == "director" and (phrase.words[0] in ("a", "an") or not _ON_THE_BOARD.isdisjoint(title)):
        head = "board member"
    elif head == "director" and len(title) > 1 and "executive" not in title and not phrase.names:
        head = "finance director"
    elif (has_department or not _DEPUTY.isdisjoint(title)) and relations.NOUN_RULES.get((head, "of"), [("",)])[0][
        0
    ] == "leads":
        head = "deputy director"
    return Role(head, *stream.line.offsets(indices[first], end))


def _append(phrases: list[Phrase], phrase: Phrase) -> None:
    """Joins a post to those listed before it, "of the Board" included."""
    back = len(phrases)
    while back and len(phrases) - back < 2 and phrases[back - 1].kind in (",", "a") and phrases[back - 1].head != "or":
        back -= 1
    is_listed = back < len(phrases) and phrase.posts and not phrase.owner
    board = (
        phrases[back - 1] if back > 2 and phrases[back - 1].head == "board" and phrases[back - 2].head == "of" else None
    )
    back -= 2 if board else 0
    earlier = phrases[back - 1] if back else None
    if is_listed and earlier and earlier.posts and not earlier.names and _is_personal(earlier) == _is_personal(phrase):
        *posts, last = earlier.posts
        earlier.posts = (*posts, last._replace(end=board.end) if board else last, *phrase.posts)
        earlier.head, earlier.names, earlier.end = phrase.head, phrase.names, phrase.end
        del phrases[back:]
    else:
        phrases.append(phrase)


def _is_personal(phrase: Phrase) -> bool:
    return v.NOUNS.get(phrase.posts[0].head.rpartition(" ")[2], PERSON) == PERSON


@lru_cache(maxsize=1000)
def _small_word(tag: str, word: str) -> Phrase:
    return Phrase(tag, word)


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
        phrase.owner = spans[0] or words[0]
    for index in range(last + 1):
        if tags[index] in "NM" and words[index + 1 : index + 3] == ["-", "based"]:
            phrase.home = home if (home := spans[index]) and home.type == LOCATION else None
        elif tags[index] == "M" or (tags[index] == "N" and _is_country(spans[index]) and tags[index + 1] != "s"):
            phrase.nation = phrase.nation or spans[index]
        elif tags[index] == "N" and (state := spans[index]) and _is_home_state(state, words):
            phrase.home = state
        elif tags[index] == "N" and not phrase.owner:
            phrase.owner = spans[index]
    return phrase


def _is_country(span: Span | None) -> bool:
    """`a US bank` reads as `an American bank` does."""
    return bool(span and span.name in v.COUNTRIES.values())


def _is_home_state(span: Span, words: Sequence[str]) -> bool:
    """As in `a Delaware corporation`."""
    is_firm = words[0] in ("a", "an") and words[-1] in _INCORPORATED
    return is_firm and span.type == LOCATION and is_region(span.name)


def _take_list(phrase: Phrase, tags: str, spans: Sequence[Span | None], words: Sequence[str], end: int) -> int:
    """Takes in `, B and C` or the wider places of `Leeds, England`, and returns where the phrase now ends."""
    own = phrase.names[0]
    if listed := _LISTED.match(tags, end):
        others = [span for span in spans[end : listed.end()] if span]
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
        places, ends = [own], [end]
        for index in range(*chain.span()):
            if place := spans[index]:
                if place.type != LOCATION or not is_wider(place.name, places[-1].name):
                    break
                places.append(place)
                ends.append(index + 1)
        # An address ends in a place that is widely known, and a list of towns goes on.
        while len(places) > 1 and not (is_region(places[-1].name) or places[-1].name in lexicon().places):
            places.pop()
        end = ends[len(places) - 1]
        if _LIST_GOES_ON.match(tags, end) and not is_region(places[-1].name):
            return ends[0]
        phrase.places = places
    return end
