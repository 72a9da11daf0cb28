"""A document's names, each settled by what the whole document shows of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain

from explorer.lang.en import vocabulary as v
from explorer.lang.en.formal import is_lettered
from explorer.lang.en.kinds import CERTAIN, is_region, key_of, kinds_of, own_votes
from explorer.lang.en.lexicon import lexicon
from explorer.lang.en.names import MOST_WORDS, NATION, TERM, Name, is_headline, names_in
from explorer.lang.en.relations import TAKES_A_POST, VERB_FORMS
from explorer.lang.en.tokens import Line, is_common, is_plain
from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PRODUCT, Span
from explorer.lang.word_lists import listed

Placed = tuple[int, int, Span, bool]
"""A name's first word, the word after its last, its span, and whether it is a nationality."""

_CAPITALISED = re.compile("[CFID]")
_PROSE = re.compile("[njvdbh]")
_PLURAL = re.compile("[A-Z]{2,}s")
_STATE = re.compile("(?:State|Commonwealth|Province) of (.+)")
_ACTS = listed("said says founded owns acquired bought married met works leads lives joined hired")
_TAGGER_VOTES = 4.0


def named_in(lines: Sequence[Line], tagged: Sequence[Span]) -> list[list[Placed]]:
    headlines = list(map(is_headline, lines))
    lettered = is_lettered(lines)
    names = [[] if headline else names_in(line, lettered) for line, headline in zip(lines, headlines, strict=True)]
    _doubt_openers(lines, names)
    sure = {name.text for own in names for name in own if not name.doubtful}
    parts = {word for text in sure if " " in text for word in (text.partition(" ")[0], text.rpartition(" ")[2])}
    opening = lines[0] if len(lines) > 1 and headlines[0] and not headlines[1] else None
    if opening and (subject := _subject(opening, lines[1], names[1])):
        names[1] = [subject, *(name for name in names[1] if name.first >= subject.end)]
        sure.add(subject.text)
    for index, line in enumerate(lines):
        if headlines[index]:
            names[index] = list(_in_headline(line, sure))
        else:
            names[index] = [_with_article(line, n, sure) for n in names[index] if _stands(line, n, sure, parts)]
    hints = _add_tagged(lines, names, tagged) if tagged else {}
    kinds = kinds_of(lines, names, hints)
    placed = ([_placed(line, name, kinds) for name in own] for line, own in zip(lines, names, strict=True))
    return list(map(_with_known, lines, placed))


def _with_known(line: Line, placed: list[Placed]) -> list[Placed]:
    offset = line.sentence.start
    for span in line.sentence.known:
        first, end = bisect_right(line.ends, span.start - offset), bisect_left(line.starts, span.end - offset)
        placed = [*(name for name in placed if name[1] <= first or name[0] >= end), (first, end, span, False)]
    return sorted(placed) if line.sentence.known else placed


def _doubt_openers(lines: Sequence[Line], names: Sequence[Sequence[Name]]) -> None:
    """A sentence's first word is no name if the document also writes it in lower case."""
    openers = [own[0] for own in names if own and own[0].end == 1 and own[0].text.istitle() and not own[0].hint]
    if openers:
        written = set(chain.from_iterable(line.words for line in lines))
        for name in openers:
            name.doubtful = name.doubtful or (name.text.lower() in written and not own_votes(name.text))


def _subject(heading: Line, line: Line, names: Sequence[Name]) -> Name | None:
    """A title that the first sentence repeats and goes on to define is one name, whatever words it has."""
    end = heading.tags.find("(") if "(" in heading.tags else len(heading.tags)
    words = heading.words[:end]
    if not words or words != line.words[:end] or line.word(end) not in ("(", "is", "was", ","):
        return None
    is_titled = any(word in v.JOBS or word in v.RANKS for word in words[:-1])
    is_ordinary = any(word.islower() and len(word) > 4 and is_common(word) for word in words) or (
        end == 1 and is_common(words[0])
    )
    is_address = "," in words and len(words) < 6
    if (
        is_titled
        or is_ordinary
        or is_address
        or (names and names[0].first <= 1 and names[0].end == end and words[0] != "The")
    ):
        return None
    return Name(0, end, line.text(0, end))


def _stands(line: Line, name: Name, sure: set[str], parts: set[str]) -> bool:
    if not name.doubtful or name.text in sure:
        return True
    if name.text in v.HEADS and (name.text not in v.SURNAME_HEADS or line.word(name.first - 1).lower() == "the"):
        return False
    known, following = lexicon(), line.tags[name.end : name.end + 1]
    is_personal = name.text in known.surnames or name.text in known.given_names
    if name.text in parts and is_personal and following in ("d", "v", "b", "h", "s", "r"):
        return True
    return line.word(name.end) in _ACTS and (is_personal or line.tags[name.end + 1 : name.end + 2] == "C")


def _with_article(line: Line, name: Name, sure: set[str]) -> Name:
    if name.hint != NATION and line.word(name.first - 1) == "The" and f"The {name.text}" in sure:
        return Name(name.first - 1, name.end, f"The {name.text}", name.hint)
    return name


def _in_headline(line: Line, sure: set[str]) -> Iterator[Name]:
    """The names that the running text also has, and those that their own words give away."""
    guessed = {name.first: name for name in names_in(line) if name.hint != NATION}
    is_title_case = not any(tag in line.tags for tag in "njvd")
    position = 0
    while start := _CAPITALISED.search(line.tags, position):
        first = start.start()
        ends = range(min(len(line.words), first + MOST_WORDS), first, -1)
        end = next((end for end in ends if _is_among(line.text(first, end), sure)), first)
        guess = guessed.get(first)
        while guess and guess.end - first > 2 and _is_headline_verb(line.words[guess.end - 1]):
            guess = Name(first, guess.end - 1, line.text(first, guess.end - 1), guess.hint, guess.doubtful)
        if guess and guess.end > end and _speaks_for_itself(line, guess, is_title_case):
            end = guess.end
        position = max(end, first + 1)
        if end > first and line.text(first, end) not in v.NATIONS:
            yield Name(first, end, line.text(first, end))
        elif not guess and line.words[first] in v.WELL_KNOWN:
            yield Name(first, position, line.words[first])


def _is_headline_verb(word: str) -> bool:
    """As in "Ida Berg Resigns" or "IDA BERG APPOINTED"."""
    form = VERB_FORMS.get(word.lower())
    return (
        bool(form and form[0] in TAKES_A_POST and form[0] != word.lower() and form[1] != "g")
        and word.title() not in v.HEADS
    )


def _is_among(text: str, sure: set[str]) -> bool:
    return text in sure or (text.isupper() and text.title() in sure)


def _speaks_for_itself(line: Line, name: Name, is_title_case: bool) -> bool:
    words = line.words[name.first : name.end]
    if name.doubtful or all(map(is_plain, words)):
        return False
    if name.end == 1 and not own_votes(name.text):
        return False
    if not is_title_case or not any(map(is_common, words)):
        return True
    return len(words) <= 4 and any(kind != CONCEPT and votes >= CERTAIN for kind, votes in own_votes(key_of(name.text)))


def _add_tagged(
    lines: Sequence[Line], names: Sequence[list[Name]], tagged: Sequence[Span]
) -> dict[str, tuple[str, float]]:
    """Adds the tagger's names that the rules missed, and returns its vote on each name that both bound alike."""
    starts = [line.sentence.start for line in lines]
    hints = {}
    for span in tagged:
        index = bisect_right(starts, span.start) - 1
        line, own = lines[index], names[index]
        first = bisect_left(line.starts, span.start - starts[index])
        end = bisect_right(line.ends, span.end - starts[index])
        if index < 0 or first >= end or "C" not in line.tags[first:end] or is_headline(line):
            continue
        text = line.text(first, end)
        if text in v.NEVER_ALONE or text in v.NATIONS or text in v.HEADS or text in v.JOBS or len(text) < 2:
            continue
        hints[key_of(text)] = span.type, _TAGGER_VOTES
        left = bisect_right(own, first, key=lambda name: name.end)
        right = bisect_left(own, end, key=lambda name: name.first)
        if all(first <= name.first and name.end <= end for name in own[left:right]) and "," not in text:
            own[left:right] = [
                Name(first, end, text, own[left].hint if right - left == 1 and own[left].hint != NATION else "")
            ]
    return hints


def _placed(line: Line, name: Name, kinds: dict[str, str]) -> Placed:
    first, end, text = name.first, name.end, name.text
    if name.hint == NATION:
        return first, end, Span(*line.offsets(first, end), LOCATION, v.NATIONS[text], specificity=0.5), True
    kind = LOCATION if text in v.COUNTRIES else kinds[key_of(text)]
    if kind in (ORGANIZATION, LOCATION) and text.startswith("The ") and text not in lexicon().places:
        first, text = first + 1, text[4:]
    if kind == LOCATION and (state := _STATE.fullmatch(text)) and is_region(state[1]):
        text = state[1]
    if kind in (CONCEPT, PRODUCT) and _PLURAL.fullmatch(text):
        text = text[:-1]
    tentative = kind == CONCEPT and name.hint not in ("quoted", TERM) and _is_unconvincing(line, name)
    return first, end, Span(*line.offsets(first, end), kind, v.COUNTRIES.get(text, text), tentative), False


def _is_unconvincing(line: Line, name: Name) -> bool:
    """Everyday words in a label or a table cell, one such word anywhere, or a first word that does nothing."""
    if name.end - name.first > 1:
        return not _PROSE.search(line.tags) and all(map(is_common, line.words[name.first : name.end]))
    if not name.text.istitle():
        return False
    return is_common(name.text) or (not name.first and line.tags[1:2] in ("n", "j", "t", "C", ";"))
