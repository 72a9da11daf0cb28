"""Runs one language's rules on a text, and gives their results in short form."""

from explorer.ingest.extract import extract
from explorer.lang.found import Sentence
from explorer.lang.sentences import sentences
from explorer.profile import Profile
from tests.extract.small_graph import parsed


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


def stated(text):
    """Each fact as "Ida Berg leads Acme [since=2019, title=head]", through all that a document goes through."""
    findings = extract(parsed(text), "a.md", Profile())
    name = {own.form: own.name for own in findings.names}
    return {
        f"{name[s.subject]} {'not ' * s.negated}{s.type} {name[s.object]}{_shown(s.qualifiers)}"
        for s in findings.statements
        if s.type != "related"
    }


def _shown(qualifiers):
    values = [key if value is True else f"{key}={value}" for key, value in qualifiers._asdict().items() if value]
    return f" [{', '.join(values)}]" if values else ""
