"""From what a grammar read in one sentence to the facts that it asserts, with their dates, shares and sums."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from explorer.lang.assertion import stance
from explorer.lang.attachment import Attachment, Reach
from explorer.lang.found import Cue, Fact
from explorer.lang.quantities import Date, Share, Sum
from explorer.lang.wording import Parse, Quantity
from explorer.model.schema import SCHEMA

CONTROLLING_SHARE = 50
"""Whoever buys more than this has acquired the company, and whoever buys less has invested in it."""

_STAKE_REACH = _ADVERB_REACH = 12


def qualified(facts: Iterable[Fact], parse: Parse) -> list[Fact]:
    stated: list[Fact] = []
    by_cue: dict[tuple[Cue, str], list[Fact]] = defaultdict(list)
    for fact in dict.fromkeys(facts):
        if not fact.cue:
            stated.append(fact)
        elif (said := stance(fact, parse)) != "open":
            by_cue[fact.cue, fact.type].append(fact._replace(negated=fact.negated or said == "denied"))
    attachment = Attachment(parse) if by_cue else None
    for (cue, _), group in by_cue.items():
        reaches = [attachment.reach(fact, cue, group) for fact in group if attachment]
        for fact, reach in zip(group, _shared_out(reaches, parse), strict=True):
            stated += _values(fact, cue, reach, parse)
    # "Was appointed head of" is read both as an appointment and as a post.
    dated = {fact[:3] for fact in stated if fact.cue and fact.cue.asserts}
    return [
        f._replace(cue=None) for f in stated if (f.cue and f.cue.asserts) or any(f.qualifiers) or f[:3] not in dated
    ]


def _shared_out(reaches: Sequence[Reach], parse: Parse) -> Sequence[Reach]:
    """A price for a whole list is the price of no member, unless the sentence says "each" or "respectively"."""
    if len(reaches) < 2 or parse.wording.each.search(parse.text):
        return reaches
    if parse.wording.respectively.search(parse.text):
        reaches = [reach._replace(further=[]) for reach in reaches]
        for kind in (Date, Sum, Share):
            listed = [quantity for quantity in parse.quantities if isinstance(quantity.value, kind)]
            if len(listed) == len(reaches):
                reaches = [
                    reach._replace(own=[*(q for q in reach.own if q not in listed), own._replace(role=listed[0].role)])
                    for reach, own in zip(reaches, listed, strict=True)
                ]
    takers = Counter(quantity for reach in reaches for quantity in set(reach.own))
    return [
        reach._replace(own=[q for q in reach.own if takers[q] == 1 or isinstance(q.value, Date)]) for reach in reaches
    ]


def _values(fact: Fact, cue: Cue, reach: Reach, parse: Parse) -> Iterator[Fact]:
    text, wording, (start, end) = parse.text, parse.wording, reach.words
    if wording.no_longer.search(text, start, end):
        fact, cue = fact._replace(negated=False), cue._replace(phase="ends")
    if fact.negated:
        if cue.phase != "ends":
            yield fact
        return
    is_former = _is_former(cue, start, parse)
    for quantities in (reach.own, *reach.further):
        own = _with_figures(_with_dates(fact, cue, quantities, is_former and quantities is reach.own), quantities)
        first = min([start, *(q.start for q in quantities if isinstance(q.value, Share))])
        said = text[first : end + _STAKE_REACH]
        is_stake = bool(
            own.qualifiers.share or wording.stake.search(text, first, end) or wording.stake.match(text, end)
        )
        if own.type == "acquired" and is_stake and not wording.control.search(said):
            own = own if (own.qualifiers.share or 0) > CONTROLLING_SHARE else own._replace(type="invested_in")
        if own.type == "acquired" and not any(q.role == "price" for q in quantities):
            own = own._replace(qualifiers=own.qualifiers._replace(amount=None, currency=None))
        is_partial_sale = own.type == "owns" and cue.phase == "ends" and is_stake and own.qualifiers.share != 100
        if not is_partial_sale or wording.whole.search(said) or wording.no_longer.search(said):
            yield own._replace(qualifiers=SCHEMA[own.type].kept(own.qualifiers))


def _is_former(cue: Cue, reach: int, parse: Parse) -> bool:
    start, end = cue.start - parse.sentence.start, cue.end - parse.sentence.start
    adverb = parse.wording.formerly.search(parse.text, reach if cue.asserts else max(0, start - _ADVERB_REACH), end)
    return bool(parse.wording.former.search(parse.text, start, end) or (adverb and cue.phase != "holds"))


def _with_dates(fact: Fact, cue: Cue, quantities: Sequence[Quantity], is_former: bool) -> Fact:
    """A date at which a state held is its `since`: the sentence vouches for nothing earlier."""
    dates = {q.role: q.value.iso for q in reversed(quantities) if isinstance(q.value, Date)}
    since, until = dates.get("since") or dates.get("point"), dates.get("left") or dates.get("until")
    if cue.phase == "ends":
        since, until, ended = (dates.get("since") if until else None), until or since, True
    elif until:
        ended = is_former or "left" in dates or cue.phase not in ("starts", "holds")
    else:
        ended = is_former or (cue.phase == "held" and not since and "title" in SCHEMA[fact.type].takes)
    if since and until and until < since[: len(until)]:
        since = until = None
    return fact._replace(qualifiers=fact.qualifiers._replace(since=since, until=until, ended=ended))


def _with_figures(fact: Fact, quantities: Sequence[Quantity]) -> Fact:
    values = [q.value for q in sorted(quantities, key=lambda q: q.role == "figure") if q.role != "other"]
    share = next((value.percent for value in values if isinstance(value, Share)), None)
    paid = next(((value.amount, value.currency) for value in values if isinstance(value, Sum)), (None, None))
    return fact._replace(qualifiers=fact.qualifiers._replace(share=share, amount=paid[0], currency=paid[1]))
