"""The four ways in which sentences contradict each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

from explorer.graph.conflicts.periods import GRACE, days_of
from explorer.graph.conflicts.versions import (
    OWNS,
    WORKS_AT,
    Topic,
    Version,
    is_promotion,
    may_be_one,
    same_date,
    same_figure,
    same_title,
)
from explorer.graph.ownership import PURCHASES
from explorer.lang import ANY
from explorer.lang.conflict_words import HEAD
from explorer.model.graph import Node, Quote
from explorer.model.schema import RelationType

Topics = Mapping[Topic, Sequence[Version]]
Matter = Literal["denial", "share", "amount", "date", "total", "post"]

_NEVER, _BEGINS, _INDIRECTLY = (
    re.compile(words, re.IGNORECASE) for words in (ANY.conflicts.never, ANY.conflicts.begins, ANY.conflicts.indirectly)
)
_FEW_DEALS = 3
_ROUNDING = 0.5
"""By how much rounded shares may pass 100%."""


class Stand(NamedTuple):
    """The sentences of a version that take part in a clash. Stands with one `position` are on one side."""

    position: object
    version: Version
    quotes: Sequence[Quote]


class Clash(NamedTuple):
    """Clashes with one `matter`, `subject` and positions are one conflict."""

    matter: Matter
    subject: tuple[str, ...]
    stands: tuple[Stand, ...]


def denials(topic: Topic, topics: Topics, declared: RelationType) -> Iterator[Clash]:
    source, type, target = topic
    bought = [each for kind in PURCHASES if type == OWNS for each in topics.get((source, kind, target), ())]
    denied = [version for version in topics[topic] if version.relation.negated]
    for denial, claim in product(denied, [*topics[topic], *bought]):
        if claim.relation.negated or not _is_denied(claim, denial):
            continue
        if declared.event or any(_NEVER.search(quote.text) for quote in denial.quotes):
            said, unsaid = [quote for quote in claim.quotes if _may_precede(quote, denial)], denial.quotes
        else:
            said, unsaid = claim.beside(denial), tuple(denial.beside(claim))
        yield from _apart("denial", topic, Stand(True, claim, said), Stand(False, denial, unsaid))


def values(topic: Topic, versions: Sequence[Version], declared: RelationType) -> Iterator[Clash]:
    stated = [version for version in versions if not version.relation.negated and version.value.stated]
    repeats = not declared.once and (declared.event or "amount" in declared.takes)
    if repeats and "amount" not in declared.takes:
        return
    groups = _likely_one_deal(stated) if repeats else [stated]
    for first, second in (pair for group in groups for pair in combinations(group, 2)):
        if matter := (_event_differs if declared.event else _state_differs)(first, second, declared):
            is_timeless = declared.event or matter == "date"
            stands = [
                Stand(_position(own, matter), own, own.quotes if is_timeless else own.beside(other))
                for own, other in ((first, second), (second, first))
            ]
            yield from _apart(matter, topic, *stands)


def totals(company: str, topics: Topics, holdings: Sequence[Version]) -> Iterator[Clash]:
    """Each holder counts with the least that is said of it, and not at all if it may hold through another."""
    stakes = [
        version
        for version in holdings
        if version.value.share and not version.relation.negated and not _INDIRECTLY.search(version.quotes[0].text)
        if version.topic[1] == OWNS or version.value.since
    ]
    stakes.sort(key=lambda version: version.value.share or 0)
    if sum(version.value.share or 0 for version in stakes) <= 100 + _ROUNDING:
        return
    holders = {version.topic[0] for version in stakes}
    parents = {source for source, type, target in topics if type == OWNS and source in holders and target in holders}
    found: list[dict[str, Stand]] = []
    for moment in sorted({period for version in stakes for period in version.periods.values()}):
        stands: dict[str, Stand] = {}
        periods = {moment}
        for version in stakes:
            holder = version.topic[0]
            quotes = [quote for quote, period in version.periods.items() if all(map(period.meets, periods))]
            if quotes and holder not in stands and holder not in parents:
                stands[holder] = Stand((holder, version.value.share), version, quotes)
                periods.add(version.periods[quotes[0]])
        shares = [stand.version.value.share or 0 for stand in stands.values()]
        # One sentence that seems to give a company two sole owners tells of a chain.
        is_chain = 100 in shares and len({stand.quotes[0][:4] for stand in stands.values()}) == 1
        if sum(shares) > 100 + _ROUNDING and not is_chain:
            found.append(stands)
    positions = [{stand.position for stand in stands.values()} for stands in found]
    for stands, own in zip(found, positions, strict=True):
        if not any(own < other for other in positions):
            yield Clash("total", (company,), tuple(reversed(stands.values())))


def posts(company: Node, officers: Sequence[Version], nodes: Mapping[str, Node]) -> Iterator[Clash]:
    officers = [version for version in officers if not version.relation.negated]
    titled = {version.topic[0] for version in officers if version.value.title}
    holders: dict[str, list[Version]] = defaultdict(list)
    for version in officers:
        only_leads = version.relation.type == "leads" and version.topic[0] not in titled and company.type != "location"
        for post in sorted(version.posts) or [HEAD] * only_leads:
            holders[post].append(version)
    for post, versions in holders.items():
        for first, second in combinations(sorted(versions, key=lambda version: version.topic), 2):
            if not may_be_one(nodes[first.topic[0]], nodes[second.topic[0]]):
                stands = (Stand(a.topic[0], a, a.beside(b)) for a, b in ((first, second), (second, first)))
                yield from _apart("post", (company.id, post), *stands)


def is_holding(topic: Topic) -> bool:
    return topic[1] in (OWNS, *PURCHASES)


def is_post(topic: Topic) -> bool:
    return topic[1] in (WORKS_AT, "member_of")


def _likely_one_deal(versions: Sequence[Version]) -> list[list[Version]]:
    """Two sums in one document are two deals. Of a long run of them, only those of one date may be the same."""
    listed = Counter(document for version in versions for document in {quote.document for quote in version.quotes})
    alone = [version for version in versions if any(listed[quote.document] == 1 for quote in version.quotes)]
    if len(alone) <= _FEW_DEALS:
        return [alone]
    by_date = defaultdict(list)
    for version in alone:
        by_date[version.value.since].append(version)
    return [group for date, group in by_date.items() if date and len(group) <= _FEW_DEALS]


def _apart(matter: Matter, subject: tuple[str, ...], first: Stand, second: Stand) -> Iterator[Clash]:
    """A sentence that gives both values tells of a change, of two deals or of colleagues."""
    both = {quote[:4] for quote in first.quotes} & {quote[:4] for quote in second.quotes}
    stands = [stand._replace(quotes=[q for q in stand.quotes if q[:4] not in both]) for stand in (first, second)]
    if all(stand.quotes for stand in stands):
        yield Clash(matter, subject, tuple(stands))


def _is_denied(claim: Version, denial: Version) -> bool:
    """To deny a post is not to deny a job, nor does one who owns no majority own nothing."""
    said, denied = claim.value, denial.value
    if denial.relation.type in ("leads", "part_of") and claim.relation.type != denial.relation.type:
        return denial.relation.type == "part_of" and (said.share or 0) > 50
    figures = ((denied.share, said.share), (denied.amount, said.amount))
    if any(own is not None and (theirs is None or not same_figure(own, theirs)) for own, theirs in figures):
        return False
    return not denied.title or same_title(claim, denial) or (claim.topic[1] == "member_of" and not said.title)


def _may_precede(claim: Quote, denial: Version) -> bool:
    """What had never been when it was denied may have come about since."""
    began, denied = claim.qualifiers.since, denial.value.since
    if began and denied:
        return same_date(began, denied)
    last = max((days_of(quote.date)[1] for quote in denial.quotes if quote.date), default=None)
    if last is None or not (moment := began or claim.date):
        return True
    return days_of(moment)[0] <= last + (0 if began else GRACE)


def _event_differs(first: Version, second: Version, declared: RelationType) -> Matter | None:
    """Two purchases that differ in both date and size are two steps, and so are two loans."""
    a, b = first.value, second.value
    figure = _figure_differs(first, second)
    if not (a.since and b.since) or same_date(a.since, b.since):
        return figure
    is_one_event = declared.once or (a.amount is not None and (a.amount, a.currency) == (b.amount, b.currency))
    return "date" if is_one_event and figure != "share" else None


def _state_differs(first: Version, second: Version, declared: RelationType) -> Matter | None:
    if figure := _figure_differs(first, second):
        return figure
    a, b = first.value, second.value
    if not same_title(first, second) or is_promotion(first, second) or a.share != b.share or a.amount != b.amount:
        return None
    if a.since and b.since and not same_date(a.since, b.since):
        # One may leave and come back, or move from one unnamed post to another.
        later = max(a.since, b.since)
        came_back = any((quote.qualifiers.until or "~") <= later for quote in first.kin)
        are_starts = all(_BEGINS.search(version.quotes[0].text) for version in (first, second))
        return "date" if are_starts and not came_back and (a.title or "title" not in declared.takes) else None
    is_one_spell = bool(a.since and b.since) or not (a.since or b.since)
    return "date" if is_one_spell and a.until and b.until and not same_date(a.until, b.until) else None


def _figure_differs(first: Version, second: Version) -> Matter | None:
    a, b = first.value, second.value
    if a.share is not None and b.share is not None and not same_figure(a.share, b.share):
        return "share"
    if a.amount is not None and b.amount is not None and a.currency == b.currency:
        return None if same_figure(a.amount, b.amount) else "amount"
    return None


def _position(version: Version, matter: Matter) -> object:
    value = version.value
    return (value.since, value.until) if matter == "date" else getattr(value, matter)
