"""Latin-script terms inside Russian text."""

import re
from collections.abc import Iterator

from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.tokens import Entity, Line

MOST_WORDS = 5
_LATIN_LETTER = re.compile("[A-Za-zÀ-ž]")
_LINKS = frozenset({"of", "and", "to", "in", "for", "on", "the", "as", "a", "by"})


def latin_terms(line: Line, lower_case: set[str]) -> Iterator[Entity]:
    if not _LATIN_LETTER.search(line.sentence.text):
        return
    owners, index = line.owners(), 0
    code = [mark for mark in line.sentence.marks if mark.kind == "code"]
    while index < len(line.tokens):
        stop = index
        while not owners[stop] and (line[stop].is_latin or _joins_latin(line, index, stop)):
            stop += 1
        first, index = index, max(stop, index + 1)
        if first == stop:
            continue
        while (
            first < stop
            and line[first].lower in v.ENGLISH_FUNCTION_WORDS
            and line[first].text != "IT"
            and line[first + 1].text != "/"
        ):
            first += 1
        while first < stop and line[stop - 1].lower in v.ENGLISH_FUNCTION_WORDS and len(line[stop - 1].text) > 1:
            stop -= 1
        tokens = line.tokens[first:stop]
        if not 0 < len(tokens) <= MOST_WORDS or any(t.lower in v.ENGLISH_FUNCTION_WORDS - _LINKS for t in tokens[1:]):
            continue
        name = line.text(first, stop)
        in_code = any(mark.start <= tokens[0].start < mark.end for mark in code)
        if (
            len(name) < 2
            or re.fullmatch("[IVXL]+(?:-[IVXL]+)?", name)
            or (in_code and not _is_whole_code(line, first, stop))
        ):
            continue
        is_plain_word = len(tokens) == 1 and name.isalpha() and (name.islower() or name.lower() in lower_case)
        is_glossed = line[first - 1].text in "(." and line[stop].text == ")"
        in_link = any(m.kind == "link" and m.start <= tokens[0].start < m.end for m in line.sentence.marks)
        tentative = in_code or (name.islower() and not is_glossed) or (in_link and len(tokens) > 2)
        yield Entity(
            first,
            stop,
            "concept",
            name,
            tentative=tentative,
            specificity=0.4 if is_plain_word or in_code else 0.6 if name.istitle() and len(tokens) == 1 else 1.0,
        )


def _joins_latin(line: Line, first: int, index: int) -> bool:
    """The slash of CI/CD and a/b, and the number of ISO 9001."""
    if index == first:
        return False
    token, before, after = line[index], line[index - 1], line[index + 1]
    if token.text == "/" and len(before.text) == len(after.text) == 1:
        return after.is_latin and before.end + 1 == after.start
    if not before.text.isupper():
        return False
    if token.text == "/":
        return after.is_latin and after.text.isupper() and after.start == token.end and len(after.text) < 4
    return token.text.isdigit() and len(token.text) > 2 and not after.lower.startswith("год")


def _is_whole_code(line: Line, first: int, stop: int) -> bool:
    return any((mark.start, mark.end) == (line[first].start, line[stop - 1].end) for mark in line.sentence.marks)
