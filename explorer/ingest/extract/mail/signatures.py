"""A signature's post and employer."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile

from explorer.ingest.extract.forms.cells import relation_of_post
from explorer.ingest.extract.mail.correspondents import POST
from explorer.ingest.extract.mail.layout import Head, Stretch
from explorer.ingest.extract.requisites import EMAIL
from explorer.lang import ANY
from explorer.lang.firms import firm_of
from explorer.lang.found import ORGANIZATION, PERSON, Fact, Found, Span
from explorer.lang.spelling import name_words, sound
from explorer.model.facts import Qualifiers
from explorer.text import trimmed, words

_VALEDICTION = re.compile(rf"(?:{ANY.mail.valediction}(?:[,.!，！]+\s*|$)|--$)", re.IGNORECASE)
_PIECE = re.compile(r"(?:(?!\s[-–—/]\s)[^|•·*,;，、]|, ?(?=(?i:inc|ltd|llc|llp|plc)\b))+")
_CONTACT = re.compile(rf"\b{ANY.identity.labels['phone']}\W*[+(\d]|\+\d|{EMAIL}", re.IGNORECASE)
_UNIT = re.compile(ANY.mail.unit, re.IGNORECASE)
_AT_EMPLOYER = re.compile(rf"\s(?:{ANY.mail.at_employer}|@)(?: the)?\s*$")
_MOST_LINES, _LONGEST_LINE, _LONGEST_POST = 8, 110, 8


def signature(text: str, head: Head, lines: Sequence[Stretch], names: Sequence[Span]) -> Found:
    """It opens with a valediction or with the author's name. `names` are in order."""
    author = next((span for span in head.authors if span.type == PERSON), None)
    for index, (start, end) in enumerate(lines):
        valediction = _VALEDICTION.match(text, start, end)
        if end - start > _LONGEST_LINE or not (valediction or _signer(text, _pieces(text, start, end)[:1], author)):
            continue
        own = [(valediction.end() if valediction else start, end), *lines[index + 1 : index + _MOST_LINES]]
        own = list(takewhile(lambda line: _is_no_prose(text[line[0] : line[1]]), own))
        if own and (found := _read(text, own, head, author, names)).facts:
            return found
    return Found()


def _is_no_prose(line: str) -> bool:
    is_sentence = line.endswith((".", "?", "!", "。")) and sum(word.islower() for word in line.split()) > 2
    return len(line) <= _LONGEST_LINE and not is_sentence


def _pieces(text: str, start: int, end: int) -> list[Stretch]:
    """The parts of a line, up to its phone or its address."""
    end = contact.start() if (contact := _CONTACT.search(text, start, end)) else end
    return [trimmed(text, *piece.span()) for piece in _PIECE.finditer(text, start, end) if piece[0].strip()]


def _read(text: str, lines: Sequence[Stretch], head: Head, author: Span | None, names: Sequence[Span]) -> Found:
    pieces = [piece for line in lines for piece in _pieces(text, *line)]
    inside = names[bisect_left(names, lines[0][:1]) : bisect_left(names, lines[-1][1:])]
    named = [span for span in inside if span.type == PERSON and span[:2] in pieces and " " in span.name]
    signer = _signer(text, pieces[:4], author) or next((span for span in named if span[:2] in pieces[:3]), None)
    if not signer:
        return Found()
    # In a long quotation one signature may run into another.
    stop = next(
        (span.start for span in named if span.start > signer.start and not _signer(text, [span[:2]], signer)), None
    )
    lines = [line for line in lines if stop is None or line[0] < stop]
    pieces = [piece for piece in pieces if stop is None or piece[0] < stop]
    pieces = [piece for piece in pieces if not piece[0] <= signer.start < piece[1]]
    domains = re.findall(r"(?<=[@.])[\w-]+(?=\.\w)", " ".join(re.findall(EMAIL, _own_addresses(text, head, lines))))
    employers = list(_employers(text, pieces, inside, {"".join(words(domain)) for domain in domains}))
    if not employers:
        return Found()
    employer = max(employers, key=lambda pair: pair[0])[1]
    title = next(_posts(text, pieces, employer), None)
    # A "Director" under a letter is a manager, and seldom on the board.
    relation = "leads" if relation_of_post(title or "") == "leads" else "works_at"
    quote = min(signer.start, pieces[0][0]), lines[-1][1]
    return Found(sorted([signer, employer]), [Fact(signer, relation, employer, *quote, False, Qualifiers(title=title))])


def _own_addresses(text: str, head: Head, lines: Sequence[Stretch]) -> str:
    sender = text[head.authors[0].start : head.end].partition("\n")[0] if head.authors else ""
    return f"{sender} {text[lines[0][0] : lines[-1][1]]}"


def _signer(text: str, pieces: Sequence[Stretch], author: Span | None) -> Span | None:
    """The piece that is the author's name: a whole one if there is one, in any script or order."""
    if not author:
        return None
    own = set(map(sound, name_words(author.name, PERSON)))
    fitting = []
    for start, end in pieces:
        written = [sound(word) for word in name_words(text[start:end], PERSON) if len(word) > 1]
        if written and (own.issuperset(written) or (len(written) == 3 and len(own.intersection(written)) == 2)):
            fitting.append((len(written), Span(start, end, PERSON, author.name)))
    return max(fitting, key=lambda pair: pair[0])[1] if fitting else None


def _employers(
    text: str, pieces: Sequence[Stretch], names: Sequence[Span], domains: set[str]
) -> Iterator[tuple[tuple[bool, bool, int], Span]]:
    """With the merit of each. Of a department and its university, the wider one comes last."""
    for start, end in pieces:
        inside = [span for span in names if start <= span.start and end - 2 <= span.end <= end and not span.tentative]
        has_post = POST.search(text, start, inside[0].start if inside else end)
        if inside and (has_post or inside[0].start <= start + len("The ")):
            span = inside[0]
        elif not has_post and not text[start].islower() and not re.search(r"[\d@:/]", text[start:end]):
            span = Span(start, end, "", text[start:end])
        else:
            continue
        own = name_words(span.name, ORGANIZATION)
        is_firm = bool(firm_of(span.name).legal_form)
        is_in_domain = bool(own) and not domains.isdisjoint((own[0], "".join(own)))
        if is_firm or is_in_domain or (span.type == ORGANIZATION and not _UNIT.search(span.name)):
            yield (is_firm, is_in_domain, start), Span(span.start, span.end, ORGANIZATION, span.name)


def _posts(text: str, pieces: Sequence[Stretch], employer: Span) -> Iterator[str]:
    for start, end in pieces:
        title = _AT_EMPLOYER.sub("", text[start : employer.start if start <= employer.start < end else end]).strip()
        if POST.search(title) and len(title.split()) <= _LONGEST_POST and not re.search(r"[\d@:]", title):
            yield title
