"""Runs one language's rules on a text, and gives their results in short form."""

from explorer.lang.found import Sentence
from explorer.lang.sentences import sentences


def split(text, start=0):
    return [Sentence(text[a:b], start + a) for a, b in sentences(text)]


def names(language, text):
    return {text[s.start : s.end]: s.type for s in language.find(split(text)).spans if not s.tentative}


def facts(language, text):
    found = language.find(split(text)).facts
    return {f"{f.subject.name} {'not ' * f.negated}{f.type} {f.object.name}" for f in found}


def assert_well_formed(found, text):
    assert all(0 <= span.start < span.end <= len(text) and span.name for span in found.spans)
    assert all(a.end <= b.start for a, b in zip(found.spans, found.spans[1:], strict=False))
    assert {span for fact in found.facts for span in (fact.subject, fact.object)} <= set(found.spans)
