"""Names as official papers write them, which the tagger never saw: spelt-out legal forms, capitals, addresses."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.identity import SPELT_OUT, STREET_KIND, short_form
from explorer.lang.ru.morphology import has_mark, is_common_word, readings
from explorer.lang.ru.nominative import proper_name
from explorer.lang.ru.tokens import Entity, Line, Token
from explorer.lang.word_lists import listed

_ABBREVIATED = "|".join(sorted(form.upper() for form in v.LEGAL_FORMS - {"ип"} | {"нп"}))
_FORM = rf"(?i:{'|'.join(SPELT_OUT.values())})|(?:{_ABBREVIATED})\b"
_FIRM = re.compile(
    rf"(?<![\w-])(?P<form>{_FORM})(?P<trade>(?:\s+(?!{_FORM})(?:[А-ЯЁ]{{2}}|[А-яЁё-]{{3,}})){{0,3}}?)\s*"
    r"[«\"“](?P<own>\w[^«»\"“”]{0,80}(?:(?<=\s)[«\"“]\w[^«»\"“”]{0,60})?)[»\"”]{1,2}"
)
_LEGAL_FORM = re.compile(_FORM)
_OF_ANY_FIRM = re.compile(
    r"(?:(?:член|председател|секретар|учредител)\w* )?"
    r"(?:совет\w* директоров|наблюдательн\w+ совет\w*|правлени\w+|(?:ревизионн|сч[её]тн)\w+ комисси\w+"
    r"|(?:(?:годов|внеочередн|очередн)\w+ )?(?:общ\w+ )?собрани\w+(?: акционеров| участников)?|(?=общества))"
    r"(?: ?общества)?|исх|вх",
    re.IGNORECASE,
)
"""Every company has these bodies, so they name none."""

_PATRONYMIC = re.compile(r"\w{2,}(?:(?:ов|ев|ь)ич(?:а|у|ем|е)?|(?:ов|ев|ич)н(?:а|ы|е|у|ой))")
_SURNAME = re.compile(
    r"\w{2,}(?:(?:ов|ев|ёв|ин|ын)(?:а|у|ым|е|ой)?|[сц]к(?:ий|ого|ому|им|ом|ая|ой|ую)|ко|ук|юк|ян|дзе)"
)
_STREET_KIND = re.compile(STREET_KIND)
_CASE_NUMBER = re.compile(r"[А-Я]\d+-\d+")
_CODES = listed("ГК НК УК ТК БК ЖК ЗК АПК ГПК УПК КАС")
_TOWN_KINDS = listed("г гор город города городе")
_ADDRESS_WORDS = _TOWN_KINDS | listed("ип обл р-н д дом стр корп пом помещ каб кв о город-курорт")
_NEVER_BEFORE_A_NAME = v.LEADERS | v.OFFICIALS | v.OWNERLESS_POSTS | listed("гражданин гражданка истец ответчик ип")


def formal_names(line: Line) -> list[Entity]:
    """These are sure, and win over the tagger's."""
    found: list[Entity] = []
    for entity in (*_firms(line), *_people(line), *_towns(line)):
        if all(entity.stop <= other.first or other.stop <= entity.first for other in found):
            found.append(entity)
    return found


def is_no_name(line: Line, entity: Entity) -> bool:
    """A street, a legal form or a kind of place with no name, or everyday words that only have capitals."""
    tokens = [token for token in line.tokens[entity.first : entity.stop] if token.is_word]
    if tokens[0].text in _CODES and line[entity.first + 1].text == "РФ":
        return True
    if not tokens[-1].is_russian:
        return bool(_CASE_NUMBER.fullmatch(tokens[0].text))
    if all(token.lower in _ADDRESS_WORDS or len(token.text) == 1 for token in tokens) or _is_street(line, entity):
        return True
    if _LEGAL_FORM.fullmatch(written := line.text(entity.first, entity.stop)) or _OF_ANY_FIRM.fullmatch(written):
        return True
    is_shouted = tokens[0].text.isupper() and len(tokens[0].text) > 3
    if not all(map(_is_everyday, tokens)) or _follows_its_kind(line, entity):
        return False
    if len(tokens) == 1:
        is_noun = readings(tokens[0].lower)[0].pos == "NOUN"
        return tokens[0].lemma in v.PLACE_KINDS or (is_shouted and (not is_noun or line.sentence.text.isupper()))
    return is_shouted and not any(token.lemma in v.INSTITUTIONS | v.PLACE_KINDS for token in tokens)


def _is_everyday(token: Token) -> bool:
    return is_common_word(token.lower) or readings(token.lower)[0].pos in ("PREP", "CONJ")


def _follows_its_kind(line: Line, entity: Entity) -> bool:
    before = (line[entity.first - 1], line[entity.first - 2])
    return any(token.is_russian and token.lemma in v.ORGANIZATION_KINDS for token in before)


def _is_street(line: Line, entity: Entity) -> bool:
    """In «ул. Пушкина» there is neither the poet nor the town."""
    is_abbreviated = line[entity.first - 1].text == "." and _STREET_KIND.fullmatch(line[entity.first - 2].text)
    is_numbered = _STREET_KIND.fullmatch(line[entity.first - 1].text) and line[entity.stop + 1].lower in ("д", "дом")
    is_registered = not {"ул", "пер"}.isdisjoint((line[entity.stop - 1].lower, line[entity.stop].lower))
    return bool(is_abbreviated and line[entity.first - 2].text != "Ш") or bool(is_numbered) or is_registered


def _firms(line: Line) -> Iterator[Entity]:
    """However it is spelt out, the name has the short legal form."""
    starts = [token.start - line.sentence.start for token in line.tokens]
    for firm in _FIRM.finditer(line.sentence.text):
        first, trade, own, stop = (
            bisect_left(starts, offset)
            for offset in (firm.start(), firm.start("trade"), firm.start("own") - 1, firm.end())
        )
        if not all(map(_may_be_a_trade, line.tokens[trade:own])):
            continue
        trades = [proper_name(line, trade, own, "organization")] if trade < own else []
        quoted = re.sub('["“]', "«", " ".join(firm["own"].split()))
        yield Entity(first, stop, "organization", " ".join([short_form(firm["form"]), *trades, f"«{quoted}»"]))


def _may_be_a_trade(token: Token) -> bool:
    return token.text.isupper() or any(reading.pos in ("NOUN", "ADJF") for reading in readings(token.lower)[:2])


def _people(line: Line) -> Iterator[Entity]:
    for index, token in enumerate(line.tokens):
        if not token.is_capitalised:
            continue
        if _PATRONYMIC.fullmatch(token.lower) and _is_given_name(line[index - 1], token):
            before, after = _surname_merit(line[index - 2], token), _surname_merit(line[index + 1], token)
            if before or after:
                yield (
                    Entity(index - 2, index + 1, "person")
                    if before >= after
                    else Entity(index - 1, index + 2, "person")
                )
        elif _is_initial(line, index) and _is_initial(line, index + 2) and not _is_initial(line, index - 2):
            before, after = (_surname_merit(line[place], line[place]) for place in (index - 1, index + 4))
            # In «С.Ю. Дацук Д.Г. Ярцев» the word before the initials has its own.
            if after > 1 and (before < 2 or _is_initial(line, index - 3)):
                yield Entity(index, index + 5, "person")
            elif before > 1:
                yield Entity(index - 1, index + 4, "person")


def _is_initial(line: Line, index: int) -> bool:
    token = line[index]
    return len(token.text) == 1 and token.is_capitalised and token.is_russian and line[index + 1].text == "."


def _is_given_name(token: Token, patronymic: Token) -> bool:
    """Many a surname ends as a patronymic does, so one of the two words must be in the dictionary."""
    if not token.is_capitalised or not token.is_russian or len(token.text) < 3:
        return False
    if has_mark(token.lower, {"Name"}):
        return has_mark(patronymic.lower, {"Patr"}) or not readings(patronymic.lower)[0].known
    return has_mark(patronymic.lower, {"Patr"}) and not readings(token.lower)[0].known


def _surname_merit(token: Token, beside: Token) -> int:
    """2 for a word that looks like a surname, 1 for one that may be, 0 for any other."""
    if not token.is_capitalised or not token.is_russian or token.text.isupper() != beside.text.isupper():
        return 0
    if len(token.text) < 3 or token.lemma in _NEVER_BEFORE_A_NAME or token.lower in v.LEGAL_FORMS:
        return 0
    last = token.lower.rpartition("-")[2]
    if has_mark(last, {"Surn"}) or (_SURNAME.fullmatch(last) and not readings(last)[0].known):
        return 2
    return int(not readings(last)[0].known and not token.text.isupper())


def _towns(line: Line) -> Iterator[Entity]:
    """«Г. СОЧИ» and «СОЧИ Г.» look like a person with an initial."""
    for index, token in enumerate(line.tokens):
        if token.text.isupper() and len(token.text) > 2 and has_mark(token.lower, {"Geox"}):
            follows = line[index - 1 - (line[index - 1].text == ".")].lower in _TOWN_KINDS
            if (follows and not _is_initial(line, index - 4)) or line[index + 1].text == "Г":
                yield Entity(index, index + 1, "location")
