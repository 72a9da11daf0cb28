"""Material as the text that a model reads: numbered, marked off as data, and cut to a budget."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from explorer.llm.quoting import as_data, quoted
from explorer.llm.tokens import clip, count_tokens
from explorer.model.answer import LeftOut, Outside, Source
from explorer.model.evidence import HEADING_JOINT, Passage, place
from explorer.model.graph import Quote, quote_of
from explorer.model.search import Hit
from explorer.query.library import Fact, Material

GRAPH_SHARE = 0.25
SHORTEST_EXCERPT = 40
LONGEST_HEADING = 60
MOST_COPIES = 2


def one_line(text: str) -> str:
    return as_data(" ".join(text.split()))


@dataclass(slots=True)
class Rendering:
    """`shown` holds the numbers of the sources that are written out in `text`."""

    text: str = ""
    shown: set[int] = field(default_factory=set)
    left_out: list[LeftOut] = field(default_factory=list)


class Sources:
    """The sources of one answer. A stretch of a document keeps its number however often it is found.

    With `ids`, each source shows the id by which a tool can read its passage.
    """

    def __init__(self, *, ids: bool = False) -> None:
        self.numbered: list[Source] = []
        self._ids = ids
        self._copies: dict[str, tuple[str, ...]] = {}
        self._outside: dict[str, Outside] = {}

    def render(self, material: Material, budget: int, visible: Collection[int] = ()) -> Rendering:
        """Sources that are `visible` to the model already are referred to, not repeated."""
        self._copies.update(material.copies)
        self._outside.update(material.outside)
        page = _Page(budget - count_tokens(quoted("graph", "")), set(visible))
        graph_lines = [*material.notes, *(fact.text + " [00]" for chain in material.chains for fact in chain)]
        kept_for_graph = min(int(budget * GRAPH_SHARE), sum(count_tokens(line) + 2 for line in graph_lines))
        page.room -= kept_for_graph
        keys = [_key_sentence(material.hits.get(passage.id)) for passage in material.passages]
        sizes = [count_tokens(self._block(key)) + 1 if key else 0 for key in keys]
        for at, (passage, key) in enumerate(zip(material.passages, keys, strict=True)):
            # After the best passage, one goes whole only if that leaves room for a sentence of each later one.
            self._add_passage(page, passage, key, sum(sizes[at + 1 :]) if at else 0)
        page.room += kept_for_graph
        for note in material.notes:
            if not page.write([], one_line(note)):
                page.left_out.append(LeftOut(clip(one_line(note), LONGEST_HEADING), "no room"))
        for chain in material.chains:
            self._add_chain(page, chain)
        graph = [quoted("graph", "\n".join(page.lines))] if page.lines else []
        return Rendering("\n".join(page.blocks + graph), page.visible - set(visible), page.left_out)

    def _add_passage(self, page: "_Page", passage: Passage, key: Source | None, kept: int) -> None:
        quote, heading = quote_of(passage), _heading(passage.heading, passage.context)
        source = self._holding(quote) or Source(len(self.numbered) + 1, quote, heading)
        is_crowding = count_tokens(self._block(source)) >= page.room - kept
        if source.number in page.visible:
            page.write([f"[{source.number}] was shown above."])
        elif key and is_crowding and key.quote != quote and self._show_part(page, key):
            page.left_out.append(LeftOut(place(quote.document, quote.page), "shortened", passage.id))
        elif not self._show(page, source):
            # The best passage is worth having in part; a later one gives way to any that fits whole.
            spare = page.room - count_tokens(self._block(Source(99, quote._replace(text=""), heading))) - 2
            text = "" if page.blocks or spare < SHORTEST_EXCERPT else clip(passage.text, spare)
            excerpt = quote._replace(text=text, end=quote.start + len(text))
            shortened = text and self._show(page, Source(len(self.numbered) + 1, excerpt, heading))
            page.left_out.append(
                LeftOut(place(quote.document, quote.page), "shortened" if shortened else "no room", passage.id)
            )

    def _show_part(self, page: "_Page", key: Source) -> bool:
        source = self._holding(key.quote) or replace(key, number=len(self.numbered) + 1)
        return source.number in page.visible or self._show(page, source)

    def _show(self, page: "_Page", source: Source) -> bool:
        if fits := page.write([self._block(source)]):
            self._record(page, [source])
        return fits

    def _add_chain(self, page: "_Page", chain: tuple[Fact, ...]) -> None:
        parts: list[str] = []
        needed: list[Source] = []
        for fact in chain:
            cited: list[Source] = []
            for quotes in [(quote,) for quote in fact.quotes] if fact.needs_all else [fact.quotes]:
                known = [source for quote in quotes if (source := self._holding(quote, needed))]
                number = max((source.number for source in self.numbered + needed), default=0) + 1
                new = [Source(number, quote.bare) for quote in quotes[:1]]
                for source in (sorted(known, key=lambda source: source.number not in page.visible) or new)[:1]:
                    cited += [source] if source not in cited else []
                    needed += [source] if source.number not in page.visible and source not in needed else []
            parts.append(one_line(fact.text) + "".join(f" [{source.number}]" for source in cited))
        line = ("Path: " if len(chain) > 1 else "") + "; ".join(parts)
        if page.write([self._block(source) for source in needed], line):
            self._record(page, needed)
        else:
            page.left_out.append(LeftOut("; ".join(fact.text for fact in chain), "no room"))

    def _record(self, page: "_Page", sources: Iterable[Source]) -> None:
        for source in sources:
            page.visible.add(source.number)
            if source.number > len(self.numbered):
                path = source.quote.document
                self.numbered.append(
                    replace(source, copies=self._copies.get(path, ()), outside=self._outside.get(path))
                )

    def _holding(self, quote: Quote, also: Iterable[Source] = ()) -> Source | None:
        for source in (*self.numbered, *also):
            held = source.quote
            # An outside source may say something else each time.
            is_same = held.document == quote.document and (not source.outside or held.text.startswith(quote.text))
            if is_same and held.start <= quote.start and quote.end <= held.end:
                return source
        return None

    def _block(self, source: Source) -> str:
        where = place(source.quote.document, source.quote.page)
        header = [f"[{source.number}] {where}", source.heading]
        if copies := self._copies.get(source.quote.document):
            more = f" and {len(copies) - MOST_COPIES} more" if len(copies) > MOST_COPIES else ""
            header.append(f"same text in {', '.join(copies[:MOST_COPIES])}{more}")
        if self._ids and source.quote.passage:
            header.append(f"passage {source.quote.passage}")
        return quoted("source", f"{one_line(' | '.join(filter(None, header)))}\n{source.quote.text}")


def _heading(heading: str, context: str) -> str:
    return HEADING_JOINT.join(filter(None, [clip(heading, LONGEST_HEADING), *context.split("\n")]))


def _key_sentence(hit: Hit | None) -> Source | None:
    """None if the gate has cut any of it."""
    if not (hit and hit.sentence and hit.passage.start <= hit.sentence[0] and hit.sentence[1] <= hit.passage.end):
        return None
    passage, (start, end) = hit.passage, hit.sentence
    text = passage.text[start - passage.start : end - passage.start]
    heading = _heading(passage.heading, hit.columns or passage.context)
    return Source(99, quote_of(passage)._replace(start=start, end=end, text=text), heading)


@dataclass(slots=True)
class _Page:
    room: int
    visible: set[int]
    blocks: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    def write(self, blocks: list[str], line: str = "") -> bool:
        """All of it, or nothing if it does not fit."""
        size = sum(count_tokens(text) + 1 for text in (*blocks, line) if text)
        if fits := size <= self.room:
            self.room -= size
            self.blocks += blocks
            self.lines += [line] if line else []
        return fits
