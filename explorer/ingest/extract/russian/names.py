"""People, organisations and places: the tagger's spans, mended and completed by rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from explorer.ingest.extract.russian import lexicon, models
from explorer.ingest.extract.russian.morphology import PERSONAL, has_mark, is_common_word, readings
from explorer.ingest.extract.russian.nominative import agreeing, proper_name
from explorer.ingest.extract.russian.people import name_people
from explorer.ingest.extract.russian.tokens import CLOSING_QUOTES, OPENING_QUOTES, QUOTES, Entity, Line
from explorer.ingest.resolve.spelling import stem

TECHNICAL_SHARE = 0.04
"""With this share of Latin words, a text is taken for a technical one, and the news tagger is trusted less."""

LONGEST_NAME = 14
_TYPES = {"PER": "person", "ORG": "organization", "LOC": "location"}


def find_names(lines: Sequence[Line]) -> None:
    """Fills in each line's entities."""
    words = [token for line in lines for token in line.tokens if token.text.isalpha()]
    technical = sum(token.text.isascii() for token in words) > TECHNICAL_SHARE * len(words)
    in_lower_case = {stem(token.lower) for token in words if token.text.islower()}
    worth_tagging = [line for line in lines if _may_hold_names(line)]
    all_tags = models.name_tags([[token.text for token in line.tokens] for line in worth_tagging])
    for line, tags in zip(worth_tagging, all_tags, strict=True):
        mended = (piece for entity in _tagged(tags) for piece in _mended(line, entity))
        line.entities = [entity for entity in mended if _is_credible(line, entity, technical, in_lower_case)]
        _add_quoted(line)
    _spread(worth_tagging)
    for line in worth_tagging:
        line.add(list(_from_dictionary(line)))
        _join_people(line)
        _join_bodies(line)
    name_people(lines)
    for line in worth_tagging:
        for outer in line.entities:
            for entity in (outer, outer.inner):
                if entity and entity.type != "person":
                    entity.name = proper_name(line, entity.first, entity.stop, entity.type)
                    entity.name = entity.name[0].upper() + entity.name[1:] if entity.inner else entity.name


def _may_hold_names(line: Line) -> bool:
    first = line[0]
    return (
        any(token.is_capitalised for token in line.tokens[1:])
        or (first.is_capitalised and not is_common_word(first.lower))
        or first.pos == "PROPN"
    )


def _tagged(tags: Sequence[str]) -> list[Entity]:
    entities: list[Entity] = []
    for index, tag in enumerate(tags):
        if type := _TYPES.get(tag[2:]):
            if tag[0] == "I" and entities and entities[-1].stop == index:
                entities[-1].stop += 1
            else:
                entities.append(Entity(index, index + 1, type))
    return entities


def _mended(line: Line, entity: Entity) -> Iterator[Entity]:
    """The tagger runs over brackets, drops one quote of a pair and joins people who stand side by side."""
    first, stop = entity.first, entity.stop
    for index in range(first, stop):
        starts_another = entity.type == "person" and _starts_another_person(line, first, index, stop)
        if line[index].text in "()|/;:[]" or starts_another:
            yield from _mended(line, Entity(first, index, entity.type))
            yield from _mended(line, Entity(index + (not starts_another), stop, entity.type))
            return
    while first < stop and (not line[first].is_word or _is_stray(line, first, stop)):
        first += 1
    while (
        first < stop
        and (not line[stop - 1].is_word or line[stop - 1].pos in ("ADP", "CCONJ"))
        and not (line[stop - 1].is_capitalised)
    ):
        stop -= 1
    if first >= stop:
        return
    quotes = [index for index in range(first, stop) if line[index].text in QUOTES]
    if len(quotes) % 2 and line[stop].text in CLOSING_QUOTES:
        stop += 1
    elif len(quotes) % 2 and line[quotes[0]].start == line[quotes[0] - 1].end:
        stop = quotes[0]
    if entity.type == "person" and len(line[stop - 1].text) == 1 and line[stop].text == ".":
        stop += 1
    if stop - first <= LONGEST_NAME:
        yield Entity(first, stop, entity.type)


def _starts_another_person(line: Line, first: int, index: int, stop: int) -> bool:
    return (
        index - first >= 2
        and stop - index >= 2
        and all(len(token.text) > 2 and token.is_capitalised for token in line.tokens[first:stop])
        and has_mark(line[index].lower, {"Name"})
        and (has_mark(line[index - 1].lower, {"Surn"}) or not has_mark(line[index - 1].lower, {"Name"}))
    )


def _is_stray(line: Line, index: int, stop: int) -> bool:
    """A verb or a function word that is capitalised only because it opens the sentence."""
    token = line[index]
    if not token.is_russian or token.text.isupper() or line[index - 1].text in OPENING_QUOTES:
        return False
    verbal = {"VERB", "INFN", "GRND", "ADVB", "PREP", "CONJ", "PRCL", "NPRO", "PRTS"}
    found = readings(token.lower)
    is_verbal = all(reading.pos in verbal for reading in found) and (found[0].known or token.pos == "VERB")
    return is_verbal and line.opens_clause(index) and (stop - index == 1 or len(token.text) > 3 or token.pos == "ADP")


def _is_credible(line: Line, entity: Entity, technical: bool, in_lower_case: set[str]) -> bool:
    tokens = [token for token in line.tokens[entity.first : entity.stop] if token.is_word]
    if not any(token.text != token.lower for token in tokens) or len(line.text(entity.first, entity.stop)) < 2:
        return False
    before = line[entity.first - 1 - (line[entity.first - 1].text in QUOTES)]
    if entity.type == "organization" and before.is_russian and before.lemma in lexicon.ORGANIZATION_KINDS:
        return True
    if not any(token.is_russian for token in tokens):
        if before.is_russian and before.lemma in lexicon.PRODUCT_KINDS:
            return False
        is_company = tokens[-1].lower in lexicon.LATIN_COMPANY_ENDINGS and len(tokens) > 1
        return not technical or is_company or (entity.type == "organization" and _is_employer(line, entity))
    if all(is_common_word(token.lower) for token in tokens) and not tokens[0].text.isupper():
        only_opens = line.opens_clause(entity.first) and not any(token.is_capitalised for token in tokens[1:])
        is_body = any(token.lemma in lexicon.INSTITUTIONS | lexicon.ORGANIZATION_KINDS for token in tokens)
        if len(tokens) == 1 and only_opens and line[entity.first - 1].text not in QUOTES:
            return not technical and entity.type != "person" and stem(tokens[0].lower) not in in_lower_case
        return not technical or (is_body and len(tokens) > 1)
    if technical and entity.type != "person" and not any(has_mark(t.lower, {"Geox", "Orgn"}) for t in tokens):
        is_quoted = line[entity.first - 1].text in QUOTES or any(t.lower in lexicon.LEGAL_FORMS for t in tokens)
        return is_quoted or _is_employer(line, entity)
    if technical and len(tokens) == 1 and entity.type == "person":
        return has_mark(tokens[0].lower, PERSONAL) and stem(tokens[0].lower) not in in_lower_case
    return True


def _is_employer(line: Line, entity: Entity) -> bool:
    before = line[entity.first - 1]
    if before.lower == "в":
        return line[entity.first - 2].lemma in ("работать", "устроиться") and line[entity.first - 3].pos != "NOUN"
    return before.lemma in lexicon.LEADERS or before.lemma in ("основатель", "сотрудник", "основать", "возглавить")


def _add_quoted(line: Line) -> None:
    """«Лютик» after «ООО» or «компания» is an organisation, whatever the tagger made of it."""
    for index, token in enumerate(line.tokens):
        kind = line[index - 1]
        if token.text not in OPENING_QUOTES or not kind.is_russian or line[index + 1].text == line[index + 1].lower:
            continue
        is_legal_form = kind.lower in lexicon.LEGAL_FORMS
        close = next((i for i in range(index + 2, index + 9) if line[i].text in CLOSING_QUOTES), None)
        if close and (is_legal_form or kind.lemma in lexicon.ORGANIZATION_KINDS):
            first, stop = (index - 1, close + 1) if is_legal_form else (index + 1, close)
            clashing = [entity for entity in line.entities if entity.first < stop and first < entity.stop]
            if is_legal_form or all(entity.first >= first for entity in clashing):
                line.entities = [entity for entity in line.entities if entity not in clashing]
                line.add([Entity(first, stop, "organization")])


def _stems(line: Line, first: int, stop: int) -> tuple[str, ...]:
    return tuple(stem(token.lower) for token in line.tokens[first:stop])


def _spread(lines: Sequence[Line]) -> None:
    """A name has one type throughout a document, and is found again where the tagger missed it."""
    votes: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for line in lines:
        for entity in line.entities:
            stems = _stems(line, entity.first, entity.stop)
            votes[stems][entity.type] += 1
            if entity.type == "person" and len(stems) > 1:
                for part in {stems[0], stems[-1]}:
                    votes[part,]["person"] += 1.5 if len(part) > 2 else 0  # type: ignore[assignment]
    types = {stems: type for stems, own in votes.items() for type, count in own.most_common(1) if count}
    for line in lines:
        for entity in line.entities:
            stems = _stems(line, entity.first, entity.stop)
            is_place = entity.type == "location" and has_mark(line[entity.first].lower, {"Geox"})
            if not is_place and line[entity.first - 1].text not in QUOTES:
                entity.type = types[stems] if votes[stems][types[stems]] > votes[stems][entity.type] else entity.type
        owners, index = line.owners(), 0
        while index < len(line.tokens):
            stop = index + 1
            for end in range(min(index + 4, len(line.tokens)), index, -1) if line[index].is_capitalised else ():
                if not any(owners[index:end]) and (type := types.get(_stems(line, index, end), "")):
                    if end - index > 1 or not (line.opens_clause(index) and is_common_word(line[index].lower)):
                        line.add([Entity(index, stop := end, type)])
                    break
            index = stop


def _from_dictionary(line: Line) -> Iterator[Entity]:
    """Capitalised words that the dictionary knows only as names."""
    for index, (token, owner) in enumerate(zip(line.tokens, line.owners(), strict=False)):
        if owner or not token.is_capitalised or not token.is_russian or len(token.text) < 3 or token.text.isupper():
            continue
        if line[index - 1].text in QUOTES or line[index + 1].text in QUOTES:
            continue
        found = readings(token.lower)
        for type, marks in (("location", {"Geox"}), ("organization", {"Orgn"}), ("person", PERSONAL)):
            if all(reading.known and reading.marks & marks for reading in found):
                yield Entity(index, index + 1, type)


def _join_people(line: Line) -> None:
    """A lone given name or surname beside a person's name is the rest of that name."""
    joined: list[Entity] = []
    for entity in line.entities:
        last = joined[-1] if joined else None
        if last and last.stop == entity.first and last.type == entity.type == "person":
            is_given = last.stop - last.first == 1 and has_mark(line[last.first].lower, {"Name"})
            is_rest = entity.stop - entity.first == 1 and has_mark(line[last.stop - 1].lower, {"Name", "Patr"})
            if (is_given and entity.stop - entity.first == 1) or is_rest:
                last.stop = entity.stop
                continue
        joined.append(entity)
    line.entities = joined


def _join_bodies(line: Line) -> None:
    """«МИД Франции» and «МИД Италии» are two bodies, so the place is a part of the name."""
    owners = line.owners()
    joined: list[Entity] = []
    for entity in line.entities:
        if entity.type == "location" and line[entity.first].can_be("gent"):
            last = joined[-1] if joined else None
            if last and last.stop == entity.first and last.type == "organization" and line[last.stop - 1].is_russian:
                if not last.inner:
                    last.stop, last.inner = entity.stop, entity
                    continue
            elif (first := _institution_before(line, entity.first, owners)) is not None:
                joined.append(Entity(first, entity.stop, "organization", inner=entity))
                continue
        joined.append(entity)
    line.entities = joined


def _institution_before(line: Line, place: int, owners: Sequence[Entity | None]) -> int | None:
    for index in range(place - 1, max(-1, place - 5), -1):
        token = line[index]
        if owners[index] or not token.is_russian or token.pos not in ("NOUN", "ADJ", "PROPN"):
            return None
        if token.lemma in lexicon.INSTITUTIONS or token.lower.startswith("сборн"):
            adjective = line[index - 1]
            is_part = adjective.pos == "ADJ" and adjective.lemma not in lexicon.EMPTY_ADJECTIVES
            return index - bool(is_part and not owners[index - 1] and agreeing(adjective, token.reading))
        if not token.can_be("gent") or "anim" in token.reading.marks:
            return None
    return None
