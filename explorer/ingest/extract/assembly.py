"""From what the rules found in a document to its names, mentions and statements."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from math import sqrt

from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.extract.merger import RELATED_STRENGTH, Merger
from explorer.ingest.extract.particulars import Particulars, pointers
from explorer.ingest.extract.salience import Prominence
from explorer.ingest.extract.short_forms import expand_short_forms
from explorer.ingest.resolve.keys import COMMON, NAMESAKE, SUBJECT_SALIENCE, form_key, form_of, scoped
from explorer.ingest.resolve.sameness import NAMED_TYPES
from explorer.lang.definitions import definitions, undeclared
from explorer.lang.firms import firm_of
from explorer.lang.found import ORGANIZATION, Found, Sentence, Span
from explorer.model.evidence import Findings, Mention, Name
from explorer.model.facts import Statement
from explorer.model.graph import RELATED
from explorer.model.packed import packed
from explorer.model.schema import Schema

NEIGHBOURS = 2
"""Each name is `related` to at most this many that follow it in its sentence."""

MOST_SPELLINGS = 12


def assemble(
    found: Found, cleaned: Cleaned, sentences: Sequence[Sentence], path: str, prominence: Prominence, schema: Schema
) -> Findings:
    """`found.spans` are in order and do not overlap, and the facts and synonyms use no others."""
    every_span = sorted(found.spans + found.nested) if found.nested else found.spans
    names, form_at = _named(found, every_span, cleaned, sentences, path, prominence)
    kept = [span for span in every_span if span.start in form_at and not span.by_role]
    merger, at = Merger(schema, names), cleaned.original
    for fact in found.facts:
        if (subject := form_at.get(fact.subject.start)) and (object := form_at.get(fact.object.start)):
            merger.add_fact(fact._replace(start=at(fact.start), end=at(fact.end)), subject, object)
    thing = {form: merger.meaning(form) for form, name in names.items() if name.stands_for}
    stated = {(thing.get(s.subject, s.subject), thing.get(s.object, s.object)) for s in merger.statements}

    def named_together() -> Iterator[Statement]:
        for sentence, inside in _by_sentence(kept, sentences):
            forms = list(dict.fromkeys([thing.get(form := form_at[span.start], form) for span in inside]))
            start, end = at(sentence.start), at(sentence.end)
            for a, b, strength in _neighbours(forms):
                if (a, b) not in stated and (b, a) not in stated:
                    yield Statement(min(a, b), RELATED, max(a, b), start, end, strength=strength)

    return Findings(
        packed(chain(names.values(), pointers(names.values()))),
        packed(Mention(form_at[span.start], at(span.start), at(span.end)) for span in kept),
        packed(chain(merger.statements, named_together())),
    )


def _named(
    found: Found,
    every_span: Sequence[Span],
    cleaned: Cleaned,
    sentences: Sequence[Sentence],
    path: str,
    prominence: Prominence,
) -> tuple[dict[str, Name], dict[int, str]]:
    """The names by their forms, and the forms by where their spans start."""
    synonyms = [*found.synonyms, *definitions(found.spans, cleaned.text), *undeclared(found.spans)]
    anchored = {span.start for pair in synonyms for span in pair}
    anchored |= {span.start for fact in found.facts for span in (fact.subject, fact.object)}

    particulars = Particulars(found, cleaned)
    by_key: dict[str, list[Span]] = defaultdict(list)
    parties = {span.name for sentence in sentences for span in sentence.known}
    for span in expand_short_forms(every_span, parties):
        if span.start not in particulars.labels and (key := form_key(span.name, span.type)):
            by_key[key].append(span)
    _join_letter_cases(by_key)

    names: dict[str, Name] = {}
    form_at: dict[int, str] = {}
    for key in list(by_key):
        same_name = by_key.pop(key)
        if len(same_name) == 1 and same_name[0].tentative and same_name[0].start not in anchored:
            continue
        for number, spans in enumerate(particulars.namesakes(same_name), 1):
            own_key = key if number == 1 else f"{key}{NAMESAKE}{number}"
            name = _name(own_key, spans, cleaned.with_addresses, prominence.salience(spans), path)
            names[name.form] = particulars.added_to(name, spans)
            for span in spans:
                form_at[span.start] = name.form
    for short, long in synonyms:
        alias, meaning = form_at.get(short.start), form_at.get(long.start)
        if alias and meaning and meaning not in _chain(alias, names) and alias not in _chain(meaning, names):
            names[alias] = names[alias]._replace(stands_for=names[alias].stands_for or meaning)
    return names, form_at


def _join_letter_cases(by_key: dict[str, list[Span]]) -> None:
    """A term that is capitalised in a heading is the one written in lower case below it."""
    for key in [key for key in by_key if key.startswith(COMMON)]:
        capitalised = by_key.get(key[1:])
        if capitalised and not any(span.type in NAMED_TYPES for span in capitalised):
            by_key[key] = sorted(by_key[key] + by_key.pop(key[1:]))


def _name(key: str, spans: Sequence[Span], text: str, salience: float, path: str) -> Name:
    type, name = spans[0].type, spans[0].name
    if len(spans) > 1 and any(span.type != type or span.name != name for span in spans):
        types = Counter(span.type for span in spans)
        type = max(types, key=lambda type: (type != "concept", types[type]))
        written = Counter(span.name for span in spans)
        name = max(
            written, key=lambda name: (name.islower() == key.startswith(COMMON), not name.isupper(), written[name])
        )
        # "Ethicon" may look like a town, but "Ethicon, Inc." settles it.
        if any(span.type == ORGANIZATION and firm_of(span.name).legal_form for span in spans):
            type = ORGANIZATION
    if salience < SUBJECT_SALIENCE:
        key = scoped(key, type, path)
    spans = [span for span in spans if not span.by_role] or spans
    as_written = dict.fromkeys([text[span.start : span.end] for span in spans])
    spellings = tuple(dict.fromkeys([" ".join(spelling.split()) for spelling in as_written]))
    name = " ".join(name.replace("& ", " & ").split())
    return Name(form_of(key), key, name, type, "entity", len(spans), salience, spellings[:MOST_SPELLINGS])


def _chain(form: str, names: dict[str, Name]) -> list[str]:
    forms = [form]
    while following := names[forms[-1]].stands_for:
        forms.append(following)
    return forms


def _by_sentence(spans: Sequence[Span], sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, list[Span]]]:
    starts = [sentence.start for sentence in sentences]
    for following, group in groupby(spans, key=lambda span: bisect_right(starts, span.start)):
        if following:
            sentence = sentences[following - 1]
            end = sentence.end
            if len(inside := [span for span in group if span.start < end]) > 1:
                yield sentence, inside


def _neighbours(forms: Sequence[str]) -> Iterator[tuple[str, str, float]]:
    """Being named together says less the more crowded the sentence and the farther apart the two."""
    for distance in range(1, min(NEIGHBOURS + 1, len(forms))):
        strength = round(RELATED_STRENGTH / sqrt(len(forms) - 1) / distance, 3)
        for a, b in zip(forms, forms[distance:], strict=False):
            yield a, b, strength
