"""Entities and relations of one document, found by rules. The result depends on that document alone."""

from collections.abc import Sequence
from itertools import pairwise

from explorer.batches import batches
from explorer.ingest.extract.assembly import assemble
from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.extract.custom import find_custom
from explorer.ingest.extract.short_forms import titled_person
from explorer.ingest.extract.tables import find_table_facts
from explorer.lang.detection import by_language
from explorer.lang.found import Found, Sentence, Span, apart, overlapping
from explorer.lang.protocol import Language
from explorer.model.evidence import Findings
from explorer.model.parsed import Parsed
from explorer.profile import Profile

__all__ = ["extract"]

CHARACTERS_AT_ONCE = 1_000_000
"""A longer text is read in parts, because its words take fifty times its own memory while the rules work."""


def extract(parsed: Parsed, path: str, profile: Profile, *, thorough: bool = False) -> Findings:
    """Names, their mentions and the statements about them, with offsets into `parsed.text`."""
    cleaned = Cleaned(parsed)
    sentences = cleaned.sentences()
    found = Found()
    for language, own in by_language(sentences):
        for part in batches(own, CHARACTERS_AT_ONCE, lambda sentence: len(sentence.text)):
            found.extend(_read(language, part, thorough))
    custom = find_custom(sentences, profile)
    titled = titled_person(sentences[0], found.spans) if sentences else []
    found = _settled(found, custom + [span for span in titled if all(own.start >= span.end for own in custom)])
    if any(block.kind == "row" for block in cleaned.blocks):
        certain = find_table_facts(cleaned.blocks, cleaned.text, found.spans)
        found.extend(certain)
        found = _settled(found, certain.spans)
    return assemble(found, cleaned, sentences, path, parsed.title)


def _read(language: Language, sentences: Sequence[Sentence], thorough: bool) -> Found:
    if thorough and language.tagger:
        from explorer.ingest.extract.thorough import retag

        return language.find(sentences, retag(sentences, language.tagger))
    return language.find(sentences)


def _settled(found: Found, preferred: Sequence[Span]) -> Found:
    """Spans in order with no overlaps, the preferred ones winning; facts move to the spans that remain."""
    used = [span for fact in found.facts for span in (fact.subject, fact.object)]
    used += [span for pair in found.synonyms for span in pair]
    if not preferred and not found.nested and _are_apart(found.spans) and set(found.spans).issuperset(used):
        return found
    groups = (preferred, found.spans, set(used).difference(found.spans))
    spans = apart(span for group in groups for span in sorted(group, key=lambda s: (s.start, -s.end, s.type, s.name)))
    nested = {span for span in found.nested if (outer := overlapping(spans, span)) and outer.start < span.start}

    def remaining(span: Span) -> Span | None:
        return span if span in nested else overlapping(spans, span)

    facts = [
        fact._replace(subject=subject, object=object)
        for fact in found.facts
        if (subject := remaining(fact.subject)) and (object := remaining(fact.object))
    ]
    synonyms = [(x, y) for a, b in found.synonyms if (x := overlapping(spans, a)) and (y := overlapping(spans, b))]
    return Found(spans, facts, synonyms, sorted(nested))


def _are_apart(spans: Sequence[Span]) -> bool:
    return all(span.start < span.end for span in spans) and all(a.end <= b.start for a, b in pairwise(spans))
