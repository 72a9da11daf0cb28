"""Facts stated by nouns: posts, kinship, and where a place or a body is."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from explorer.ingest.extract.russian import lexicon
from explorer.ingest.extract.russian.morphology import readings
from explorer.ingest.extract.russian.phrases import Layout, Link, Phrase, cases_of, role_of
from explorer.ingest.extract.russian.tokens import DASHES, QUOTES, Entity

REACH = 12
_GOVERNING_BODIES = lexicon.ORGANIZATION_KINDS | lexicon.PLACE_KINDS | {"совет", "директор", "правление", "государство"}
_FUNCTIONAL = lexicon.word_set(
    """финансовый технический коммерческий спортивный креативный операционный региональный"""
)
_PLACE_ROLES = {"born_in", "lives_in", "citizen_of", "founded"}
_REGIONS = lexicon.word_set("""область край республика округ район губерния уезд штат провинция графство префектура""")

Holder = Callable[[int], tuple[list[Entity], bool]]
"""Given a noun in a predicate, who is said to be it, and whether that is denied."""


def find_roles(layout: Layout, holders_of: Holder) -> Iterator[Link]:
    line = layout.line
    for index, token in enumerate(line.tokens):
        role = "дочерний" if line[index - 1].lower.startswith("дочерн") else role_of(token)
        if layout.name_at(index) or not role:
            continue
        if role in lexicon.KIN:
            yield from _kinship(layout, index, lexicon.KIN[role], holders_of)
            continue
        target, stop, direct = _complement(layout, index)
        target = target or _represented(layout, index)
        kind = _relation(layout, index, role, target, direct) if target else None
        if not target or not kind:
            continue
        holders, negated = (
            _apposed(layout, index, stop, kind in ("supplies", "partner_of", "invested_in", "owns", "part_of")),
            False,
        )
        if not holders:
            holders, negated = holders_of(index)
        for holder in holders:
            if (
                holder.type == "organization"
                if kind == "part_of"
                else holder.type == "person" or kind not in ("leads", "works_at")
            ):
                yield Link(holder, kind, target, negated)


def _represented(layout: Layout, role: int) -> Entity | None:
    """The company of a contract's «ООО «X» в лице директора Y»."""
    line = layout.line
    phrase = next((i for i in range(role - 3, role - 1) if (line[i].lower, line[i + 1].lower) == ("в", "лице")), None)
    parties = [e for e in line.entities if e.type == "organization" and phrase and e.stop <= phrase]
    return next(
        (e for e in reversed(parties) if line[e.first].lower in lexicon.LEGAL_FORMS), parties[-1] if parties else None
    )


def _complement(layout: Layout, role: int) -> tuple[Entity | None, int, bool]:
    """The body named after a post, where that phrase ends, and whether the post is over the whole body."""
    line, target, direct, index = layout.line, None, True, role + 1
    preposition = ""
    while index < role + REACH:
        token, name = line[index], layout.name_at(index)
        if name and name.type == "person":
            break
        if name:
            is_its_own = preposition in ("", "по", "при", "от") or (preposition == "в" and name.type == "organization")
            if is_its_own and (not target or (target.type, name.type) == ("location", "organization")):
                target = name
            index = layout.after(name)
            continue
        if token.lower in ("по", "при", "в", "от") or (token.lower == "и" and not target):
            preposition = token.lower if token.lower != "и" else preposition
            if token.lower == "и" and role_of(line[index + 1]) and index == role + 1:
                index += 1
            elif not target:
                direct = False
        elif token.pos in ("NOUN", "PROPN", "X") and (preposition or token.can_be("gent")):
            if not target and role_of(token) in lexicon.KIN:
                break
            direct = direct and (bool(target) or token.lemma in _GOVERNING_BODIES)
        elif token.pos not in ("ADJ", "DET") and token.text not in QUOTES:
            break
        index += 1
    return target, index, direct


def _relation(layout: Layout, index: int, role: str, target: Entity, direct: bool) -> str | None:
    line = layout.line
    kind = lexicon.ROLES.get(role)
    if role in lexicon.OUTSIDERS or line[index - 1].lemma == "кандидат" or line[index - 2].lemma == "кандидат":
        return None
    if role in lexicon.LEADERS:
        before = line[index - 1 - (line[index - 1].pos == "ADJ" and line[index - 1].lemma not in _FUNCTIONAL)]
        is_deputy = before.lemma in lexicon.DEPUTIES or before.lemma in _FUNCTIONAL
        return "leads" if direct and not is_deputy else "works_at"
    if target.type == "location":
        return kind if kind in _PLACE_ROLES and direct else "works_at" if role in lexicon.OFFICIALS else None
    if kind in ("founded", "owns") and not direct:
        return "works_at"
    return "works_at" if kind is None else None if kind in _PLACE_ROLES - {"founded"} else kind


def _apposed(layout: Layout, role: int, stop: int, may_be_body: bool = False) -> list[Entity]:
    """«директор X Иванов», «директор X — Иванов», «Иванов, директор X» and «Иванов — директор X»."""
    line = layout.line
    number = line[role].grammar.number
    cases = frozenset(r.case for r in readings(line[role].lower) if r.number == number) or cases_of(line[role])

    def fits(entity: Entity | None) -> bool:
        if not entity or not (entity.type == "person" or (may_be_body and entity.type == "organization")):
            return False
        return bool(cases & layout.phrases[entity].cases)

    follows = layout.name_at(stop)
    if follows and follows.type == "person":
        # In «помощник президента Иванова Пётр Орлов» the first name is the president's.
        second = layout.name_at(follows.stop)
        is_outer = second and second.type == "person" and line[role].grammar.case != "gent"
        holder = second if is_outer else follows
        is_genitive = follows.case == "gent" and line[role].grammar.case not in ("gent", "accs") and not is_outer
        if holder and fits(holder) and not is_genitive:
            return list(layout.with_conjuncts(holder)) if line[role].grammar.number == "plur" else [holder]
    first = role
    while line[first - 1].pos in ("ADJ", "DET", "ADV") or (line[first - 1].lower == "и" and role_of(line[first - 2])):
        first -= 2 if line[first - 1].lower == "и" else 1
    if line[first - 1].lower == "из" and line[first - 2].lemma == "один":
        first, cases = first - 2, cases_of(line[first - 2])
    if line[first - 1].text in DASHES | {",", "("}:
        before = layout.ending_at(first - 1) or layout.name_at(first - 2)
        if before and (fits(before) or (line[first - 1].text == "(" and before.type == "person")):
            return [before]
    if line[stop].text in DASHES | {","} and (phrase := layout.starting_at(stop + 1)) and fits(phrase.entity):
        is_closed = line[layout.after(phrase.entity)].text in ",.;\n"
        if line[stop].text != "," or (is_closed and phrase.first == phrase.entity.first):
            return [phrase.entity]
    return []


def _kinship(layout: Layout, index: int, kind: str, holders_of: Holder) -> Iterator[Link]:
    """«сын Ивана Орлова Пётр», «Пётр, сын Ивана Орлова», «Орлов с женой Анной», «Орлов и его брат Пётр»."""
    line = layout.line
    _, stop, _ = _complement(layout, index)
    first = index
    while line[first - 1].pos == "ADJ":
        first -= 1
    named = layout.name_at(stop)
    if line[first - 1].lower in ("его", "ее", "её", "с", "со") or line[first - 1].lemma == "свой":
        gender = {"его": "masc", "ее": "femn", "её": "femn"}.get(line[first - 1].lower)
        earlier = [e for e in line.entities if e.type == "person" and e.stop <= first and gender in (None, e.gender)]
        # In «его мать Анна и его брат Пётр» both are relatives of a third person.
        earlier = [e for e in earlier if not any(role_of(line[i]) in lexicon.KIN for i in (e.first - 1, e.first - 2))]
        is_genitive = named and named.case == "gent" and "gent" not in cases_of(line[index])
        if not is_genitive:
            owner = earlier[-1] if earlier else layout.earlier_person(gender) if gender else None
            for relative in _apposed(layout, index, stop) if owner and stop < index + 5 else ():
                if owner and owner.name != relative.name:
                    yield _kin(relative, kind, owner)
            return
    if named and named.type == "person" and "gent" in layout.phrases[named].cases:
        stop = layout.after(named)
        relatives, negated = _apposed(layout, index, stop), False
        if not relatives:
            relatives, negated = holders_of(index)
        yield from (_kin(relative, kind, named)._replace(negated=negated) for relative in relatives)


def _kin(relative: Entity, kind: str, owner: Entity) -> Link:
    return Link(owner, "parent_of", relative) if kind == "child_of" else Link(relative, kind, owner)


def find_places(layout: Layout) -> Iterator[Link]:
    """«Тверь (Россия)», «село Горки Тверской области», «МИД Франции», «институт при МГУ», «Иванов из Твери»."""
    line = layout.line
    for entity in line.entities:
        for outer, inner in pairwise(entity.with_inner()):
            yield Link(outer, "located_in" if inner.type == "location" else "part_of", inner)
        if entity.type == "concept":
            continue
        index = entity.stop + (line[entity.stop].text in QUOTES)
        joint = line[index].lower if line[index].lower in ("(", ",", "в", "во", "на", "из", "при") else ""
        following = layout.starting_at(index + bool(joint))
        if following and following.entity is not entity and (kind := _tie(layout, entity, joint, following)):
            yield Link(entity, kind, following.entity)
    yield from _capitals(layout)
    yield from _life_dates(layout)


def _tie(layout: Layout, entity: Entity, joint: str, following: Phrase) -> str | None:
    line, other, own = layout.line, following.entity, layout.phrases[entity]
    is_genitive = not joint and "gent" in following.cases
    if entity.type == other.type == "organization":
        return "part_of" if joint == "при" or (is_genitive and line[other.first].text.isupper()) else None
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
        holds = _is_address(layout, entity, other, _is_region(layout, other))
    else:
        is_nested = _is_region(layout, other) or _is_described(layout, entity)
        holds = (is_genitive and is_nested) or (is_inside and (is_nested or bool(own.preposition)))
    return "located_in" if holds else None


def _is_region(layout: Layout, place: Entity) -> bool:
    words = layout.line.tokens[layout.phrases[place].first : place.stop]
    return any(token.is_russian and token.lemma in _REGIONS for token in words)


def _is_described(layout: Layout, place: Entity) -> bool:
    words = layout.line.tokens[layout.phrases[place].first : place.stop]
    return any(token.is_russian and token.lemma in lexicon.PLACE_KINDS for token in words)


def _is_address(layout: Layout, place: Entity, wider: Entity, is_region: bool) -> bool:
    """«в Лидсе, Англия» changes case in the middle, which a list of places never does."""
    line, own, end = layout.line, layout.phrases[place], layout.after(wider)
    in_list = line[own.first - 1].lower in (",", "и") or (line[end].text == "," and layout.name_at(end + 1))
    if "nomn" not in layout.phrases[wider].cases or line[end].text not in ",.)":
        return False
    if is_region and not _is_region(layout, place):
        return True
    return not in_list and "nomn" not in own.cases and line[wider.first].grammar.case == "nomn"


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
