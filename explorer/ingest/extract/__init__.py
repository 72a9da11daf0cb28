"""Entities and relations of one document. The result depends on that document alone."""

from explorer.ingest.card.occurrences import with_parties
from explorer.ingest.card.reading import Card
from explorer.ingest.extract.assembly import assemble
from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.extract.forms import Forms
from explorer.ingest.extract.merger import gathered
from explorer.ingest.extract.protocol import Extractor
from explorer.ingest.extract.rules import Rules
from explorer.lang.card_rules import ISSUER
from explorer.model.evidence import Findings
from explorer.model.parsed import Parsed
from explorer.profile import Profile

__all__ = ["extract"]


def extract(
    parsed: Parsed, path: str, profile: Profile, *, thorough: bool = False, card: Card | None = None
) -> Findings:
    """Names, their mentions and the statements about them, with offsets into `parsed.text`."""
    cleaned = Cleaned(parsed)
    sides = card.sides if card else ()
    sentences = with_parties(cleaned.sentences(with_numbers=bool(profile.entities)), sides, cleaned.text)
    first = {span.name: span for sentence in reversed(sentences) for span in reversed(sentence.known)}
    parties = [(side.role, first[side.name]) for side in sides if side.name in first]
    issuer = next((span for role, span in parties if role == ISSUER), None)
    forms = Forms(cleaned.blocks, cleaned.text, [span for _, span in parties], issuer)
    extractors: list[Extractor] = [Rules(sentences, profile, thorough), forms]
    return assemble(gathered(extractors), cleaned, sentences, path, parsed.title, profile.relation_types)
