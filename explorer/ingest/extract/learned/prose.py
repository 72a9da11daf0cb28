"""A stored document's sentences, with the names that the rules found in them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from explorer.ingest.card.occurrences import with_parties
from explorer.ingest.extract.cleaning import Cleaned
from explorer.lang.card_rules import Side
from explorer.lang.detection import by_language
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Sentence, Span, apart
from explorer.lang.protocol import Language
from explorer.model.evidence import DocumentEvidence
from explorer.model.parsed import Block, Parsed


def is_name(span: Span) -> bool:
    """A term with a capital may be a company that the rules could not type."""
    return span.type in (PERSON, ORGANIZATION, LOCATION) or span.name != span.name.lower()


class Prose:
    """Offsets count in `cleaned.text`, as the rules' do."""

    def __init__(self, evidence: DocumentEvidence) -> None:
        self._evidence = evidence
        blocks = tuple(Block("paragraph", *span) for span in evidence.prose or [(0, 0)])
        self.cleaned = Cleaned(Parsed(evidence.text, blocks, page_starts=evidence.page_starts))

    def sentences(self, spans: Sequence[Span]) -> Iterator[tuple[Language, Sentence]]:
        """Each has as its `known` names those of `spans` that are in it, and the parties' roles."""
        evidence, cleaned = self._evidence, self.cleaned
        moved = (span._replace(start=cleaned.offset(span.start), end=cleaned.offset(span.end)) for span in spans)
        names = apart(sorted(filter(is_name, moved), key=lambda span: (span.start, -span.end)))
        parties = {name.form: name for name in evidence.findings.names if name.standing == "party"}
        sides = [
            Side(0, 0, parties[form].type, parties[form].name, roles=roles)
            for form, roles in evidence.roles
            if form in parties
        ]
        starts, ends = [name.start for name in names], [name.end for name in names]
        for language, own in by_language(with_parties(cleaned.sentences(), sides, cleaned.text)):
            for sentence in own:
                inside = names[bisect_left(starts, sentence.start) : bisect_right(ends, sentence.end)]
                yield language, sentence._replace(known=tuple(apart([*inside, *sentence.known])))


def names_in(evidence: DocumentEvidence) -> list[Span]:
    names = {name.form: name for name in evidence.findings.names if name.role == "entity"}
    mentions = (mention for mention in evidence.findings.mentions if mention.form in names)
    return [Span(start, end, names[form].type, names[form].name) for form, start, end, _ in mentions]
