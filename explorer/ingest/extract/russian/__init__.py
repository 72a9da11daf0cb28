"""Names, terms and facts in Russian text."""

from collections.abc import Sequence

from explorer.ingest.extract.found import Found, Sentence
from explorer.ingest.extract.russian.facts import find_facts
from explorer.ingest.extract.russian.glosses import find_glosses, standard_abbreviations
from explorer.ingest.extract.russian.names import find_names
from explorer.ingest.extract.russian.terms import find_terms
from explorer.ingest.extract.russian.tokens import tagged_lines


def find(sentences: Sequence[Sentence]) -> Found:
    lines = tagged_lines(sentences)
    find_names(lines)
    find_terms(lines)
    found = Found(facts=list(find_facts(lines)))
    for line in lines:
        found.spans += map(line.span, line.entities)
        found.nested += [line.span(inner) for entity in line.entities for inner in entity.with_inner()[1:]]
        found.synonyms += [(line.span(short), line.span(long)) for short, long in find_glosses(line)]
    found.synonyms += standard_abbreviations(found.spans)
    return found
