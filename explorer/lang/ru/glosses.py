"""«Термин (term)»: the bracket gives the same thing in another script, or its abbreviation."""

import re
from collections.abc import Iterator, Sequence

from explorer.lang.definitions import abbreviates, is_abbreviation
from explorer.lang.found import Span
from explorer.lang.ru.tokens import DASHES, QUOTES, Entity, Line
from explorer.lang.ru.vocabulary import STANDARD_ABBREVIATIONS
from explorer.lang.spelling import consonants, is_declined
from explorer.text import words

# In «Тестирование интернета вещей (Internet of Things)» the bracket glosses the object of the action alone.
_ENGLISH_ACTION = re.compile("(?:ing|ion|ment|sis|ance|test|use|design)$")
_FILLERS = DASHES | QUOTES | {"англ", "нем", "фр", "лат", "от", "сокр", "или", "далее", ".", ",", "/", ";", ":"}


def find_glosses(line: Line) -> Iterator[tuple[Entity, Entity]]:
    """Pairs in which the first stands for the second; a Russian full name is the one that the others stand for."""
    owners = line.owners()
    for term in line.entities:
        bracket = term.stop + (line[term.stop].text in QUOTES)
        close = line.find({")"}, bracket, bracket + 16)
        if line[bracket].text != "(" or close is None:
            continue
        if any(not owners[i] and line[i].lower not in _FILLERS for i in range(bracket + 1, close)):
            continue
        inside = [entity for entity in dict.fromkeys(owners[bracket + 1 : close]) if entity]
        spelled_out = [entity for entity in inside if not is_abbreviation(entity.name)]
        short = [entity for entity in inside if is_abbreviation(entity.name)]
        if is_abbreviation(term.name):
            spelled = [entity for entity in spelled_out if abbreviates(term.name, entity.name)]
            yield from ((term, entity) for entity in spelled[:1])
            continue
        for entity in short:
            long = next((other for other in (term, *spelled_out) if abbreviates(entity.name, other.name)), None)
            if long:
                yield entity, long
        is_about_it = any(entity.name in term.name.split() for entity in short)
        if len(spelled_out) == 1 and not is_about_it and _translates(line, term, spelled_out[0], bool(short)):
            gloss = spelled_out[0]
            yield (gloss, term) if is_declined(term.name) else (term, gloss)


def standard_abbreviations(spans: Sequence[Span]) -> list[tuple[Span, Span]]:
    named = {span.name: span for span in spans}
    return [(named[a], named[b]) for a, b in STANDARD_ABBREVIATIONS.items() if a in named and b in named]


def _translates(line: Line, term: Entity, gloss: Entity, abbreviated: bool) -> bool:
    """A bracket may as well hold an example, «браузер (Firefox)», or gloss more words than the term has."""
    if is_declined(term.name) == is_declined(gloss.name):
        return False
    ours, theirs = words(term.name), words(gloss.name)
    if consonants("".join(ours))[:3] == consonants("".join(theirs))[:3] and len(ours) == len(theirs):
        return True
    is_declared = line[gloss.first - 2].lower in ("англ", "нем", "фр", "лат")
    if term.type != "concept":
        return term.type != "location" and (is_declared or (len(ours) > 1 and abs(len(ours) - len(theirs)) < 2))
    opens = line.is_first_word(term.first)
    if gloss.type != "concept" and not is_declared:
        return False
    if len(theirs) == 1 or len(ours) == 1:
        is_defined = opens and (line.sentence.kind == "heading" or line[gloss.stop + 1].text in DASHES | {":"})
        is_code = any(m.kind == "code" and m.start == line[gloss.first].start for m in line.sentence.marks)
        if is_code or (not opens and line[term.first - 1].pos in ("ADJ", "NOUN")):
            return False
        is_plain = gloss.name.islower() or (is_defined and gloss.name[1:].islower())
        return is_declared or (len(ours) == len(theirs) and is_plain) or (is_defined and len(ours) == 1 and is_plain)
    is_whole = opens or line[term.first - 1].pos not in ("NOUN", "ADJ", "CCONJ")
    if ours[0].endswith("ование") and not _ENGLISH_ACTION.search(theirs[0 if "of" in theirs else -1]):
        return False
    slack = (1 if abbreviated else 2) if opens else 0
    return is_whole and abs(len(ours) - len(theirs)) <= slack
