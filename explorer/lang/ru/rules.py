"""Names, terms and facts in Russian text."""

from collections.abc import Sequence

from explorer.lang.found import Found, Sentence
from explorer.lang.ru.facts import find_facts
from explorer.lang.ru.glosses import find_glosses, standard_abbreviations
from explorer.lang.ru.names import find_names
from explorer.lang.ru.terms import find_terms
from explorer.lang.ru.tokens import tagged_lines


def find(sentences: Sequence[Sentence]) -> Found:
    lines = tagged_lines(sentences)
    find_names(lines)
    for line in lines:
        line.add_known()
    find_terms(lines)
    found = Found(facts=list(find_facts(lines)))
    for line in lines:
        found.spans += map(line.span, line.entities)
        found.nested += [line.span(inner) for entity in line.entities for inner in entity.with_inner()[1:]]
        found.synonyms += [(line.span(short), line.span(long)) for short, long in find_glosses(line)]
    found.synonyms += standard_abbreviations(found.spans)
    return found
