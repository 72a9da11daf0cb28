"""Which of a sentence's dates, sums and shares belong to which of its facts.

A fact's core runs from its cue to the names after it. From there its reach goes outwards until another verb or clause.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.lang.found import PERSON, Cue, Fact
from explorer.lang.quantities import Date, Share
from explorer.lang.wording import Parse, Place, Quantity

_MARKS = re.compile(r"[,，;；:：]|[(（][^()（）]*[)）]")
_LETTER = re.compile(r"[^\W\d_]")
_NAMES = re.compile(r"\s*§[\s§«»\"“”]*")


class _Stop(NamedTuple):
    start: int
    end: int
    kind: str


class Reach(NamedTuple):
    """`own` has the nearest first. Each of `further` is another value, as in "and 82% in 2021".

    `words` is the stretch in which "former" or "stake" speaks of this fact.
    """

    own: list[Quantity]
    further: list[list[Quantity]]
    words: Place


class Attachment:
    def __init__(self, parse: Parse) -> None:
        self._parse, self._text, self._quantities = parse, parse.text, parse.quantities
        wording, kinds = parse.wording, dict.fromkeys(",，", "comma") | dict.fromkeys("(（", "bracket")
        stops = [_Stop(*mark.span(), kinds.get(mark[0][0], "break")) for mark in _MARKS.finditer(self._text)]
        brackets = [(stop.start, stop.end) for stop in stops if stop.kind == "bracket"]
        stops += [_Stop(*place, "verb") for place in parse.verbs]
        stops += [_Stop(*word.span(), "break") for word in wording.breaks.finditer(self._text)]
        stops += [_Stop(*word.span(), "joiner") for word in wording.joiner.finditer(self._text)]
        self._brackets = brackets
        self._all_stops = sorted(
            stop
            for stop in stops
            if not any(q.start < stop.end and stop.start < q.end and stop.kind != "bracket" for q in self._quantities)
        )

    def reach(self, fact: Fact, cue: Cue, siblings: Sequence[Fact]) -> Reach:
        """`siblings` share its cue: the other members of a list."""
        parse, at = self._parse, self._parse.sentence.start
        start, cue_end = cue.start - at, cue.end - at
        self._enter(start)
        ends = [place for place in map(parse.place, (fact.subject, fact.object)) if place]
        right = max([cue_end, *(end for _, end in ends)])
        others = [place for other in siblings for place in map(parse.place, (other.subject, other.object)) if place]
        own = self._inside(start, cue_end, right, [place for place in others if place not in ends])
        further: list[list[Quantity]] = []
        own += (share for end in ends for share in self._shares_beside(end))
        last = max((fact.subject, fact.object), key=lambda span: span.start)
        if last.type != PERSON:
            own += (date for date in self._bracketed(right) if date.role in ("since", "until"))
        if cue.asserts or (last.type != PERSON and last.start > cue.start):
            after, further = self._after(right)
            own += after
        left = start
        if cue.asserts:
            before, left = self._before(start, min([start, *(first for first, _ in (*ends, *others))]), cue.is_main)
            own += before
        own += (q for q in self._between(0, start) if isinstance(q.value, Share) and self._is_share_of(q, start))
        return Reach([q for q in own if cue.asserts or q.role != "point"], further, (left, right))

    def _enter(self, cue: int) -> None:
        """A cue inside brackets sees only what is in them, and any other cue sees nothing that is."""
        self._low, self._high = next(((a + 1, b - 1) for a, b in self._brackets if a < cue < b), (0, len(self._text)))
        self._hidden = [(a, b) for a, b in self._brackets if not a < cue < b]
        self._stops = [stop for stop in self._all_stops if stop.kind != "bracket" and self._is_seen(stop.start)]

    def _is_seen(self, offset: int) -> bool:
        return self._low <= offset < self._high and not any(a < offset < b for a, b in self._hidden)

    def _between(self, start: int, end: int) -> list[Quantity]:
        return [q for q in self._quantities if start < q.end <= end and self._is_seen(q.value.start)]

    def _stops_in(self, start: int, end: int, *kinds: str) -> list[_Stop]:
        return [stop for stop in self._stops if start <= stop.start < end and (not kinds or stop.kind in kinds)]

    def _is_only_quantities(self, start: int, end: int) -> bool:
        letters = list(self._text[start:end])
        for quantity in self._between(start, end):
            first = max(0, quantity.start - start)
            letters[first : quantity.end - start] = " " * (quantity.end - start - first)
        rest = self._parse.wording.filler.sub("", "".join(letters))
        return not _LETTER.search(rest) and "§" not in rest

    def _inside(self, start: int, cue_end: int, right: int, listed: Sequence[Place]) -> list[Quantity]:
        if self._stops_in(cue_end, right, "verb"):
            return []
        earlier = sorted(place for place in listed if cue_end <= place[0] < right)
        separators = self._stops_in(earlier[-1][1], right, "comma", "joiner") if earlier else []
        if separators:
            shared = [q for q in self._between(start, earlier[0][0]) if isinstance(q.value, Date)]
            return self._between(separators[0].end, right) + shared
        found = self._between(start, right)
        # "Founded 1990 in Leeds" needs no preposition.
        return [q._replace(role="point") if q.role == "date" and self._touch(cue_end, q.start) else q for q in found]

    def _touch(self, end: int, start: int) -> bool:
        return end <= start and not self._text[end:start].strip(' .»"”')

    def _is_share_of(self, share: Quantity, start: int) -> bool:
        return bool(self._parse.wording.share_of.fullmatch(self._text, share.end, start))

    def _shares_beside(self, name: Place) -> Iterator[Quantity]:
        for quantity in self._quantities:
            if isinstance(quantity.value, Share) and quantity.end <= name[0] and self._is_share_of(quantity, name[0]):
                yield quantity
        yield from (quantity for quantity in self._bracketed(name[1]) if isinstance(quantity.value, Share))

    def _bracketed(self, end: int) -> list[Quantity]:
        """Those in a bracket that opens at `end` and starts with one."""
        for first, last in self._brackets:
            inside = [quantity for quantity in self._quantities if first < quantity.end <= last]
            if inside and self._touch(end, first) and self._touch(first + 1, inside[0].start):
                return inside
        return []

    def _parts(self, start: int) -> Iterator[tuple[str, int, int]]:
        """The stretches from `start` onwards between commas and conjunctions, each with the kind of stop before it."""
        kind = ""
        for stop in self._stops_in(start, self._high, "comma", "joiner"):
            if self._text[start : stop.start].strip() or not kind:
                yield kind, start, stop.start
            kind, start = stop.kind, stop.end
        yield kind, start, self._high

    def _after(self, right: int) -> tuple[list[Quantity], list[list[Quantity]]]:
        own: list[Quantity] = []
        further: list[list[Quantity]] = []
        asides, has_clause = 0, False
        for kind, start, end in self._parts(right):
            stops = self._stops_in(start, end)
            found = self._between(start, stops[0].start if stops else end)
            led = [quantity for quantity in found if quantity.role != "figure"]
            has_share = any(isinstance(quantity.value, Share) for quantity in found)
            is_another_share = any(isinstance(q.value, Share) and q not in led for q in found)
            is_bare = bool(found) and self._is_only_quantities(start, stops[0].start if stops else end)
            is_bare = is_bare and all(stop.kind != "verb" for stop in stops[:1])
            if not kind:
                own += (q for q in found if q in led or self._follows_directly(right, q))
            elif is_bare and not asides and (is_another_share or (kind == "joiner" and found[0].role == "since")):
                further.append(found)
            elif kind == "joiner" and not asides:
                if own or stops or has_share:
                    break
                own += led  # The end of a list.
            elif is_bare and kind == "comma":
                # A date may be that of the clause or the list just passed; a price seldom is.
                is_near = asides < 2 and not has_clause
                is_price = found[0].role == "price" and (asides < 2 or not has_clause)
                own += led if is_near or is_price else ()
            elif found and not own and not stops and _NAMES.fullmatch(self._text, start, found[0].start):
                own += led  # "In Leeds, England in 1950".
            else:
                asides, has_clause = asides + 1, has_clause or bool(stops)
                # Writers often leave out the comma that closes an aside.
                own += (q for q in led if q.role == "price" and self._parse.verbs and not has_clause)
            if stops and (not kind or self._text[stops[0].start] in ";；"):
                break
        return own, further

    def _follows_directly(self, end: int, quantity: Quantity) -> bool:
        return end <= quantity.start and self._is_only_quantities(end, quantity.start)

    def _before(self, cue: int, subject: int, is_main: bool) -> tuple[list[Quantity], int]:
        """Also where the words that go with the cue begin."""
        found: list[Quantity] = []
        left = end = cue
        while True:
            stops = [s for s in self._stops_in(self._low, end) if s.kind != "joiner" or not self._joins_names(s)]
            stop = stops[-1] if stops else _Stop(self._low, self._low, "start")
            is_own = end == cue or stop.end <= subject <= end
            if stop.kind == "verb" or not (is_own or self._is_only_quantities(stop.end, end)):
                break
            if not is_own and stop.kind == "comma" and not self._opens_clause(stop):
                break
            found += reversed([q for q in self._between(stop.end, end) if q.role != "figure"])
            left = stop.end if end == left or not is_own else left
            if stop.kind != "comma" or not is_main:
                break
            end = subject if subject < stop.start else stop.start
        return found, left

    def _joins_names(self, joiner: _Stop) -> bool:
        before, after = self._text[: joiner.start].rstrip(' .»"”'), self._text[joiner.end :].lstrip(' «"“')
        return before.endswith("§") and after.startswith("§")

    def _opens_clause(self, comma: _Stop) -> bool:
        """A date between two commas goes with what follows only if no verb came before it."""
        return not self._stops_in(self._low, comma.start, "verb")
