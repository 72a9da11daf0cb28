"""Every match of a query, by reading the whole text of every document."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from explorer.batches import batches
from explorer.gate import Gate
from explorer.gate.cuts import cleared_sentence
from explorer.gate.redaction import BLOT, Span
from explorer.messages import Message
from explorer.model.evidence import Document
from explorer.model.graph import Quote
from explorer.model.matches import FileMatches, FindResult, Match
from explorer.model.parsed import page_at
from explorer.progress import Progress, Report, silent
from explorer.query.find.matching import Matcher
from explorer.query.find.syntax import parse
from explorer.store.index_entries import text_digest
from explorer.store.protocol import DocumentText, PassageSpan
from explorer.text import well_formed

__all__ = ["find"]

_TEXTS_AT_ONCE = 50


def find(
    gate: Gate, query: str, each: int | None, *, ledger: Mapping[str, Document] | None = None, report: Report = silent
) -> FindResult:
    """It reads what the gate lets through, so not even a count tells of anything else.

    A file gives its first `each` matches, or with None all. With the `ledger`, the result is for the user's own eyes:
    it has whole cards, and the unread files of which a filter cannot tell whether they belong.
    """
    parsed, warnings = parse(well_formed(query))
    matcher, paths = Matcher(parsed), gate.chosen()
    files: list[tuple[FileMatches, str]] = []
    same: dict[str, list[str]] = defaultdict(list)
    forms, searched = Counter[str](), 0
    for own in _texts(gate, paths, report):
        searched += 1
        if (places := matcher.places(own.text)) is not None:
            files.append((_file(own, places, each), digest := text_digest(own.text)))
            same[digest].append(own.path)
            forms.update(form for start, end in places for form in matcher.forms(own.text[start:end]))
    unread, unjudged = gate.unread()
    if ledger is not None:
        unread = sorted([*unread, *unjudged])
    elif unjudged:
        warnings.append(
            Message("Files that could not be read, so the filter cannot judge them: {count:,}.", count=len(unjudged))
        )
    cards = gate.with_parties({*unread, *(file.path for file, _ in files)}) if ledger is None else ledger
    is_dated = bool(gate.clearance.within and gate.clearance.within.is_dated and gate.clearance.within.undated)
    if left_out := gate.undated_left_out:
        warnings.append(Message("Files with no date were left out: {count:,}.", count=left_out))
    listed = [_described(file, cards[file.path], same[digest], is_dated=is_dated) for file, digest in files]
    return FindResult(
        query,
        tuple(sorted(listed, key=lambda file: (file.undated, -file.count, file.path))),
        searched,
        dict(sorted(forms.items(), key=lambda item: (-item[1], item[0]))),
        tuple(cards[path] for path in unread),
        tuple(dict.fromkeys(warnings)),
    )


def _texts(gate: Gate, paths: Sequence[str], report: Report) -> Iterator[DocumentText]:
    for done, own in enumerate(own for batch in batches(paths, _TEXTS_AT_ONCE) for own in gate.texts(batch)):
        report(Progress("find", done, len(paths)))
        if own.text.strip(BLOT + " \n"):
            yield own


def _file(own: DocumentText, places: list[Span], each: int | None) -> FileMatches:
    ends = [passage.end for passage in own.passages[:-1]]
    passages = own.passages or (PassageSpan(0, 0, "", ()),)
    # A heading belongs to the passage after it.
    holders = [passages[bisect_right(ends, start)] for start, _ in places]
    matches = (Match(*at, _sentence(own, *at, holder.id)) for at, holder in zip(places[:each], holders, strict=False))
    tags = sorted({tag for passage in holders or passages for tag in passage.tags})
    return FileMatches(Document(own.path, "", "indexed"), len(places), tuple(matches), tuple(tags))


def _described(file: FileMatches, document: Document, same: Sequence[str], *, is_dated: bool) -> FileMatches:
    return replace(
        file,
        document=document,
        matches=tuple(match._replace(hidden=document.hides(match.start, match.end)) for match in file.matches),
        copies=tuple(path for path in same if path != file.path),
        undated=is_dated and not document.date,
    )


def _sentence(own: DocumentText, start: int, end: int, passage: str) -> Quote:
    first, last = cleared_sentence(own.text, start, end)
    return Quote(own.path, page_at(own.page_starts, start), first, last, own.text[first:last], passage)
