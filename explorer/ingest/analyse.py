"""One parsed document in, all of its evidence out."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import PurePosixPath

from explorer.index_settings import IndexSettings
from explorer.ingest.card.reading import Card, read_card
from explorer.ingest.card.terms import without_boilerplate
from explorer.ingest.card.ties import card_findings, party_forms, with_standing
from explorer.ingest.checklist import read_checklist
from explorer.ingest.checklist.references import with_references, without_labels
from explorer.ingest.chunk import chunk
from explorer.ingest.code import code_evidence
from explorer.ingest.extract import extract
from explorer.ingest.extract.merger import MENTION_STRENGTH
from explorer.ingest.structure import Outline, outline
from explorer.ingest.threads import thread_findings
from explorer.lang.sentences import sentence_around
from explorer.model.diagnosis import PYTHON_ENDINGS
from explorer.model.evidence import Document, DocumentEvidence, Findings, Mention, Passage, document_form
from explorer.model.facts import Statement
from explorer.model.packed import packed
from explorer.model.parsed import Parsed
from explorer.profile import Levels
from explorer.text import fold, stable_id, words


def analyse(parsed: Parsed, path: str, stamp: str, settings: IndexSettings, container: str = "") -> DocumentEvidence:
    profile = settings.profile_of(path)
    if profile.reads_code and parsed.blocks and path.lower().endswith(PYTHON_ENDINGS):
        code = code_evidence(parsed, path, stamp, container, settings.chunk_size)
        return replace(code, findings=placed(code.findings, code.text, code.passages))
    if profile.reads_code:
        profile = profile.model_copy(update={"levels": Levels()})
    checklist = read_checklist(parsed, path, settings.test_columns.get(path, {}), expects_tests=profile.reads_tests)
    if profile.reads_tests:
        profile = with_references(profile, checklist.cases.values())
    parsed, structure = checklist.parsed, outline(checklist, path, profile, container)
    card = read_card(parsed, path, is_checklist=profile.reads_tests)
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
        tables=checklist.tables,
    )
    document = _with_card(document, card)
    if not parsed.blocks:
        return DocumentEvidence(document)
    entities = extract(parsed, path, profile, thorough=settings.thorough, card=card)
    entities = without_labels(entities, profile) if profile.reads_tests else entities
    parties = party_forms(card, entities)
    entities = with_standing(without_boilerplate(entities, card, parties, path), parties, card)
    ties, thread = card_findings(card, parties, path), thread_findings(parsed, document_form(path))
    titled = (
        name._replace(name=document.label, spellings=(document.title, name.name))
        if name.form == document_form(path) and name.name != document.label
        else name
        for name in structure.findings.names
    )
    mentioned = _mention_statements(parsed, structure, entities.mentions)
    statements = structure.findings.statements, entities.statements, mentioned, ties.statements, thread.statements
    findings = Findings(
        packed(chain(titled, entities.names, ties.names, thread.names)),
        packed(chain(structure.findings.mentions, entities.mentions)),
        packed(chain(*statements)),
    )
    passages = tuple(chunk(parsed, path, structure, settings.chunk_size, settings.chunk_overlap))
    return DocumentEvidence(
        document,
        parsed.text,
        parsed.page_starts,
        passages,
        placed(findings, parsed.text, passages),
        _spans(parsed, "strong"),
        _spans(parsed, "code"),
        tuple((block.start, block.end) for block in parsed.blocks if block.kind in ("paragraph", "item")),
        tuple((form, side.roles) for form, party in parties.items() for side in card.sides if side.name == party.name),
    )


def _with_card(document: Document, card: Card) -> Document:
    """The outline's title stays if it holds the card's, which may have been cut short."""
    is_titled = fold(card["title"]) in fold(document.title) and document.title != PurePosixPath(document.path).stem
    values = tuple(value for value in card.values if value.field != "title" or not is_titled)
    title = document.title if is_titled else card["title"] or document.title
    kind, date, number = card["kind"] or None, card["date"] or None, card["number"] or None
    return replace(document, title=title, kind=kind, date=date, number=number, card=values)


def _spans(parsed: Parsed, kind: str) -> tuple[tuple[int, int], ...]:
    inline = [(mark.start, mark.end) for mark in parsed.marks if mark.kind == kind]
    return tuple(sorted(inline + [(block.start, block.end) for block in parsed.blocks if block.kind == kind]))


def placed(findings: Findings, text: str, passages: Sequence[Passage]) -> Findings:
    """The findings with their passages and fingerprints filled in. A heading belongs to the passage after it."""
    ends = [passage.end for passage in passages[:-1]]
    ids = [passage.id for passage in passages] or [""]

    @lru_cache(maxsize=10_000)
    def fingerprint(start: int, end: int) -> str:
        return stable_id(" ".join(words(text[start:end])), length=12)

    mentions = sorted({(start, end, form) for form, start, end, _ in findings.mentions})
    return Findings(
        findings.names,
        packed(Mention(form, start, end, ids[bisect_right(ends, start)]) for start, end, form in mentions),
        packed(
            s._replace(
                passage=ids[bisect_right(ends, s.start)], fingerprint=s.fingerprint or fingerprint(s.start, s.end)
            )
            for s in findings.statements
        ),
    )


def _mention_statements(parsed: Parsed, structure: Outline, mentions: Iterable[Mention]) -> Iterator[Statement]:
    """Tie each part of the outline to the entities in it, quoting the first sentence that names them."""
    starts = [block.start for block in parsed.blocks]
    tied: set[tuple[str, str]] = set()
    quote = (0, 0)
    for mention in sorted(mentions, key=lambda mention: mention.start):
        index = max(0, bisect_right(starts, mention.start) - 1)
        block, owner = parsed.blocks[index], structure.owners[index].form
        if (owner, mention.form) not in tied:
            tied.add((owner, mention.form))
            if mention.end > quote[1]:
                quote = sentence_around(parsed.text, mention.start, mention.end, block.start, block.end)
            yield Statement(owner, "mentions", mention.form, *quote, strength=MENTION_STRENGTH, origin="structure")
