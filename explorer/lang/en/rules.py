"""Names, terms and facts in English text, by rules and word lists."""

from collections import Counter
from collections.abc import Sequence

from explorer.lang.en.facts import facts_in
from explorer.lang.en.phrases import Stream
from explorer.lang.en.referents import Referents
from explorer.lang.en.spans import named_in
from explorer.lang.en.terms import terms_in
from explorer.lang.en.tokens import Line
from explorer.lang.ends import typed_by_facts
from explorer.lang.found import Found, Sentence, Span


def find(sentences: Sequence[Sentence], tagged: Sequence[Span] = ()) -> Found:
    """`tagged` holds a model's names for the same sentences, which add to the rules' and vote on their types."""
    lines = [Line(sentence) for sentence in sentences]
    streams = [Stream(line, names) for line, names in zip(lines, named_in(lines, tagged), strict=True)]
    terms = [(stream, end, term) for stream in streams for _, end, term in terms_in(stream)]
    uses = Counter(term.name for _, _, term in terms)
    for stream, end, term in terms:
        stream.spans[end - 1] = term._replace(tentative=False) if term.tentative and uses[term.name] > 1 else term
    found = Found(sorted(span for stream in streams for span in stream.spans.values()))
    referents = Referents()
    for stream in streams:
        found.facts += facts_in(stream, referents)
    return typed_by_facts(found)
