"""Entities and relations of one document. The result depends on that document alone."""

from explorer.ingest.card.occurrences import with_parties
from explorer.ingest.card.reading import Card
from explorer.ingest.extract.assembly import assemble
from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.extract.forms import Forms
from explorer.ingest.extract.mail import Mail
from explorer.ingest.extract.merger import gathered
from explorer.ingest.extract.protocol import Extractor
from explorer.ingest.extract.rules import Rules
from explorer.ingest.extract.salience import Prominence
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
    mail = Mail(cleaned, parsed)
    prose = mail.outside_heads(cleaned.sentences(with_numbers=bool(profile.entities)))
    sentences = with_parties(prose, sides, cleaned.text)
    first = {span.name: span for sentence in reversed(sentences) for span in reversed(sentence.known)}
    parties = [(side.role, first[side.name]) for side in sides if side.name in first]
    issuer = next((span for role, span in parties if role == ISSUER), None)
    forms = Forms(mail.outside_heads(cleaned.blocks), cleaned.text, [span for _, span in parties], issuer)
    extractors: list[Extractor] = [Rules(sentences, profile, thorough), forms, mail]
    prominence = Prominence(cleaned, sentences, parsed.title, mail.repeated)
    return assemble(gathered(extractors), cleaned, sentences, path, prominence, profile.relation_types)
