"""The full names of organisations, which often take in a parent body or a place, and the names of places."""

from collections import defaultdict
from collections.abc import Sequence

from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.nominative import agreeing, proper_name
from explorer.lang.ru.tokens import CLOSING_QUOTES, OPENING_QUOTES, Entity, Line
from explorer.lang.word_lists import listed
from explorer.text import fold

MOST_NESTED = 2
_ABRIDGED = {"г.": "города", "обл": "область", "р-н": "район"}
_WITH_A_REMIT = listed("суд комитет комиссия служба совет")


def join_bodies(line: Line) -> None:
    """«МИД Франции» and «МИД Италии» are two bodies, so the place or the parent is a part of the name."""
    owners = line.owners()
    joined: list[Entity] = []
    for entity in reversed(line.entities):
        following = joined[-1] if joined else None
        if following and _adjoin(line, entity, following) and _takes_in(line, entity, following):
            entity.stop, entity.inner = following.stop, joined.pop()
        elif entity.type == "organization":
            entity.stop = _end_of_remit(line, entity, following.first if following else len(line.tokens))
        joined.append(entity)
        if (
            entity.type in ("organization", "location")
            and line[entity.first].can_be("gent")
            and len(entity.with_inner()) <= MOST_NESTED
        ):
            kinds = v.INSTITUTIONS if entity.type == "location" else v.UNITS
            if (first := _kind_before(line, entity.first, kinds, owners)) is not None:
                joined[-1] = Entity(first, entity.stop, "organization", inner=entity)
    line.entities = joined[::-1]


def _adjoin(line: Line, body: Entity, following: Entity) -> bool:
    between = line.text(body.stop, following.first).lower() if body.stop < following.first else ""
    return not between or (following.type == "location" and between in ("г.", "города"))


def _takes_in(line: Line, body: Entity, following: Entity) -> bool:
    if body.type != "organization" or not line[body.stop - 1].is_russian or len(following.with_inner()) > MOST_NESTED:
        return False
    is_unit = any(token.lemma in v.UNITS for token in line.tokens[body.first : body.stop])
    fits = following.type == "location" or (following.type == "organization" and is_unit)
    return fits and line[following.first].can_be("gent")


def _end_of_remit(line: Line, body: Entity, limit: int) -> int:
    """«Комитет по защите прав»: the tagger tends to stop at the preposition."""
    if line[body.stop].lower != "по" or line[body.stop - 1].lemma not in _WITH_A_REMIT:
        return body.stop
    stop = body.stop
    for index in range(body.stop + 1, min(limit, body.stop + 5)):
        token = line[index]
        if token.pos not in ("NOUN", "ADJ") or not token.can_be("datv" if stop == body.stop else "gent"):
            break
        if token.lemma in ("дело", "слово", "итог", "иск", "просьба", "требование", "данные", "поручение"):
            break
        stop = index + 1 if token.pos == "NOUN" else stop
    return stop


def _kind_before(line: Line, start: int, kinds: frozenset[str], owners: Sequence[Entity | None]) -> int | None:
    for index in range(start - 1, max(-1, start - 5), -1):
        token = line[index]
        if owners[index] or not token.is_russian or token.pos not in ("NOUN", "ADJ", "PROPN"):
            return None
        lemma = "сборная" if token.lower.startswith("сборн") else token.lemma
        if lemma in kinds and token.reading.number != "plur":
            adjective = line[index - 1]
            is_part = adjective.pos == "ADJ" and adjective.lemma not in v.EMPTY_ADJECTIVES
            return index - bool(is_part and not owners[index - 1] and agreeing(adjective, token.reading))
        if not token.can_be("gent") or "anim" in token.reading.marks:
            return None
    return None


def name_bodies(lines: Sequence[Line]) -> None:
    """Sets dictionary forms. «МИД» alone means «МИД России» in a document that names no other."""
    entities = [
        (line, e) for line in lines for outer in line.entities for e in outer.with_inner() if e.type != "person"
    ]
    full_names: dict[tuple[str, str], set[str]] = defaultdict(set)
    for line, entity in entities:
        name = entity.name or _unabridged(proper_name(line, entity.first, entity.stop, entity.type))
        entity.name = v.COUNTRY_NAMES.get(fold(name)) or v.BODY_NAMES.get(fold(name), name)
        if fold(name) in v.COUNTRY_NAMES:
            entity.type = "location"
        if entity.inner:
            entity.name = name[0].upper() + name[1:]
            own_part = proper_name(line, entity.first, entity.inner.first, entity.type)
            full_names[entity.type, fold(own_part)].add(entity.name)
        elif name.startswith("Республика "):
            full_names[entity.type, fold(name.partition(" ")[2])].add(entity.name)
    for _, entity in entities:
        if len(meant := full_names.get((entity.type, fold(entity.name)), set())) == 1:
            (entity.name,) = meant


def _unabridged(name: str) -> str:
    return " ".join(_ABRIDGED.get(word, word) for word in name.split(" "))


def add_declined_firms(lines: Sequence[Line]) -> None:
    """A firm's name declines once its legal form is left out: «о „Лютике“» is «ООО „Лютик“»."""
    firms = {
        line.stems(entity.first + 2, entity.stop - 1): entity.name
        for line in lines
        for entity in line.entities
        if line[entity.first].lower in v.LEGAL_FORMS and line[entity.first + 1].text in OPENING_QUOTES
    }
    for line in lines if firms else ():
        for first in (index + 1 for index, token in enumerate(line.tokens) if token.text in OPENING_QUOTES):
            stop = line.find(CLOSING_QUOTES, first + 1, first + 8) or first
            name = firms.get(line.stems(first, stop))
            if name and line[first].is_capitalised and not any(line.owners()[first:stop]):
                line.add([Entity(first, stop, "organization", name)])
