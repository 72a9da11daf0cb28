"""Who holds whom at present, and how much that comes to along chains of holdings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import Literal, NamedTuple

from explorer.model.dates import is_over
from explorer.model.facts import Qualifiers
from explorer.model.graph import Hop, Node, Quote
from explorer.model.history import Spell, spells_of

PURCHASES = ("acquired", "invested_in")
HOLDING_TYPES = ("owns", "part_of", *PURCHASES)
LONGEST_CHAIN, MOST_CHAINS = 20, 5_000
_MAJORITY = 50.01


class Word(NamedTuple):
    """One sentence on a holding, whichever relation it states. The user's word may have no `quote`."""

    qualifiers: Qualifiers
    document: str
    date: str | None
    type: str
    quote: Quote | None


class Holding(NamedTuple):
    """`said` tells of its latest value. The share is `at_least` where it was bought on top of an earlier one.

    `against` has the denial, or the later purchase by another holder that leaves no room for this one.
    """

    holder: Node
    held: Node
    value: Qualifiers
    said: Sequence[Word]
    earlier: Sequence[Spell[Word]] = ()
    at_least: bool = False
    standing: Literal["holds", "ended", "denied", "displaced"] = "holds"
    against: Sequence[Word] = ()


Chain = tuple[Holding, ...]
"""From the top holder down."""


class Stake(NamedTuple):
    """All the chains between the subject and one `other` node."""

    other: Node
    chains: Sequence[Chain]

    @property
    def share(self) -> float | None:
        """In percent, over the chains whose every share is known. None if there is no such chain."""
        known = [share for chain in self.chains if (share := share_along(chain)) is not None]
        return _rounded(sum(known)) if known else None

    @property
    def at_least(self) -> bool:
        return any(step.at_least or step.value.share is None for chain in self.chains for step in chain)


class Trace(NamedTuple):
    """`stakes` come the largest first. Each of the `circles` ends with the node that it begins with."""

    stakes: list[Stake]
    circles: list[Chain]
    is_cut_short: bool


def share_along(chain: Chain) -> float | None:
    shares = [step.value.share for step in chain if step.value.share is not None]
    return _rounded(100 * prod(share / 100 for share in shares)) if len(shares) == len(chain) else None


def holder_and_held(fact: Hop) -> tuple[Node, Node] | None:
    """None if the fact is about no holding: a district is part of a town, and money may be put in for no share."""
    relation = fact.relation
    if relation.type == "part_of":
        return (fact.target, fact.source) if fact.source.type == fact.target.type == "organization" else None
    has_share = any(value.share for value in (relation.qualifiers, *relation.history))
    is_holding = relation.type in ("owns", "acquired") or (relation.type == "invested_in" and has_share)
    return (fact.source, fact.target) if is_holding and fact.source.id != fact.target.id else None


def holdings_in(facts: Iterable[Hop]) -> list[Holding]:
    """One for each holder and what it holds, the largest share first."""
    stated: dict[tuple[Node, Node], list[Word]] = defaultdict(list)
    denied: dict[tuple[Node, Node], list[Word]] = defaultdict(list)
    for fact in facts:
        if pair := holder_and_held(fact):
            (denied if fact.relation.negated else stated)[pair] += _words(fact)
    holdings = [_holding(*pair, said, denied[pair]) for pair, said in stated.items()]
    rivals: dict[str, list[Holding]] = defaultdict(list)
    for holding in holdings:
        # Whoever has sold since still took it from the holder before.
        rivals[holding.held.id] += [holding] if holding.standing != "denied" else []
    holdings = [_after(holding, rivals[holding.held.id]) for holding in holdings]
    return sorted(holdings, key=lambda each: (-(each.value.share or 0), each.holder.name, each.held.name))


def trace(subject: Node, holdings: Iterable[Holding], *, upwards: bool) -> Trace:
    """Upwards, the stakes of its ultimate owners. Downwards, its stakes in all that it holds through anyone."""
    steps = defaultdict(list)
    for holding in holdings:
        if holding.standing == "holds":
            near, far = (holding.held, holding.holder) if upwards else (holding.holder, holding.held)
            steps[near.id].append((far, holding))
    chains: dict[Node, list[Chain]] = defaultdict(list)
    circles: dict[frozenset[str], Chain] = {}
    # Short chains first, so that a tangle which is cut short loses only its longest.
    walks: list[tuple[tuple[str, ...], Chain]] = [((subject.id,), ())]
    is_cut_short = False
    for passed, walked in walks:
        for far, holding in steps[passed[-1]]:
            longer = (*walked, holding)
            if far.id in passed:
                start = passed.index(far.id)
                circles.setdefault(frozenset(passed[start:]), longer[start:][:: -1 if upwards else 1])
            elif len(longer) > LONGEST_CHAIN or len(walks) > MOST_CHAINS:
                is_cut_short = True
            else:
                walks.append(((*passed, far.id), longer))
                if not (upwards and steps[far.id]):
                    chains[far].append(longer[::-1] if upwards else longer)
    stakes = sorted((Stake(*each) for each in chains.items()), key=lambda stake: -(stake.share or 0))
    return Trace(stakes, list(circles.values()), is_cut_short)


def _words(fact: Hop) -> Iterator[Word]:
    type = fact.relation.type
    for quote in fact.quotes or [None]:
        stated = quote.qualifiers if quote else fact.relation.qualifiers
        share = stated.share if 0 < (stated.share or 0) <= 100 else None
        value = Qualifiers(stated.since, stated.until, stated.ended, share)
        # A paper that recalls a purchase does not say that the buyer still has it.
        date = quote.date if quote and (type not in PURCHASES or fact.relation.negated) else None
        if share or type != "invested_in":
            yield Word(value, quote.document if quote else "", date, type, quote)


def _holding(holder: Node, held: Node, said: Sequence[Word], denials: Sequence[Word]) -> Holding:
    *earlier, latest = spells_of(said) or [Spell(Qualifiers(), [], "")]
    before = earlier[-1] if earlier and not earlier[-1].value.ended else None
    is_purchase = all(word.type in PURCHASES for word in latest.said)
    if before and latest.value.share is None and not (is_purchase or is_over(latest.value)):
        latest = earlier.pop()
    telling = [word for word in latest.said if word.qualifiers.share]
    is_added = bool(before and telling) and all(word.type in PURCHASES for word in telling)
    holding = Holding(holder, held, latest.value, latest.said, earlier, is_added and latest.value.share != 100)
    if is_over(latest.value):
        return holding._replace(standing="ended")
    against = [denial for denial in denials if _denies(denial, holding)]
    return holding._replace(standing="denied", against=against) if against else holding


def _denies(denial: Word, holding: Holding) -> bool:
    """Not if it denies another share, or a purchase of what is owned anyhow, or is older than the holding."""
    told = denial.qualifiers.until or denial.date or denial.qualifiers.since
    return (
        denial.qualifiers.share in (None, holding.value.share)
        and (denial.type not in PURCHASES or all(word.type in PURCHASES for word in holding.said))
        and not (told and _precedes(told, holding.value.since))
    )


def _after(holding: Holding, rivals: Iterable[Holding]) -> Holding:
    """A sale is seldom stated as the seller's loss. It shows as a later holder for whom there is otherwise no room."""
    last_known = max((date for word in holding.said for date in (word.date, word.qualifiers.since) if date), default="")
    for rival in rivals if holding.standing == "holds" and last_known else ():
        is_later = rival.holder != holding.holder and _precedes(last_known, rival.value.since)
        if is_later and (rival.value.share == 100 or min(_least(holding), _least(rival)) > 50):
            return holding._replace(standing="displaced", against=rival.said)
    return holding


def _least(holding: Holding) -> float:
    is_majority = any(word.type in ("acquired", "part_of") for word in holding.said)
    return holding.value.share or (_MAJORITY if is_majority else 0)


def _precedes(one: str, other: str | None) -> bool:
    return other is not None and one < other and not other.startswith(one)


def _rounded(share: float) -> float:
    return float(f"{share:.6g}")
