"""Whose number, address or year of birth it is. A wrong holder would merge strangers, so doubt gives none."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from explorer.ingest.extract.requisites import LABEL, Requisite
from explorer.lang import ANY
from explorer.lang.firms import firm_of
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Fact, Span, overlapping
from explorer.lang.sentences import sentence_around
from explorer.lang.spelling import sound
from explorer.model.identifiers import REGISTRATIONS, Identifier, Trait
from explorer.model.parsed import Block
from explorer.text import HAN, words

REACH = 700
ROWS_ABOVE = 30
_STRAY_WORDS_IN_A_LINE = 3

_BRACKETS = re.compile(r"[(（][^()（）]*[)）]")
_FIELD_LABEL = re.compile(r"^[^\n:：]{1,40}[:：]", re.MULTILINE)
_REQUISITE_WORD = re.compile(rf"(?<![^\W{HAN}]){ANY.identity.requisites}(?![^\W{HAN}])", re.IGNORECASE)
_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\W\d_{HAN}]{{2,}}")
_POINTS_BACK = re.compile(rf"(?:[.。;]\s*)({ANY.identity.points_back})(?![^\W{HAN}])[^.。]*$", re.IGNORECASE)
_NOT_THE_HOLDER = re.compile(f"{ANY.identity.not_the_holder}$", re.IGNORECASE)
_ADJOINS = re.compile(r"[\s»”\",:<（(\[—–-]*")
_ONLY_ONE = REGISTRATIONS | {"born"}
_PERSONAL_LENGTH = {"inn": 12, "ogrn": 15}


def held_by_span(
    requisites: Sequence[Requisite], text: str, blocks: Sequence[Block], spans: Sequence[Span], facts: Sequence[Fact]
) -> dict[int, list[Identifier | Trait]]:
    """By the start of the holder's span. `spans` are in order and do not overlap."""
    if not requisites:
        return {}
    page = _Page(text, blocks, spans, requisites)
    claims: dict[tuple[Span, str], list[Requisite]] = defaultdict(list)
    for requisite in requisites:
        if holder := page.holder(requisite):
            is_contact = requisite.kind in ("phone", "email") and holder.type == ORGANIZATION
            claims[_employee(holder, requisite, facts) if is_contact else holder, requisite.kind].append(requisite)
    held = defaultdict(list)
    for (holder, kind), own in claims.items():
        if kind in _ONLY_ONE and len({requisite.value for requisite in own}) > 1:
            for span, requisite in page.shared_out(holder, own):
                held[span.start].append(requisite.value)
        else:
            held[holder.start] += [requisite.value for requisite in own]
    return held


def _employee(firm: Span, contact: Requisite, facts: Sequence[Fact]) -> Span:
    """In "Ida Berg, CFO of Acme Ltd, tel. …" the phone is hers."""
    posts = (f for f in facts if f.object == firm and f.subject.type == PERSON and f.type in ("works_at", "leads"))
    return next((f.subject for f in posts if f.start <= f.subject.start < firm.start and contact.start < f.end), firm)


def _holder_types(requisite: Requisite) -> tuple[str, ...]:
    kind, value = requisite.value
    if kind == "born" or _PERSONAL_LENGTH.get(kind) == len(value):
        return (PERSON,)
    return (PERSON, ORGANIZATION) if kind in ("phone", "email", "address", "iban") else (ORGANIZATION,)


class _Page:
    def __init__(self, text: str, blocks: Sequence[Block], spans: Sequence[Span], all: Sequence[Requisite]) -> None:
        self._text, self._blocks, self._spans, self._requisites = text, blocks, spans, all
        self._block_starts = [block.start for block in blocks]
        self._by_address = {"".join(words(span.name)): span for span in spans if span.type == PERSON}

    def holder(self, requisite: Requisite) -> Span | None:
        types = _holder_types(requisite)
        if requisite.kind == "email":
            itself = overlapping(self._spans, Span(requisite.start, requisite.end, "", ""))
            local_part = words(requisite.value.value.partition("@")[0])
            if named := itself or (len(local_part) > 1 and self._by_address.get("".join(local_part))):
                return named
            return holder if (holder := self._nearest(requisite, types)) and self._may_own(holder, requisite) else None
        return self._nearest(requisite, types)

    def _may_own(self, holder: Span, address: Requisite) -> bool:
        """A list's footer or a colleague's address may stand below anybody's name."""
        between = self._text[holder.end : address.start]
        if holder.type != PERSON or "\n" not in between:
            return True
        local_part, _, domain = address.value.value.partition("@")
        own = [sound(word) for word in words(holder.name)]
        is_alike = any(word[:4] in sound(local_part + domain) for word in own if len(word) > 2)
        return is_alike or "".join(word[:1] for word in own) == local_part or between.rstrip().endswith(":")

    def _nearest(self, requisite: Requisite, types: Sequence[str]) -> Span | None:
        index = max(0, bisect_right(self._block_starts, requisite.start) - 1)
        block = self._blocks[index]
        for column, (start, end) in enumerate(block.cells):
            if start <= requisite.start < end:
                return self._before(requisite, types, start) or self._in_table(index, column, types)
        following = self._after(requisite, types, block)
        if requisite.kind == "born" and following and self._text[requisite.start].isupper():
            return following
        is_first = not self._names(block.start, requisite.start, types)
        return self._before(requisite, types, requisite.start - REACH) or (following if is_first else None)

    def shared_out(self, holder: Span, requisites: Sequence[Requisite]) -> Iterator[tuple[Span, Requisite]]:
        """Two numbers after one name: firms printed side by side, or a second firm that was not recognised."""
        line_start = self._text.rfind("\n", 0, holder.start) + 1
        side_by_side = self._names(line_start, holder.end, (holder.type,))
        first = requisites[0]
        if "\n" not in self._text[holder.end : requisites[1].start]:
            yield from [(holder, first)] if len(side_by_side) == 1 else []
        elif "\n" in self._text[first.end : requisites[-1].start] and len(side_by_side) == 1:
            yield holder, first
        elif len(side_by_side) == len(requisites):
            yield from zip(side_by_side, requisites, strict=True)

    def _names(self, start: int, end: int, types: Sequence[str]) -> list[Span]:
        inside = self._spans[bisect_left(self._spans, (start,)) : bisect_left(self._spans, (end,))]
        return [span for span in inside if span.type in types and span.end <= end]

    def _before(self, requisite: Requisite, types: Sequence[str], floor: int) -> Span | None:
        text = self._text
        for span in reversed(self._spans[bisect_left(self._spans, (floor,)) : bisect_left(self._spans, requisite[:1])]):
            between = text[span.end : requisite.start]
            adjoins = bool(_ADJOINS.fullmatch(LABEL.sub("", between)))
            unclosed = _BRACKETS.sub("", between)
            if ")" in unclosed or "）" in unclosed or span.end > requisite.start:
                continue
            if span.type not in types:
                # The rules cannot tell the type of every name, but a registration number right after it does.
                is_unknown = span.type not in (PERSON, LOCATION) and not span.tentative and not span.name.islower()
                if adjoins and is_unknown and requisite.kind in REGISTRATIONS and "\n" not in between:
                    return span
                continue
            if _NOT_THE_HOLDER.search(text, max(0, span.start - 30), span.start) and not between.startswith(" ("):
                continue
            if pronoun := _POINTS_BACK.search(between):
                return self._antecedent(span, requisite, span.end + pronoun.end(1), types)
            return span if adjoins or self._only_requisites(span.end, requisite.start) else None
        return None

    def _antecedent(self, last: Span, requisite: Requisite, pronoun_end: int, types: Sequence[str]) -> Span | None:
        block = self._blocks[max(0, bisect_right(self._block_starts, requisite.start) - 1)]
        start, _ = sentence_around(self._text, last.start, last.end, min(block.start, last.start))
        named = {span.name for span in self._names(max(start, block.start), requisite.start, types)}
        return last if named == {last.name} and self._only_requisites(pronoun_end, requisite.start) else None

    def _after(self, requisite: Requisite, types: Sequence[str], block: Block) -> Span | None:
        """As in "Born in 1950, Ida Berg…", or a line that opens with the number."""
        following = self._names(requisite.end, block.end, types)[:1]
        opens = requisite.kind == "born" or not _WORD.search(LABEL.sub("", self._text[block.start : requisite.start]))
        is_near = following and _ADJOINS.fullmatch(self._text, requisite.end, following[0].start)
        return following[0] if opens and is_near else None

    def _in_table(self, index: int, column: int, types: Sequence[str]) -> Span | None:
        """The row's own name, or else the name above it in a table of labels and values."""
        row = self._blocks[index]
        left = self._names(row.start, row.cells[column][0], types)
        if beside := left[-1:] or self._names(row.cells[column][1], row.end, types)[:1]:
            return beside[0]
        if not LABEL.search(self._text, row.start, row.end):
            return None
        for above in reversed(self._blocks[max(0, index - ROWS_ABOVE) : index]):
            if len(above.cells) <= column:
                return None
            named = self._names(*above.cells[column], types)
            if not named or _NOT_THE_HOLDER.search(self._text, above.start, named[0].start):
                continue
            # A firm's own rows may name its registrar, so only a name with a legal form will do.
            if named[0].type == PERSON or firm_of(named[0].name).legal_form or above.kind == "header":
                return named[0]
        return None

    def _only_requisites(self, start: int, end: int) -> bool:
        """Whether nothing but names, numbers, addresses and their labels stands here."""
        kept = list(self._text[start:end])
        inside = self._requisites[bisect_left(self._requisites, (start,)) : bisect_left(self._requisites, (end,))]
        names = self._names(start, end, (PERSON, ORGANIZATION, LOCATION))
        for first, last in [other[:2] for other in inside] + [name[:2] for name in names]:
            kept[first - start : last - start] = " " * (min(last, end) - first)
        opening, newline, rest = _BRACKETS.sub("", "".join(kept)).partition("\n")
        lines = _REQUISITE_WORD.sub(" ", LABEL.sub(" ", opening + newline + _FIELD_LABEL.sub("", rest))).split("\n")
        if any(firm_of(line.strip()).legal_form for line in lines):
            return False
        stray = [sum(not word[0].isupper() for word in _WORD.findall(line)) for line in lines]
        return not stray[0] and not stray[-1] and max(stray) <= _STRAY_WORDS_IN_A_LINE
