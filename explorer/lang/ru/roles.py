"""Facts stated by nouns: posts and kinship."""

from collections.abc import Callable, Iterator

from explorer.lang.firms import firm_of
from explorer.lang.found import Cue
from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.morphology import readings
from explorer.lang.ru.phrases import Holders, Layout, Link, cases_of, role_of
from explorer.lang.ru.tokens import DASHES, QUOTES, Entity, Line
from explorer.lang.word_lists import listed

REACH = 12
_GOVERNING_BODIES = v.ORGANIZATION_KINDS | v.PLACE_KINDS | {"совет", "директор", "правление", "государство"}
_STAKES = listed("акция доля пакет процент")
_FUNCTIONAL = listed("финансовый технический коммерческий спортивный креативный операционный региональный")
_ROLES_OF_BODIES = {"supplies", "partner_of", "invested_in", "owns", "part_of", "lent_to"}
_NOT_YET = listed("будущий возможный потенциальный предполагаемый вероятный мнимый")
_NO_PART_OF_TITLE = listed("бывший нынешний новый прежний тогдашний действующий")
_HOLDER_TYPES = {"part_of": "organization", "leads": "person", "works_at": "person"}
_PLACE_ROLES = {"born_in", "lives_in", "citizen_of", "founded"}

Holder = Callable[[int], Holders]
"""Given a noun in a predicate, who is said to be it."""


def find_roles(layout: Layout, holders_of: Holder) -> Iterator[Link]:
    line = layout.line
    for index, token in enumerate(line.tokens):
        role = "дочерний" if line[index - 1].lower.startswith("дочерн") else role_of(token)
        if layout.name_at(index) or not role:
            continue
        if role in v.KIN:
            yield from _kinship(layout, index, v.KIN[role], holders_of)
            continue
        target, stop, direct = _complement(layout, index)
        target = target or _represented(layout, index)
        kind = _relation(layout, index, role, target, direct) if target else None
        if not target or not kind:
            continue
        # «На пост главы» names a vacancy, and only the verb tells whether anyone filled it.
        is_vacancy = line[line.with_attributes(index) - 1].lower in v.POSTS
        apposed = [] if is_vacancy else _apposed(layout, index, stop, may_be_body=kind in _ROLES_OF_BODIES)
        holders = _in_apposition(layout, index, stop, apposed) if apposed else holders_of(index)
        for holder in holders.names:
            if holder.type == _HOLDER_TYPES.get(kind, holder.type):
                yield Link(holder, kind, target, holders.negated, holders.cue, _title(layout, index, stop))


def _in_apposition(layout: Layout, role: int, stop: int, names: list[Entity]) -> Holders:
    """With a dash, «Иванов — директор X» is a statement of its own. Otherwise the post is taken for granted."""
    line, first = layout.line, layout.line.with_attributes(role)
    words = {token.lemma for token in line.tokens[first:role] if token.is_russian}
    is_stated = line[first - 1].text in DASHES or line[stop].text in DASHES
    cue = Cue(line[first].start, line[role].end, asserts=is_stated, is_main=False)
    return Holders(names if words.isdisjoint(_NOT_YET) else [], cue=cue)


def _title(layout: Layout, role: int, stop: int) -> str:
    """From «генеральный» or «заместитель» up to the name of the body."""
    line, first, end = layout.line, role, role + 1
    while (
        line[first - 1].pos == "ADJ"
        and line[first - 1].lemma not in _NO_PART_OF_TITLE
        and not layout.name_at(first - 1)
    ):
        first -= 1
    if line[first - 1].lemma in v.DEPUTIES:
        first -= 1
    starts = {phrase.first for phrase in layout.phrases.values() if phrase.entity.type != "concept"}
    while end < stop and end not in starts and not layout.name_at(end):
        end += 1
    while line[end - 1].pos in ("ADP", "CCONJ", "PUNCT") and end > role + 1:
        end -= 1
    return " ".join(line.text(first, end).split())


def _is_percentage(line: Line, index: int) -> bool:
    end = line.find({"%"}, index, index + 4)
    return end is not None and not any(token.text.isalpha() for token in line.tokens[index:end])


def find_stakes(layout: Layout) -> Iterator[Link]:
    """«Доля Иванова в ООО «X» составляет 35%», and «Иванову принадлежит 35% в ООО «X»»."""
    line = layout.line
    for index, token in enumerate(line.tokens):
        if token.lower in ("принадлежит", "принадлежат") and _is_percentage(line, index + 1):
            percent = line.find({"%"}, index, index + 5) or index
            firm = layout.starting_at(percent + 2) if line[percent + 1].lower == "в" else None
            for owner in (
                e for e in line.entities if e.type in ("person", "organization") and layout.after(e) == index
            ):
                if (
                    firm
                    and firm.entity.type == "organization"
                    and not (owner in layout.phrases and layout.phrases[owner].preposition)
                ):
                    yield Link(owner, "owns", firm.entity, cue=Cue(token.start, token.end))
        holder = layout.starting_at(index + 1) if token.lower == "доля" else None
        held = layout.starting_at(layout.after(holder.entity) + 1) if holder else None
        if holder and held and held.preposition == "в" and held.entity.type == "organization":
            verb = line[layout.after(held.entity)]
            if holder.entity.type in ("person", "organization") and verb.lower in (
                "составляет",
                "составляла",
                "составила",
            ):
                yield Link(holder.entity, "owns", held.entity, cue=Cue(token.start, token.end))


def _represented(layout: Layout, role: int) -> Entity | None:
    """The company of a contract's «ООО «X» в лице директора Y»."""
    line = layout.line
    phrase = next((i for i in range(role - 3, role - 1) if (line[i].lower, line[i + 1].lower) == ("в", "лице")), None)
    before = [e for e in line.entities if e.type == "organization" and phrase and e.stop <= phrase]
    between = {e: line.text(e.stop, phrase + 1) for e in before if phrase}
    parties = [e for e in before if between[e].count(")") <= between[e].count("(")]
    return next((e for e in reversed(parties) if firm_of(e.name).legal_form), parties[-1] if parties else None)


def _complement(layout: Layout, role: int) -> tuple[Entity | None, int, bool]:
    """The body named after a post, where that phrase ends, and whether the post is over the whole body."""
    line, target, direct, index = layout.line, None, True, role + 1
    preposition = ""
    while index < role + REACH:
        token, name = line[index], layout.name_at(index)
        if name and name.type == "person":
            break
        if name:
            is_its_own = preposition in ("", "по", "при", "от") or (
                preposition in ("в", "из") and name.type == "organization"
            )
            if is_its_own and (not target or (target.type, name.type) == ("location", "organization")):
                target = name
            index = layout.after(name)
            continue
        is_from_a_body = token.lower == "из" and (body := layout.name_at(index + 1)) and body.type == "organization"
        if token.lower in ("по", "при", "в", "от") or is_from_a_body or (token.lower == "и" and not target):
            preposition = token.lower if token.lower != "и" else preposition
            if token.lower == "и" and role_of(line[index + 1]) and index == role + 1:
                index += 1
            elif not target:
                direct = False
        elif token.pos in ("NOUN", "PROPN", "X") and (preposition or token.can_be("gent")):
            if not target and role_of(token) in v.KIN:
                break
            direct = direct and (bool(target) or token.lemma in _GOVERNING_BODIES | _STAKES)
        elif token.pos not in ("ADJ", "DET") and token.text not in QUOTES and not _is_percentage(line, index):
            break
        index += 1
    return target, index, direct


def _relation(layout: Layout, index: int, role: str, target: Entity, direct: bool) -> str | None:
    line = layout.line
    kind = v.ROLES.get(role)
    if role in v.OUTSIDERS or line[index - 1].lemma == "кандидат" or line[index - 2].lemma == "кандидат":
        return None
    if role in v.LEADERS:
        before = line[index - 1 - (line[index - 1].pos == "ADJ" and line[index - 1].lemma not in _FUNCTIONAL)]
        is_deputy = before.lemma in v.DEPUTIES or before.lemma in _FUNCTIONAL
        return "leads" if direct and not is_deputy else "works_at"
    if target.type == "location":
        return kind if kind in _PLACE_ROLES and direct else "works_at" if role in v.OFFICIALS else None
    if role in ("участник", "участница") and direct and firm_of(target.name).legal_form == "llc":
        return "owns"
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
        earlier = [e for e in earlier if not any(role_of(line[i]) in v.KIN for i in (e.first - 1, e.first - 2))]
        is_genitive = named and named.case == "gent" and "gent" not in cases_of(line[index])
        if not is_genitive:
            owner = earlier[-1] if earlier else layout.earlier_person(gender) if gender else None
            relatives = _in_apposition(layout, index, stop, _apposed(layout, index, stop) if stop < index + 5 else [])
            for relative in relatives.names:
                if owner and owner.name != relative.name:
                    yield _kin(relative, kind, owner, relatives)
            return
    if named and named.type == "person" and "gent" in layout.phrases[named].cases:
        apposed = _apposed(layout, index, layout.after(named))
        relatives = _in_apposition(layout, index, stop, apposed) if apposed else holders_of(index)
        yield from (_kin(relative, kind, named, relatives) for relative in relatives.names)


def _kin(relative: Entity, kind: str, owner: Entity, said: Holders) -> Link:
    if kind == "child_of":
        return Link(owner, "parent_of", relative, said.negated, said.cue)
    return Link(relative, kind, owner, said.negated, said.cue)
