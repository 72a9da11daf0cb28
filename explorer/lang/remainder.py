"""Who holds "the remaining shares": a sentence that takes its company from the stake just stated."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from explorer.lang.assertion import stance
from explorer.lang.found import ORGANIZATION, PERSON, Cue, Fact, Found, Sentence, Span
from explorer.lang.quantities import Share
from explorer.lang.wording import Parse, Wording
from explorer.model.facts import Qualifiers

_STAKES = ("owns", "acquired", "invested_in", "part_of")


def remaining_holders(found: Found, sentences: Sequence[Sentence], wording: Wording) -> Iterator[Fact]:
    """The quote runs from the stake's sentence. The share is never worked out: there may be holders left unnamed."""
    held: dict[int, list[Span]] = defaultdict(list)
    for fact in found.facts:
        if fact.type in _STAKES and 0 < (fact.qualifiers.share or 0) < 100 and not fact.negated:
            held[fact.start].append(fact.subject if fact.type == "part_of" else fact.object)
    names = sorted(span for span in found.spans if span.type in (PERSON, ORGANIZATION)) if held else []
    for index, stake in enumerate(sentences if held else ()):
        companies = held.get(stake.start, [])
        if len({company.name for company in companies}) != 1:
            continue
        for sentence in (own for own in sentences[index : index + 2] if own.block == stake.block):
            inside = names[bisect_left(names, (sentence.start,)) : bisect_left(names, (sentence.end,))]
            facts = _holders(companies[0], Parse(sentence, inside, wording), inside)
            yield from (fact._replace(start=stake.start, cue=None) for fact in facts)


def _holders(company: Span, parse: Parse, names: Sequence[Span]) -> Iterator[Fact]:
    sentence = parse.sentence
    for said in () if sentence.text.endswith(("?", "？")) else parse.wording.remainder.finditer(parse.text):
        start, end = sentence.start + said.start(), sentence.start + said.end()
        holders = [name for name in names if start <= name.start < end]
        values = (quantity.value for quantity in parse.quantities if said.start() <= quantity.start < said.end())
        shares = [value.percent for value in values if isinstance(value, Share)]
        qualifiers = Qualifiers(share=shares[0] if len(shares) == len(holders) == 1 else None)
        for holder in holders:
            fact = Fact(holder, "owns", company, sentence.start, sentence.end, False, qualifiers, cue=Cue(start, end))
            if stance(fact, parse) == "asserted":
                yield fact
