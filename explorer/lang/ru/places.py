"""Facts that the words around a name state with no verb: where it is, where it is from, what it is a part of."""

import re
from collections.abc import Iterator
from itertools import pairwise

from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.phrases import Layout, Link, Phrase
from explorer.lang.ru.tokens import DASHES, QUOTES, Entity
from explorer.lang.word_lists import listed

_LONGEST_ADDRESS = 90
_CODE = re.compile("[А-Я]{1,2}К")
"""«АПК РФ» is a law."""

_REGIONS = listed("область край республика округ район губерния уезд штат провинция графство префектура")


def find_places(layout: Layout) -> Iterator[Link]:
    """«Тверь (Россия)», «село Горки Тверской области», «МИД Франции», «институт при МГУ», «Иванов из Твери»."""
    line = layout.line
    for entity in line.entities:
        for outer, inner in () if _CODE.fullmatch(line[entity.first].text) else pairwise(entity.with_inner()):
            yield Link(outer, "located_in" if inner.type == "location" else "part_of", inner)
        if entity.type == "concept":
            continue
        index = entity.stop + (line[entity.stop].text in QUOTES)
        joint = line[index].lower if line[index].lower in ("(", ",", "в", "во", "на", "из", "при") else ""
        following = layout.starting_at(index + bool(joint))
        if following and joint == "," and _is_narrower(layout, following.entity, entity):
            yield Link(following.entity, "located_in", entity)
        elif following and following.entity is not entity and (kind := _tie(layout, entity, joint, following)):
            yield Link(entity, kind, following.entity)
    yield from _seats(layout)
    yield from _capitals(layout)
    yield from _life_dates(layout)


def _tie(layout: Layout, entity: Entity, joint: str, following: Phrase) -> str | None:
    line, other, own = layout.line, following.entity, layout.phrases[entity]
    is_genitive = not joint and "gent" in following.cases
    if entity.type == other.type == "organization":
        return (
            "part_of"
            if joint == "при"
            or (is_genitive and line[other.first].text.isupper() and other.name.lower() not in v.LEGAL_FORMS)
            else None
        )
    if entity.type == "person":
        is_origin = joint == "из" and line[own.first - 1].pos != "VERB" and not own.preposition
        return {"location": "lives_in", "organization": "works_at"}.get(other.type) if is_origin else None
    if other.type != "location":
        return None
    is_inside = joint in ("в", "во", "на") and "loct" in following.cases and "accs" not in following.cases
    if joint == "(":
        holds = line[other.stop].text in ",)" and entity.name[:3] != other.name[:3]
    elif entity.type == "organization":
        holds = joint == "из" or (is_inside and bool(own.preposition))
    elif joint == ",":
        holds = _is_address(layout, entity, other)
    else:
        is_nested = _is_called(layout, other, _REGIONS) or _is_called(layout, entity, v.PLACE_KINDS)
        holds = (is_genitive and is_nested) or (is_inside and (is_nested or bool(own.preposition)))
    return "located_in" if holds else None


def _is_narrower(layout: Layout, place: Entity, before: Entity) -> bool:
    """A postal address runs from the country down: «Россия, Тверская область, г. Ржев»."""
    if place.type != "location" or before.type != "location" or place is before:
        return False
    is_town = layout.line[layout.phrases[place].first].lower in ("г", "город", "с", "пос")
    is_region = _is_called(layout, place, _REGIONS) and not is_town
    return (
        (is_region or is_town) if before.name.lower() == "россия" else is_town and _is_called(layout, before, _REGIONS)
    )


def _is_called(layout: Layout, place: Entity, kinds: frozenset[str]) -> bool:
    words = layout.line.tokens[layout.phrases[place].first : place.stop]
    return any(token.is_russian and token.lemma in kinds for token in words)


def _is_address(layout: Layout, place: Entity, wider: Entity) -> bool:
    """«в Лидсе, Англия» changes case in the middle, which a list of places never does."""
    line, own, end = layout.line, layout.phrases[place], layout.after(wider)
    in_list = line[own.first - 1].lower in (",", "и") or (line[end].text == "," and layout.name_at(end + 1))
    if place.name.lower() == "россия" or "nomn" not in layout.phrases[wider].cases or line[end].text not in ",.)":
        return False
    if _is_called(layout, wider, _REGIONS) and not _is_called(layout, place, _REGIONS):
        return True
    return not in_list and "nomn" not in own.cases and line[wider.first].grammar.case == "nomn"


def _seats(layout: Layout) -> Iterator[Link]:
    """«ООО «X» (ИНН …, 170100, Тверская область, г. Ржев, …)»: an address has a postcode."""
    line = layout.line
    for firm in (entity for entity in line.entities if entity.type == "organization"):
        start = firm.stop + (line[firm.stop].text in QUOTES)
        inside = range(start, line.past_bracket(start, _LONGEST_ADDRESS))
        postcode = next((index for index in inside if re.fullmatch(r"\d{6}", line[index].text)), None)
        places = [
            e for e in line.entities if e.type == "location" and e.first in inside and postcode and e.first > postcode
        ]
        towns = [place for place in places if line[layout.phrases[place].first].lower in ("г", "город")]
        for place in (towns or [place for place in places if _is_called(layout, place, _REGIONS)])[:1]:
            yield Link(firm, "located_in", place)


def _life_dates(layout: Layout) -> Iterator[Link]:
    """«Иванов (3 мая 1901, Тверь — 1980, Москва)», as reference books write it."""
    line = layout.line
    for person in line.entities:
        if person.type != "person" or line[person.stop].text != "(":
            continue
        kind = "born_in"
        for index in range(person.stop, min(person.stop + 40, len(line.tokens))):
            if line[index].text == ")":
                break
            is_year = len(line[index].text) == 4 and line[index].text.isdigit()
            is_dash = line[index].text in DASHES and line[index + 1].text.isdigit()
            kind = "died_in" if is_dash or line[index].lower == "ум" else kind
            comma = index + 1 + (line[index + 1].lower == "года")
            place = layout.starting_at(comma + 1) if is_year and line[comma].text == "," else None
            if place and place.entity.type == "location":
                yield Link(person, kind, place.entity)


def _capitals(layout: Layout) -> Iterator[Link]:
    line = layout.line
    for index, token in enumerate(line.tokens):
        country = layout.name_at(index + 1)
        if token.lower.startswith("столиц") and country and country.type == "location":
            after = country.stop + (line[country.stop].text in DASHES)
            phrase = layout.starting_at(after)
            before = layout.ending_at(index - 1) if line[index - 1].text in DASHES | {","} else None
            city = phrase.entity if phrase else before
            if city and city.type == "location":
                yield Link(city, "located_in", country)
