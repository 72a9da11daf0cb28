"""People, organisations and places: the tagger's spans, mended and completed by rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.lang.ru import models
from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.bodies import add_declined_firms, join_bodies, name_bodies
from explorer.lang.ru.formal import formal_names, is_no_name
from explorer.lang.ru.morphology import PERSONAL, PROPER, has_mark, is_common_word, readings
from explorer.lang.ru.people import name_people
from explorer.lang.ru.tokens import CLOSING_QUOTES, OPENING_QUOTES, QUOTES, Entity, Line, Token
from explorer.lang.spelling import stem

TECHNICAL_SHARE = 0.04
"""With this share of Latin words, a Latin name is likelier a tool than a company."""

NEWS_SHARE = 0.012
"""With a smaller share of words that the dictionary knows as names, a text is not what the tagger learnt from."""

LONGEST_NAME = 14
_BANK = re.compile(r"[А-Я][а-я]+-?[Бб]анк(?:а|у|е|ом)?")
_LABELS = frozenset(("ИНН", "КПП", "ОГРН", "ОГРНИП", "БИК", "ОКПО"))
_TYPES = {"PER": "person", "ORG": "organization", "LOC": "location"}


class _Genre(NamedTuple):
    technical: bool
    like_news: bool
    in_lower_case: set[str]


def _genre(words: Sequence[Token]) -> _Genre:
    latin = sum(token.text.isascii() for token in words)
    capitalised = [token.lower for token in words if token.text.istitle() and token.pos == "PROPN" and token.is_russian]
    names = sum(has_mark(word, PROPER) for word in capitalised)
    lower_case = {stem(token.lower) for token in words if token.text.islower()}
    return _Genre(latin > TECHNICAL_SHARE * len(words), names >= NEWS_SHARE * len(words), lower_case)


def find_names(lines: Sequence[Line]) -> None:
    """Fills in each line's entities."""
    words = [token for line in lines for token in line.tokens if token.text.isalpha()]
    genre = _genre(words)
    worth_tagging = [line for line in lines if _may_hold_names(line)]
    all_tags = models.name_tags([[token.text for token in line.tokens] for line in worth_tagging])
    for line, tags in zip(worth_tagging, all_tags, strict=True):
        mended = (piece for entity in _tagged(tags) for piece in _mended(line, entity))
        line.entities = [entity for entity in mended if _is_credible(line, entity, genre)]
        _add_quoted(line)
        _add_formal(line)
    _spread(worth_tagging)
    for line in worth_tagging:
        line.add(list(_by_kind(line)))
        line.add(list(_from_dictionary(line)))
        line.entities = [entity for entity in line.entities if entity.name or not is_no_name(line, entity)]
        _join_people(line)
        join_bodies(line)
    name_people(lines)
    name_bodies(worth_tagging)
    add_declined_firms(worth_tagging)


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
        is_verb = line[index].pos == "VERB" and line[index].text.islower()
        is_verb = is_verb and (entity.type == "person" or line[index].lemma == "являться")
        if line[index].text in "()|/;:[]" or line[index].text in _LABELS or starts_another or is_verb:
            yield from _mended(line, Entity(first, index, entity.type))
            yield from _mended(line, Entity(index + (not starts_another), stop, entity.type))
            return
    while first < stop and (
        not line[first].is_word or _is_stray(line, first, stop) or _is_title(line, first, stop, entity)
    ):
        first += 1
    while (
        first < stop
        and (not line[stop - 1].is_word or line[stop - 1].pos in ("ADP", "CCONJ"))
        and not (line[stop - 1].is_capitalised)
    ):
        stop -= 1
    if first >= stop:
        return
    # In a list of references the title follows the initials: «Орлов А. Б. Металлургия».
    if entity.type == "person" and stop - first == 6 and line[first + 2].text == line[first + 4].text == ".":
        stop = stop if has_mark(line[first].lower, {"Name"}) else first + 5
    quotes = [index for index in range(first, stop) if line[index].text in QUOTES]
    if quotes[:1] == [first + 1] and line[first].lemma in v.ORGANIZATION_KINDS - v.LEGAL_FORMS:
        yield from _mended(line, Entity(first + 2, stop, entity.type))
        return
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


def _is_title(line: Line, index: int, stop: int, entity: Entity) -> bool:
    """«Полковник» and «Город» before a name are no part of it."""
    token = line[index]
    if stop - index < 2 or not token.is_russian or len(token.text) < 3 or not line[index + 1].is_capitalised:
        return False
    if entity.type == "person":
        return is_common_word(token.lower) and "anim" in readings(token.lower)[0].marks
    return entity.type == "location" and token.lemma in ("город", "село", "поселок", "деревня", "штат")


def _is_stray(line: Line, index: int, stop: int) -> bool:
    """A verb or a function word that is capitalised only because it opens the sentence."""
    token = line[index]
    if not token.is_russian or token.text.isupper() or line[index - 1].text in OPENING_QUOTES:
        return False
    verbal = {"VERB", "INFN", "GRND", "ADVB", "PREP", "CONJ", "PRCL", "NPRO", "PRTS"}
    found = readings(token.lower)
    is_verbal = all(reading.pos in verbal for reading in found) and (found[0].known or token.pos == "VERB")
    return is_verbal and line.opens_clause(index) and (stop - index == 1 or len(token.text) > 3 or token.pos == "ADP")


def _is_credible(line: Line, entity: Entity, genre: _Genre) -> bool:
    tokens = [token for token in line.tokens[entity.first : entity.stop] if token.is_word]
    written = line.text(entity.first, entity.stop)
    if written == written.lower() or len(written) < 2 or written.lower() in v.COMMON_ABBREVIATIONS:
        return False
    is_quoted = line[entity.first - 1].text in QUOTES
    before = line[entity.first - 1 - is_quoted]
    kind = before.lemma if before.is_russian else ""
    if entity.type == "organization" and (kind in v.ORGANIZATION_KINDS or _is_employer(line, entity)):
        return True
    if not any(token.is_russian for token in tokens):
        is_company = entity.type == "organization" and tokens[-1].lower in v.LATIN_COMPANY_ENDINGS and len(tokens) > 1
        return kind not in v.PRODUCT_KINDS and (is_company or (genre.like_news and not genre.technical))
    word = tokens[0].lower
    if entity.type == "person" and len(tokens) == 1 and is_common_word(word) and stem(word) in genre.in_lower_case:
        return False
    if (
        len(tokens) == 1
        and "-" in word
        and tokens[0].text[1:].islower()
        and not has_mark(word, PROPER)
        and not is_quoted
    ):
        return genre.like_news and not has_mark(word.rpartition("-")[2], {"inan"})
    if not is_quoted and line.opens_clause(entity.first) and not any(token.is_capitalised for token in tokens[1:]):
        if len(tokens) == 1 and stem(word) in genre.in_lower_case and not has_mark(word, PROPER):
            return False
        if entity.type == "person" and is_common_word(word):
            return False
    return genre.like_news or _is_confirmed(tokens, entity.type, is_quoted, genre)


def _is_confirmed(tokens: Sequence[Token], type: str, is_quoted: bool, genre: _Genre) -> bool:
    """Whether the dictionary or the name's own shape bears the tagger out."""
    if type == "person":
        if len(tokens) > 1:
            is_given = any(len(token.text) == 1 or has_mark(token.lower, {"Name"}) for token in tokens)
            return is_given and all(token.is_capitalised for token in tokens)
        return has_mark(tokens[0].lower, PERSONAL) and stem(tokens[0].lower) not in genre.in_lower_case
    if any(token.is_capitalised and has_mark(token.lower, {"Geox", "Orgn"}) for token in tokens):
        return len(tokens) > 1 or stem(tokens[0].lower) not in genre.in_lower_case
    if type == "organization" and _BANK.fullmatch(tokens[0].text):
        return True
    kinds = (v.INSTITUTIONS | v.ORGANIZATION_KINDS) - {"управление", "группа", "оператор", "служба"}
    if type == "location":
        return len(tokens) > 1 and tokens[-1].lemma in v.PLACE_KINDS and "ск" in tokens[0].lower
    is_coined = is_quoted and not any(is_common_word(token.lower) for token in tokens)
    return is_coined or (len(tokens) > 1 and any(token.lemma in kinds for token in tokens))


def _is_employer(line: Line, entity: Entity) -> bool:
    before = line[entity.first - 1]
    if before.lower == "в":
        return line[entity.first - 2].lemma in ("работать", "устроиться") and line[entity.first - 3].pos != "NOUN"
    return before.lemma in v.LEADERS or before.lemma in ("основатель", "сотрудник", "основать", "возглавить")


def _add_quoted(line: Line) -> None:
    """«Лютик» is an organisation after «ООО» or «компания» and a title after «фильм», whatever the tagger says."""
    for index, token in enumerate(line.tokens):
        kind = line[index - 1]
        if token.text not in OPENING_QUOTES or not kind.is_russian or line[index + 1].text == line[index + 1].lower:
            continue
        is_legal_form = kind.lower in v.LEGAL_FORMS
        close = line.find(CLOSING_QUOTES, index + 2, index + 9)
        if close and (is_legal_form or kind.lemma in v.ORGANIZATION_KINDS | v.WORK_KINDS):
            first, stop = (index - 1, close + 1) if is_legal_form else (index + 1, close)
            clashing = [entity for entity in line.entities if entity.first < stop and first < entity.stop]
            if is_legal_form or all(entity.first >= first for entity in clashing):
                line.entities = [entity for entity in line.entities if entity not in clashing]
                line.add([Entity(first, stop, "concept" if kind.lemma in v.WORK_KINDS else "organization")])


def _add_formal(line: Line) -> None:
    for sure in formal_names(line):
        clashing = [entity for entity in line.entities if entity.first < sure.stop and sure.first < entity.stop]
        # A person's name may be a part of a body's: «Фонд имени А. С. Орлова».
        is_honoured = {"имени", "им"} & {token.lower for token in line.tokens[max(0, sure.first - 5) : sure.first]}
        if sure.name or not (
            is_honoured or any(e.type == "organization" and e.first < sure.first - 1 for e in clashing)
        ):
            line.entities = [entity for entity in line.entities if entity not in clashing]
            line.add([sure])


def _spread(lines: Sequence[Line]) -> None:
    """A name has one type throughout a document, and is found again where the tagger missed it."""
    votes: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for line in lines:
        for entity in line.entities:
            stems = line.stems(entity.first, entity.stop)
            votes[stems][entity.type] += entity.type != "concept"
            if entity.type == "person" and len(stems) > 1:
                for part in {stems[0], stems[-1]}:
                    votes[part,]["person"] += 2 * (len(part) > 2)
    types = {stems: type for stems, own in votes.items() for type, count in own.most_common(1) if count}
    for line in lines:
        for entity in line.entities:
            stems = line.stems(entity.first, entity.stop)
            is_place = entity.type == "location" and has_mark(line[entity.first].lower, {"Geox"})
            if not is_place and line[entity.first - 1].text not in QUOTES:
                usual = types.get(stems, entity.type)
                entity.type = usual if votes[stems][usual] > votes[stems][entity.type] else entity.type
        owners, index = line.owners(), 0
        while index < len(line.tokens):
            stop = index + 1
            for end in range(min(index + 4, len(line.tokens)), index, -1) if line[index].is_capitalised else ():
                if not any(owners[index:end]) and (type := types.get(line.stems(index, end), "")):
                    is_place = type == "person" and all(
                        "Geox" in reading.marks for reading in readings(line[index].lower)
                    )
                    if end - index > 1 or not (
                        is_place or (line.opens_clause(index) and is_common_word(line[index].lower))
                    ):
                        line.add([Entity(index, stop := end, type)])
                    break
            index = stop


def _by_kind(line: Line) -> Iterator[Entity]:
    """A capitalised adjective in mid-sentence starts a name: «в Федеральной налоговой службе»."""
    owners, stop = line.owners(), 0
    for index, token in enumerate(line.tokens):
        if index < stop or token.pos != "ADJ" or not token.text.istitle() or line.opens_clause(index):
            continue
        stop = next(end for end in range(index + 1, len(line.tokens) + 1) if line[end].pos != "ADJ") + 1
        if line[stop - 1].is_russian and stop - index < 6 and not any(owners[index:stop]):
            if line[stop - 1].lemma in v.INSTITUTIONS:
                yield Entity(index, stop, "organization")
            elif line[stop - 1].lemma in v.PLACE_KINDS and "ск" in token.lower:
                yield Entity(index, stop, "location")


def _from_dictionary(line: Line) -> Iterator[Entity]:
    """Capitalised words that the dictionary knows only as names."""
    for index, (token, owner) in enumerate(zip(line.tokens, line.owners(), strict=False)):
        if owner or not token.is_capitalised or not token.is_russian or len(token.text) < 3 or token.text.isupper():
            continue
        if line[index - 1].text in QUOTES or line[index + 1].text in QUOTES:
            continue
        found = readings(token.lower)
        for type, marks in (("location", {"Geox"}), ("organization", {"Orgn"}), ("person", PERSONAL)):
            if all(reading.known and reading.marks & marks for reading in found) and line[index + 1].text != "-":
                yield Entity(index, index + 1, type)
                break


def _join_people(line: Line) -> None:
    """A lone given name or surname beside a person's name is the rest of that name."""
    joined: list[Entity] = []
    for entity in line.entities:
        last = joined[-1] if joined else None
        if last and last.stop == entity.first and last.type == entity.type == "person":
            is_given = last.stop - last.first == 1 and has_mark(line[last.first].lower, {"Name"})
            is_rest = entity.stop - entity.first == 1 and has_mark(line[last.stop - 1].lower, {"Name", "Patr"})
            is_official = (
                last.stop - last.first == 1
                and entity.stop - entity.first == 2
                and has_mark(line[entity.stop - 1].lower, {"Patr"})
            )
            is_official = is_official and line[last.first].grammar.case == line[entity.first].grammar.case
            if (is_given and entity.stop - entity.first == 1) or is_rest or is_official:
                last.stop = entity.stop
                continue
        joined.append(entity)
    line.entities = joined
    owners = line.owners()
    for entity in joined:
        following = line[entity.stop]
        is_free = (
            following.pos == "PROPN" and following.is_russian and following.text.istitle() and not owners[entity.stop]
        )
        if entity.type == "person" and is_free and has_mark(line[entity.stop - 1].lower, {"Name", "Patr"}):
            entity.stop += 1
