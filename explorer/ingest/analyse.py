"""One parsed document in, all of its evidence out."""

from bisect import bisect_right
from collections.abc import Sequence

from explorer.index_settings import IndexSettings
from explorer.ingest.chunk import chunk
from explorer.ingest.extract import extract
from explorer.ingest.structure import Outline, outline
from explorer.lang.sentences import sentence_around
from explorer.model.evidence import Document, DocumentEvidence, Findings, Mention, Passage
from explorer.model.facts import Statement
from explorer.model.parsed import Parsed
from explorer.text import stable_id, words

_MENTION_STRENGTH = 0.25


def analyse(parsed: Parsed, path: str, stamp: str, settings: IndexSettings, container: str = "") -> DocumentEvidence:
    structure = outline(parsed, path, settings.profile.levels, container)
    document = Document(
        path,
        structure.title,
        parsed.state,
        parsed.reason,
        parsed.encoding,
        parsed.date,
        stamp,
        container,
        parsed.hidden,
    )
    if not parsed.blocks:
        return DocumentEvidence(document)
    passages = tuple(chunk(parsed, path, structure, settings.chunk_size, settings.chunk_overlap))
    entities = extract(parsed, path, settings.profile, thorough=settings.thorough)
    findings = Findings(
        structure.findings.names + entities.names,
        structure.findings.mentions + entities.mentions,
        structure.findings.statements + entities.statements + _mention_statements(parsed, structure, entities.mentions),
    )
    return DocumentEvidence(
        document, parsed.text, parsed.page_starts, passages, placed(findings, parsed.text, passages)
    )


def placed(findings: Findings, text: str, passages: Sequence[Passage]) -> Findings:
    """The findings with their passages and fingerprints filled in. A heading belongs to the passage after it."""
    ends = [passage.end for passage in passages[:-1]]
    ids = [passage.id for passage in passages] or [""]

    fingerprints = {
        (start, end): stable_id(" ".join(words(text[start:end])), length=12)
        for start, end in {(statement.start, statement.end) for statement in findings.statements}
    }
    mentions = sorted({(start, end, form) for form, start, end, _ in findings.mentions})
    return Findings(
        findings.names,
        tuple(Mention(form, start, end, ids[bisect_right(ends, start)]) for start, end, form in mentions),
        tuple(
            s._replace(passage=ids[bisect_right(ends, s.start)], fingerprint=fingerprints[s.start, s.end])
            for s in findings.statements
        ),
    )


def _mention_statements(parsed: Parsed, structure: Outline, mentions: Sequence[Mention]) -> tuple[Statement, ...]:
    """Tie each part of the outline to the entities in it, quoting the first sentence that names them."""
    starts = [block.start for block in parsed.blocks]
    statements: dict[tuple[str, str], Statement] = {}
    quote = (0, 0)
    for mention in sorted(mentions, key=lambda mention: mention.start):
        index = max(0, bisect_right(starts, mention.start) - 1)
        block, owner = parsed.blocks[index], structure.owners[index].form
        if (owner, mention.form) not in statements:
            if mention.end > quote[1]:
                quote = sentence_around(parsed.text, mention.start, mention.end, block.start, block.end)
            statements[owner, mention.form] = Statement(
                owner, "mentions", mention.form, *quote, strength=_MENTION_STRENGTH, origin="structure"
            )
    return tuple(statements.values())
