"""A dossier's sections on who holds its subject, and on what it holds."""

from collections.abc import Iterator, Sequence

from explorer.dossier.reading import Reader
from explorer.dossier.wording import Wording, backing, with_asides
from explorer.graph.ownership import (
    HOLDING_TYPES,
    LONGEST_CHAIN,
    PURCHASES,
    Chain,
    Holding,
    Trace,
    Word,
    holder_and_held,
    holdings_in,
    share_along,
    trace,
)
from explorer.model.facts import Qualifiers
from explorer.model.graph import Hop, Node, Quote, RelationKey
from explorer.model.paper import Block, Line, Words, heading, remark

_CHAINS_SHOWN = 5
_ROUNDING = 0.11


def owners(reader: Reader, say: Wording, subject: Node) -> list[Block]:
    holdings = _reached(reader, subject, upwards=True)
    traced = trace(subject, holdings, upwards=True)
    direct = [holding for holding in holdings if holding.held.id == subject.id]
    present = [holding for holding in direct if holding.standing == "holds"]
    blocks = say.table("owner_columns", [_row(say, each.holder, each, each.value, each.said) for each in present])
    blocks += _sum_remarks(say, present)
    chains = [chain for stake in traced.stakes for chain in stake.chains]
    above = list({step.held.id: step.held for chain in chains for step in chain[:-1]}.values())
    firms = [stake.other.name for stake in traced.stakes if stake.other.type != "person"]
    if above or traced.circles or traced.is_cut_short:
        blocks += [heading(say("ultimate"), 2), *_stakes(say, traced, "ultimate_columns")]
        for firm in above:
            blocks += _sum_remarks(say, [h for h in holdings if h.held.id == firm.id and h.standing == "holds"])
    elif present and not firms:
        blocks.append(remark(say("are_ultimate")))
    if firms:
        blocks.append(remark(say("no_owner_above", names=", ".join(firms))))
    on_the_way = {subject.id, *(step.holder.id for chain in chains for step in chain)}
    blocks += _denied(say, [holding for holding in holdings if holding.held.id in on_the_way])
    earlier = say.table("owner_columns", [row for each in direct for row in _earlier(say, each.holder, each)])
    return [*blocks, *([heading(say("earlier_owners"), 2)] if earlier else []), *earlier]


def holdings(reader: Reader, say: Wording, subject: Node) -> list[Block]:
    reached = _reached(reader, subject, upwards=False)
    traced = trace(subject, reached, upwards=False)
    direct = [holding for holding in reached if holding.holder.id == subject.id]
    rows = [_row(say, each.held, each, each.value, each.said) for each in direct if each.standing == "holds"]
    blocks = say.table("holding_columns", rows)
    indirect = traced._replace(stakes=[each for each in traced.stakes if max(map(len, each.chains)) > 1])
    if through := _stakes(say, indirect, "indirect_columns"):
        blocks += [heading(say("indirect"), 2), *through]
    blocks += _denied(say, direct)
    earlier = say.table("holding_columns", [row for each in direct for row in _earlier(say, each.held, each)])
    return [*blocks, *([heading(say("earlier_holdings"), 2)] if earlier else []), *earlier]


def _reached(reader: Reader, subject: Node, *, upwards: bool) -> list[Holding]:
    """Every holding that touches a node on the way, since one holder's purchase may end another's."""
    facts: dict[RelationKey, Hop] = {}
    seen = level = {subject.id}
    for _ in range(LONGEST_CHAIN + 1):
        found = reader.facts(level, HOLDING_TYPES) if level else []
        facts |= {fact.relation.key: fact for fact in found}
        steps = (pair[::-1] if upwards else pair for pair in map(holder_and_held, found) if pair)
        level = {far.id for near, far in steps if near.id in level} - seen
        seen = seen | level
    return holdings_in(facts.values())


def _quotes(said: Sequence[Word], enough: int = 1) -> tuple[Quote, ...]:
    return backing((word.quote for word in said), enough)


def _row(say: Wording, other: Node, holding: Holding, value: Qualifiers, said: Sequence[Word]) -> list[Words]:
    bought = [word for word in said if word.type in PURCHASES and word.qualifiers.since == value.since]
    when = say.when(value._replace(since=None) if bought else value, (word.date for word in said))
    if bought:
        when = "; ".join(filter(None, (say("bought", date=value.since or "").strip(), when)))
    quotes, is_latest = _quotes(said, 2), said is holding.said
    if is_latest and holding.standing == "displaced":
        taken = next(word.qualifiers.since for word in holding.against if word.qualifiers.since)
        when, quotes = f"{when}; {say('displaced', date=taken)}", (*quotes, *_quotes(holding.against))
    tie = say("parent" if other == holding.holder else "subsidiary") * any(word.type == "part_of" for word in said)
    name = with_asides(other.name, tie, say.origin(quotes))
    return [Line(name, quotes), say.share(value.share, is_latest and holding.at_least), when]


def _earlier(say: Wording, other: Node, holding: Holding) -> Iterator[list[Words]]:
    if holding.standing in ("ended", "displaced"):
        yield _row(say, other, holding, holding.value, holding.said)
    for value, said, _ in reversed(holding.earlier):
        if value.ended or value.share not in (None, holding.value.share):
            yield _row(say, other, holding, value, said)


def _stakes(say: Wording, traced: Trace, columns: str) -> list[Block]:
    rows: list[list[Words]] = []
    for stake in traced.stakes:
        chains = sorted(stake.chains, key=lambda chain: -(share_along(chain) or 0))
        ways = [_chain(say, chain) for chain in chains[:_CHAINS_SHOWN]]
        if len(chains) > 1:
            ways = [f"{say.share(share_along(chain))}: {way}" for chain, way in zip(chains, ways, strict=False)]
        ways += [say("more", count=len(chains) - len(ways))] * (len(chains) > len(ways))
        share = say.share(stake.share, stake.at_least or traced.is_cut_short)
        rows.append([Line(stake.other.name, strong=True), share, Line("\n".join(ways), _along(*chains))])
    circles = [Line(say("circle", chain=_chain(say, circle)), _along(circle)) for circle in traced.circles]
    return [*say.table(columns, rows), *say.bullets(circles), *[remark(say("cut_short"))] * traced.is_cut_short]


def _chain(say: Wording, chain: Chain) -> str:
    steps = (f"{step.held.name} ({say.share(step.value.share, step.at_least)})" for step in chain)
    return " → ".join([chain[0].holder.name, *steps])


def _along(*chains: Chain) -> tuple[Quote, ...]:
    return tuple(quote for chain in chains for step in chain for quote in _quotes(step.said))


def _sum_remarks(say: Wording, holders: Sequence[Holding]) -> list[Block]:
    """Where the stated shares in one firm do not come to the whole."""
    known = [holding for holding in holders if holding.value.share]
    total = round(sum(holding.value.share or 0 for holding in known), 4)
    if not known or abs(total - 100) < _ROUNDING or (total < 100 and any(each.at_least for each in known)):
        return []
    key = "over_whole" if total > 100 else "rest_unshared" if len(known) < len(holders) else "rest_unknown"
    words = say(key, name=known[0].held.name, total=say.share(total), rest=say.share(round(100 - total, 4)))
    return [remark(Line(words, _along(tuple(known))))]


def _denied(say: Wording, holdings: Sequence[Holding]) -> list[Block]:
    return [
        remark(Line(say("not_counted", holder=each.holder.name, held=each.held.name), (*_along((each,)), *denial)))
        for each in holdings
        if each.standing == "denied"
        for denial in [_quotes(each.against)]
    ]
