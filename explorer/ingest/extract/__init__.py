"""Entities and relations of one document. The result depends on that document alone."""

from explorer.ingest.extract.assembly import assemble
from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.extract.forms import Forms
from explorer.ingest.extract.merger import gathered
from explorer.ingest.extract.protocol import Extractor
from explorer.ingest.extract.rules import Rules
from explorer.model.evidence import Findings
from explorer.model.parsed import Parsed
from explorer.profile import Profile

__all__ = ["extract"]


def extract(parsed: Parsed, path: str, profile: Profile, *, thorough: bool = False) -> Findings:
    """Names, their mentions and the statements about them, with offsets into `parsed.text`."""
    cleaned = Cleaned(parsed)
    sentences = cleaned.sentences()
    extractors: list[Extractor] = [Rules(sentences, profile, thorough), Forms(cleaned.blocks, cleaned.text)]
    return assemble(gathered(extractors), cleaned, sentences, path, parsed.title, profile.relation_types)
