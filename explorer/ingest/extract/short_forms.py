"""Identity inside one document: which full name a surname, a given name, initials or a first word means."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache

from explorer.ingest.resolve.sameness import shortens
from explorer.lang import ANY
from explorer.lang.firms import firm_of
from explorer.lang.found import Sentence, Span
from explorer.lang.spelling import name_words

Words = tuple[str, ...]

MOST_CANDIDATES = 30
MOST_SISTERS = 3
"""Among more firms than this that share a first word, that word alone means none of them."""
_ENDS_IN_ABBREVIATION = re.compile(r"[a-z] (?![IVX]+$)[A-Z]{2,4}$")
OPENING = 100


def expand_short_forms(spans: Sequence[Span], whole: Collection[str] = ()) -> list[Span]:
    """The spans, in order, with each short form renamed and retyped as the full name that it means.

    `whole` are names known to be no short forms.
    """
    parts = [name_words(span.name, span.type) for span in spans]
    first_use: dict[Words, Span] = {}
    places: dict[Words, list[int]] = defaultdict(list)
    for span, own in zip(spans, parts, strict=True):
        if len(own) > 1 and span.type in ("person", "organization"):
            first_use.setdefault(own, span)
            places[own].append(span.start)
    if not first_use:
        return list(spans)

    surnames: dict[str, list[Words]] = defaultdict(list)
    given_names: dict[str, list[Words]] = defaultdict(list)
    companies: dict[Words, list[Words]] = defaultdict(list)
    for full, span in first_use.items():
        if span.type == "person" and not _ENDS_IN_ABBREVIATION.search(span.name):
            surnames[full[-2] if full[-1] in ANY.names.generations else full[-1]].append(full)
            given_names[full[0]].append(full)
        elif span.type == "organization" and full[-1] in ANY.names.company_words:
            companies[full[:-1]].append(full)

    families = Counter(full[0] for full, span in first_use.items() if span.type == "organization")

    def nearest(candidates: Sequence[Words], offset: int) -> Words:
        """The one that the document opens with, if the others are named just once; else the last one named."""

        def distance(full: Words) -> tuple[bool, int]:
            before = bisect_left(places[full], offset)
            return (False, offset - places[full][before - 1]) if before else (True, places[full][0])

        main, *others = candidates[:MOST_CANDIDATES]
        if places[main][0] < OPENING and all(
            len(places[other]) == 1 and places[other][0] != places[main][0] for other in others
        ):
            return main
        return min((main, *others), key=distance)

    @cache
    def fullest(short: Words) -> Words:
        related = [*surnames.get(short[-1], ())[:MOST_CANDIDATES], *given_names.get(short[0], ())[:MOST_CANDIDATES]]
        fuller = [full for full in related if full != short and _is_part_of(short, full)]
        longest = max(fuller, key=lambda full: len("".join(full)), default=short)
        return longest if all(full == longest or _is_part_of(full, longest) for full in fuller) else short

    def meaning(span: Span, own: Words) -> Words | None:
        if span.type in ("organization", "concept") and len(companies.get(own, ())) == 1 and span.name[0].isupper():
            # "Norvik Ltd" is a whole name, and may be that of a subsidiary of Norvik Holdings.
            is_a_family = len(own) == 1 and families[own[0]] > MOST_SISTERS
            return None if firm_of(span.name).legal_form or span.name in whole or is_a_family else companies[own][0]
        if len(own) > 1:
            return fullest(own) if span.type == "person" else None
        if not own or span.type not in ("person", "concept") or span.name.islower():
            return None
        if span.type == "concept" and span.name.isupper() and len(span.name) < 5:
            return None
        candidates = surnames.get(own[0]) or given_names.get(own[0])
        return fullest(nearest(candidates, span.start)) if candidates else None

    expanded = []
    for span, own in zip(spans, parts, strict=True):
        full_name = first_use.get(meant) if (meant := meaning(span, own)) and meant != own else None
        expanded.append(
            Span(span.start, span.end, full_name.type, full_name.name, by_role=span.by_role) if full_name else span
        )
    return expanded


def titled_person(heading: Sentence, spans: Sequence[Span]) -> list[Span]:
    """A heading made of ordinary words, such as "Frank Lloyd", is a name if the text names that person in full."""
    title = heading.text.partition(" (")[0]
    own = name_words(title, "person") if heading.kind == "heading" and len(title) < 60 else ()
    people = (name_words(span.name, span.type) for span in spans[:MOST_CANDIDATES] if span.type == "person")
    is_named = len(own) > 1 and any(shortens(own, full) for full in people)
    return [Span(heading.start, heading.start + len(title), "person", title)] if is_named else []


def _is_part_of(short: Words, full: Words) -> bool:
    """Besides initials and dropped middle names: a given name with a patronymic, and a double surname alone."""
    if full[-1] in ANY.names.generations or len(short) > len(full):
        return False
    return shortens(short, full) or (len(short) > 1 and short in (full[: len(short)], full[-len(short) :]))
