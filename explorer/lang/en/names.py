"""Where names begin and end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from explorer.lang.en import vocabulary as v
from explorer.lang.en.formal import firm_end, inverted_names, is_legal_form, pieces, portfolio_end, undoubled
from explorer.lang.en.lexicon import lexicon
from explorer.lang.en.posts import Post, board_end, posts_in
from explorer.lang.en.tokens import Line, is_common, is_plain, tag_of
from explorer.lang.found import EVENT, LOCATION, PERSON, WORK
from explorer.lang.word_lists import listed

NATION, TERM = "nation", "term"
MOST_WORDS = 14

_RUN = re.compile(r"F{0,3}[CI](?:[CI]|(?<!I)F|p{1,2}(?=[CI])){0,13}")
_QUOTED = re.compile(r"q([^q]*)q")
_TITLE_CASE = re.compile(r"[CFID](?:[CFID,;s]|[itap]{1,3}(?=[CFID])){0,13}")
_DEFINITION = re.compile(r"([CFID][^b(q]{0,13}?)[,;]?(?:\([^()]{0,60}\),?|,rd[^b]{1,20})?b(t[^.ixwb]{1,16})")
_FOREIGN_TITLE = re.compile(r"[CF][CnjpsD,]+")
NUMERAL = re.compile(r"[IVX]{1,5}")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_MODEL_NUMBER = re.compile(r"\d{1,3}(?:\.\d+){0,2}")
_SPEAKER = re.compile(r"I(?:['’]\w+)?")
_DEFINES = re.compile(r'\((?:[^()]*\b(?:as|hereinafter|collectively|together)|[^()]*["”])?[, ]*(?:\w{1,4} ){0,2}["“]$')
_MEANS = listed("means shall")
_ON_RIVERS = listed("Tyne Avon Thames Hull Trent Tweed Severn")
_AGENCIES = listed("Commission Administration Office Board Authority Agency Bureau")
_NEVER_TITLES = listed("It This That There His Her Their Its")
_TITLES = v.JOBS | v.RANKS
_OWNING_WORDS = listed("People Women Men Children King Queen Workers Farmers World")
_DESCRIBES = re.compile(r"(?:[,a]{1,2}C){0,3}[jdg;r]{0,3}[nC]")
_NATIONALITY = listed("Nationality Citizenship")
_LANGUAGE_AFTER = listed(""": - language languages word words translation version text texts speaker speakers name
    names title document documents sentence sentences question questions passage passages grammar edition subtitles
    characters""")


@dataclass(slots=True)
class Name:
    """Words `first` up to `end` of a line. A `doubtful` one may be capitalised only because of where it stands."""

    first: int
    end: int
    text: str
    hint: str = ""
    doubtful: bool = False


def is_headline(line: Line) -> bool:
    """Whether capitals say nothing here, since nearly every word has one."""
    if line.sentence.kind in ("heading", "header"):
        return True
    return len(line.tags) > 5 and line.sentence.text.isupper()


def names_in(line: Line, is_lettered: bool = False) -> list[Name]:
    if "C" not in line.tags and "q" not in line.tags:
        return []
    names: list[Name] = []
    position = int(is_lettered and line.tags[0] == "I" and line.tags[1:2] != "I")
    posts = list(posts_in(line))
    inverted = [Name(*name, PERSON) for name in inverted_names(line)]
    for title in (*(inverted or _titles(line)), None):
        stop = title.first if title else len(line.tags)
        while run := _RUN.search(line.tags, position, stop):
            first, end = _trimmed(line, *run.span())
            position = run.end()
            if first < end and (holder := portfolio_end(line, end - 1)) >= end:
                position = holder
                names.extend(_split(line, first, end, names[-1].end if names else 0))
            elif first < end:
                end = _extended(line, first, end, stop)
                if (firm := firm_end(line, first, end)) > end and firm <= stop:
                    end = _extended(line, first, firm, stop)
                position = max(position, end)
                for piece in pieces(line, first, end):
                    names.extend(_split(line, *piece, names[-1].end if names else 0))
        if title:
            names.append(title)
            position = title.end
    return [own for name in names for own in _outside_posts(line, name, posts)]


def _outside_posts(line: Line, name: Name, posts: Sequence[Post]) -> Iterator[Name]:
    """What is left of a name without the words of a job title, or the "Board of Directors of" before it."""
    first, end = name.first, name.end
    if (board := board_end(line, first)) > first:
        first = board + 1 + (line.word(board + 1) == "the") if line.word(board) == "of" else end
    for post in posts:
        if post.first <= first < post.end and (end <= post.end or (post.head >= first and name.hint == PERSON)):
            first = post.end
        elif post.head < first < post.end:
            first = post.end + (line.word(post.end) == "of")
        elif first < post.first < end <= post.end:
            end = post.first
    if (first, end) == (name.first, name.end):
        yield name
    elif line.word(end - 1) in ("&", "and") and first < end - 1:
        yield from _outside_posts(line, Name(first, end - 1, line.text(first, end - 1), name.hint), posts)
    elif first < end:
        yield from _plain(line, first, end, first)


def _titles(line: Line) -> Iterator[Name]:
    """Titles of works, which quotation marks or a definition set off: `Gone with the Wind is a 1939 film`."""
    tags, words = line.tags, line.words
    reached = 0
    if "b" in tags and (reached := _defined_title(line)):
        yield Name(0, reached, line.text(0, reached), WORK)
    for quoted in _QUOTED.finditer(tags, reached) if "q" in tags else ():
        first, end = quoted.start(1), quoted.start(1) + len(quoted[1].rstrip(",."))
        is_nickname = tags[first - 2 : first - 1] == "C" and tags[end + 1 : end + 2] == "C" and end - first == 1
        is_title = _TITLE_CASE.fullmatch(tags, first, end) and ("C" in quoted[1] or quoted[1].count("F") > 1)
        if is_title and (end - first > 1 or tags[first] == "C") and not is_nickname and words[first] not in v.JOBS:
            # A contract sets off its own terms in the same way.
            is_term = _DEFINES.search(line.sentence.text, 0, line.starts[first]) or line.word(quoted.end()) in _MEANS
            yield Name(first, end, line.text(first, end), TERM if is_term else "quoted")


def _defined_title(line: Line) -> int:
    """How many words at the start of the sentence it defines as a work."""
    defined, words = _DEFINITION.match(line.tags), line.words
    if not defined or words[defined.start(2) - 1] not in ("is", "was") or words[0] in _NEVER_TITLES:
        return 0
    for index in range(*defined.span(2)):
        kind = v.NOUNS.get(words[index])
        if kind == PERSON or (kind == WORK and v.NOUNS.get(line.word(index + 1)) not in (None, WORK)):
            return 0
        if kind == WORK and line.tags[index + 1 : index + 2] != "n":
            break
    else:
        return 0
    end = defined.end(1)
    is_foreign = _FOREIGN_TITLE.fullmatch(defined[1]) and not any(is_common(w) for w in words[1:end] if len(w) > 3)
    is_phrase = line.tags[0] == "F" and "," in defined[1]
    return end if (is_foreign or _TITLE_CASE.fullmatch(defined[1])) and not is_phrase else 0


def opens_clause(line: Line, index: int) -> bool:
    return (
        not index
        or (index == 1 and line.tags[0] == "I")
        or line.tags[index - 1] in ";q."
        or (index == 2 and line.tags[0] == "D" and line.tags[1] == ")")
    )


def _trimmed(line: Line, first: int, end: int) -> tuple[int, int]:
    words, tags = line.words, line.tags
    if tags[first] == "F" and (opens_clause(line, first) or tags[first - 1] == "(" or _SPEAKER.fullmatch(words[first])):
        while tags[first] == "F":
            first += 1
    if not first and tags[0] == "I" and end > 1 and is_plain(words[1].title()):
        first += 1  # A lettered item.
    if words[first] in v.MONTHS and (words[first] not in lexicon().given_names or tags[first - 1 : first] in "DiF"):
        is_first_name = words[first] in ("April", "June", "May", "August") and end - first == 2 and not first
        first += not is_first_name and not (end - first > 1 and words[end - 1] in v.HEADS and end - first == 2)
    if first < end and words[end - 1] in v.MONTHS and (tags[end : end + 1] == "D" or end - first == 1):
        end -= 1
    if end - first > 1 and words[end - 1].startswith(("I'", "I’")):
        end -= 1
    elif end - first > 1 and words[end - 1] == "I" and tags[end : end + 1] in "vdhmbr":
        end -= words[end - 2] not in lexicon().given_names and words[end - 2] != "War"
    return first, end


def _extended(line: Line, first: int, end: int, stop: int) -> int:
    """The end of the name once the runs that small words tie to it are taken in."""
    while end < stop and end - first < MOST_WORDS and line.tags[end] in "iat,sq":
        after = end + 1 + (line.word(end + 1) == "the")
        if line.tags[end : end + 4] == "qCqC" and line.words[first] not in v.HEADS:
            after = end + 3
        elif line.tags[after : after + 1] != "C" or not _joins(line, first, end, after):
            break
        run = _RUN.match(line.tags, after, stop)
        if not run or (following := _trimmed(line, *run.span()))[0] != after or following[1] == after:
            break
        end = following[1]
    return end


def _joins(line: Line, first: int, end: int, after: int) -> bool:
    words, known = line.words, lexicon()
    last, link, following = words[end - 1], words[end], words[after]
    if link == ",":
        is_last = line.tags[after + 1 : after + 2] != "C" or is_legal_form(line.word(after + 1))
        return after == end + 1 and (
            (is_legal_form(following) and is_last) or (last, following) == ("Washington", "D.C.")
        )
    if link == "upon":
        return following in _ON_RIVERS or is_common(last)
    if link == "&":
        return last not in v.LEGAL_FORMS or following in v.LEGAL_FORMS
    if last in v.JOBS or last in v.LEGAL_FORMS or (last in v.RANKS and end - first == 1):
        return False
    if link == "the" and line.tags[end - 1] == "F":
        return True
    if link == "of":
        if last == "Commonwealth":
            return True
        run = _RUN.match(line.tags, after)
        is_body = run and (words[run.end() - 1] in v.HEADS or words[run.end() - 1] in v.LEGAL_FORMS)
        owner = words[after : run.end()] if run else []
        is_firm = bool(run) and any(map(is_legal_form, words[after : after + len(owner) + 3]))
        if (
            v.HEADS.get(last, WORK) == WORK
            and is_plain(last)
            and (is_firm or (len(owner) > 2 and "I" in line.tags[after : after + 2]))
        ):
            return False  # "Report of Acme Ltd", "Certification of Ida M. Berg"
        is_sole = end - first == 1 or words[end - 2] in v.RANKS or words[end - 2] in v.JOBS
        is_rare = not is_common(last) and last not in known.places and last not in known.surnames and not last.isupper()
        is_given = last in known.given_names and (is_sole or words[end - 2] in known.given_names)
        is_monarch = not is_body and (NUMERAL.fullmatch(last) or is_given or (is_sole and is_rare and after == end + 1))
        is_head = last in v.HEADS and not (last in v.SURNAME_HEADS and words[first] in known.given_names)
        is_person = end - first > 1 and (words[first] in known.given_names or last in v.RANKS)
        return bool(is_monarch) or is_head or (not is_person and all(map(is_plain, words[first:end])))
    if link == "the":
        return following in v.EPITHETS
    if link == "for" and last in v.TAKES_FOR:
        return is_common(following)
    if line.tags[end] == "s":
        is_building = v.HEADS.get(following) == LOCATION or following in ("College", "Church", "School", "Hospital")
        return (
            words[first] in ("St.", "St", "Saint")
            or is_building
            or (end - first == 1 and last in _OWNING_WORDS)
            or (last in _OWNING_WORDS and is_common(following))
        )
    if link == "and":
        if (last, following) == ("Bank", "Trust"):
            return True
        if f"{line.text(first, end)} and {following}" in known.places:
            return True
        is_agency = line.word(after + 1) in _AGENCIES and after == end + 1 and last not in _AGENCIES
        if is_agency and is_plain(last) and is_plain(following) and last.lower() not in v.NOUNS:
            return True
        if last not in v.HEADS and is_plain(last) and is_plain(following) and after == end + 1:
            run = _RUN.match(line.tags, after)
            closes = run and run.end() - after > 1 and words[run.end() - 1] in v.HEADS and end - first <= 2
            return bool(closes) or "i" in line.tags[first:end]
    is_title = line.tags[first] == "F" or v.NOUNS.get(line.word(first - 1)) == WORK
    return is_title and line.tags[end] in "ia" and link not in ("by", "as") and is_plain(following)


def _split(line: Line, first: int, end: int, reached: int) -> Iterator[Name]:
    """Parts a run at titles and nationalities: `Dutch Prime Minister Ida Berg` holds a nation and a person."""
    words = line.words
    is_headed = words[end - 1] in v.HEADS and words[end - 1] not in v.SURNAME_HEADS
    for index in () if _TITLES.isdisjoint(words[first:end]) else range(end - 1, first - 1, -1):
        word = words[index]
        if word not in _TITLES:
            continue
        start = index
        while start > first and (words[start - 1] in v.JOB_MODIFIERS or words[start - 1] in v.RANKS):
            start -= 1
        leads = start == first or line.text(first, start) in v.NATIONS or words[start - 1] in v.JOBS
        if (is_headed and index < end - 1) or not (leads or word in v.JOBS) or line.tags[first] == "F":
            continue
        if index < end - 1 and (line.tags[index + 1] not in "CI" or (word in v.RANKS and is_plain(words[index + 1]))):
            continue
        if word == "General" and index == end - 2 and _is_plural_noun(words[end - 1]):
            continue
        while start > first and line.tags[start - 1] not in "CI":
            start -= 1
        if start > first:
            yield from _split(line, first, start, reached)
        if index < end - 1:
            yield Name(index + 1, end, line.text(index + 1, end), PERSON)
        return
    if end - first > 2 and words[first] in v.NATIONS and not is_headed and _is_full_name(words[first + 1 : end]):
        yield from _plain(line, first, first + 1, reached)
        first += 1
    yield from _plain(line, first, end, reached)


def _is_plural_noun(word: str) -> bool:
    """After "General" it names a firm's trade far more often than a soldier."""
    return (
        word.endswith("s") and lexicon().words.get(word[:-1].lower()) == "n" and word[:-1] not in lexicon().given_names
    )


def _is_full_name(words: Sequence[str]) -> bool:
    return len(words) > 1 and words[0] in lexicon().given_names and not is_common(words[0]) and words[-1] not in v.HEADS


@lru_cache(maxsize=50_000)
def _is_adjectives(text: str) -> bool:
    return all(part in v.NATIONS or part in v.NEVER_ALONE for part in text.removesuffix("s").replace("-", " ").split())


def _plain(line: Line, first: int, end: int, reached: int) -> Iterator[Name]:
    words, tags = line.words, line.tags
    text, word = line.text(first, end), words[first]
    if text in v.NATIONS:
        following = line.word(end)
        is_language = following in _LANGUAGE_AFTER and line.word(end + 1) != "born"
        is_labelled = not _NATIONALITY.isdisjoint(words[max(0, first - 2) : first])
        if is_labelled or (not is_language and _DESCRIBES.match(tags, end)):
            yield Name(first, end, text, NATION)
        return
    if text in v.NEVER_ALONE or text in v.LEGAL_FORMS or text in v.MONTHS or len(text) < 2:
        return
    if _is_adjectives(text):
        return
    doubtful = False
    if v.NOUNS.get(words[end - 1].lower()) == PERSON and end - first == 2 and word in v.JOB_MODIFIERS:
        return
    if opens_clause(line, first) and is_common(word) and word not in v.WELL_KNOWN:
        if end - first == 1:
            doubtful = lexicon().places.get(word) != "country"
        elif tags[first + 1] in "CI" and word not in lexicon().given_names and text not in lexicon().places:
            is_verb = (word in v.IMPERATIVES or tag_of(word.lower()) in "rvg") and (
                end - first > 2 or words[end - 1] not in v.HEADS
            )
            if (
                is_verb
                or word == "Former"
                or _is_full_name(words[first + 1 : end])
                or line.text(first + 1, end) in v.WELL_KNOWN
            ):
                yield from _plain(line, first + 1, end, reached)
                return
    elif end - first == 1 and (word in v.HEADS or (len(word) > 3 and word.isupper() and is_plain(word.title()))):
        doubtful = word not in v.WELL_KNOWN
    if first > reached and tags[first - 1] == "D" and words[end - 1] in v.HEADS and not doubtful:
        before = words[first - 1]
        if _ORDINAL.fullmatch(before) or (len(before) == 4 and before.isdigit() and v.HEADS[words[end - 1]] == EVENT):
            first -= 1
    elif tags[end : end + 1] == "D" and tags[end + 1 : end + 2] not in ("n", "j", "D", "C", "d"):
        is_numbered = (
            word in v.OPENERS or words[end - 1] in v.OPENERS or not (doubtful or _is_full_name(words[first:end]))
        )
        if is_numbered and _MODEL_NUMBER.fullmatch(words[end]) and text not in lexicon().places:
            end, doubtful = end + 1, False
    yield Name(first, end, undoubled(line, first, end), doubtful=doubtful)
