"""One line of a form, cut into labelled values, names and posts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.ingest.extract.forms.cells import LABELS, NAMED, Cells, Place, key_of, relation_of_post
from explorer.lang import ANY
from explorer.lang.firms import firm_of
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Span
from explorer.text import trimmed

_NOTE = r"(?:\s*[(（][^()（）]*[)）])?"
_LABEL = re.compile(rf"(?<![^\W_])(?:{LABELS}){_NOTE}\s*[:：]", re.IGNORECASE)
_BARE_LABEL = re.compile(rf"(?:\d+\.?\s+)?(?i:{LABELS}){_NOTE}(?=\s+[^\W_a-z\u0430-\u044f]|\s*$)")
_FILLER = re.compile(rf"{ANY.forms.filler}|[_–—/|*]+|-{{2,}}", re.IGNORECASE)
_SURNAME_FIRST = re.compile(r"[A-Z][A-Z'-]+, [A-Z][a-z]+(?: [A-Z][a-z]+){0,2}")
_TITLE = re.compile(rf"(?:{ANY.forms.before_a_job})*{ANY.forms.job}(?!.*\s[a-z]{{2,3}}$)", re.IGNORECASE)
"""It opens with the job, and does not run on to a name as "head of" does."""

_LONGEST_POST = 100
_HOUSE_NUMBER = re.compile(r"\d{2} $")
_LETTER = re.compile(r"[^\W\d_]")
_PERCENT = re.compile(r"\d[\d.,]*\s?%")
_KNOWN = (
    *("company", "person", "name", "surname", "given", "patronymic", "number", "role", "share", "since", "until"),
    *("seat", "residence", "citizenship", "date", "place"),
)
_NEEDS_A_COLON = ("date", "place", "name", "person", "company")


class Field(NamedTuple):
    """`key` is that of its label. With none, it is the type of its `name`, or "role", "share" or "text"."""

    key: str
    place: Place
    label: str = ""
    name: Span | None = None


def fields_in(cells: Cells, segments: Sequence[Place], waiting: str = "") -> tuple[list[Field], str]:
    """A label with no value takes the next cell, or else the next line: it is returned, and comes back as `waiting`."""
    fields: list[Field] = []
    for start, end in segments:
        for label, place in _labelled(cells.text, start, end):
            if not label and place[0] < place[1]:
                label, waiting = waiting, ""
            if not _FILLER.sub("", cells.words(place)).strip():
                waiting = label if label and not cells.words(place) else waiting if not label else ""
            elif key_of(label) in ("", "person") or (key_of(label) == "name" and cells.known_in(place)):
                found = list(_by_content(cells, place))
                is_named = any(field.name for field in found)
                fields += found if is_named or not label else [Field(key_of(label), place, label)]
            else:
                fields.append(Field(key_of(label), place, label))
    return fields, waiting


def _labelled(text: str, start: int, end: int) -> Iterator[tuple[str, Place]]:
    start, end = trimmed(text, start, end)
    has_colon = text.find(":", start, end) >= 0 or text.find("：", start, end) >= 0
    labels = [label for label in _LABEL.finditer(text, start, end) if label.lastgroup in _KNOWN] if has_colon else []
    if not labels and (bare := _BARE_LABEL.match(text, start, end)) and bare.lastgroup in _KNOWN:
        labels = [bare] if bare.end() == end or bare.lastgroup not in _NEEDS_A_COLON or not bare[0].isascii() else []
    edges = [label.start() for label in labels] + [end]
    yield "", trimmed(text, start, edges[0])
    for label, stop in zip(labels, edges[1:], strict=True):
        yield text[label.start(label.lastgroup or 0) : label.end()], trimmed(text, label.end(), stop)


def _by_content(cells: Cells, place: Place) -> Iterator[Field]:
    words, position = cells.words(place), place[0]
    is_firm = firm_of(words).legal_form and all(span.type not in NAMED for span in cells.known_in(place))
    type = (
        PERSON if _SURNAME_FIRST.fullmatch(words) and not firm_of(words).legal_form else ORGANIZATION if is_firm else ""
    )
    if type and not relation_of_post(words) and (alone := cells.whole(place, type)):
        yield Field(type, place, name=alone)
        return
    for name in [*(span for span in cells.known_in(place) if _is_name(cells.signer(span))), None]:
        end = name.start if name else place[1]
        if position < end:
            yield from _between_names(cells, position, end)
        if name and name.type == PERSON and _HOUSE_NUMBER.search(cells.text, place[0], name.start):
            yield Field("text", (name.start, name.end))
            position = name.end
        elif name:
            name = cells.signer(name)
            if name.end > place[1]:  # It has run on into the next label.
                name = cells.coin(name.start, place[1], name.type, cells.words((name.start, place[1])))
            yield Field("seat" if name.type == LOCATION else name.type, (name.start, name.end), name=name)
            position = name.end


def _is_name(span: Span) -> bool:
    """A title that a line's end has cut looks like a name, and so does a lone capitalised word."""
    if span.type == PERSON:
        return " " in span.name or not span.name.isascii()
    return span.type in NAMED and not relation_of_post(span.name)


def _between_names(cells: Cells, start: int, end: int) -> Iterator[Field]:
    if share := _PERCENT.search(cells.text, start, end):
        yield Field("share", share.span())
        end = share.start()
    words = cells.text[start:end]
    letter = _LETTER.search(_FILLER.sub(lambda filler: " " * len(filler[0]), words))
    if not letter:
        return
    first = letter.start()
    title = cells.title((start + first, end))
    relation = relation_of_post(title) if len(words) < _LONGEST_POST else ""
    if relation in ("owns", "founded"):
        is_post = words.rstrip().endswith((":", "："))
    else:
        is_title = relation in ("leads", "member_of") or (relation and _TITLE.match(title))
        is_post = bool(is_title) and not (title.isascii() and title[:1].islower())
    yield Field("role" if is_post else "text", (start + first, end))
