"""Finds the stated facts that contradict each other. A change over time is no conflict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import comb

from explorer.graph.conflicts import kinds
from explorer.graph.conflicts.kinds import Clash, Matter, Stand, Topics
from explorer.graph.conflicts.versions import Version, by_topic
from explorer.messages import Message
from explorer.model.conflicts import Conflict, ConflictKind, Side
from explorer.model.dates import is_date
from explorer.model.graph import Node, StatedFact
from explorer.model.schema import SCHEMA, RelationType, Schema
from explorer.text import stable_id

_MOST_RIVALS = 3
"""A title that more people bear at once is a rank, as "managing director" is in a bank."""

_KINDS: dict[Matter, ConflictKind] = {
    "denial": "denial",
    "share": "value",
    "amount": "value",
    "date": "value",
    "total": "total",
    "post": "post",
}


def find_conflicts(facts: Iterable[StatedFact], nodes: Mapping[str, Node], schema: Schema = SCHEMA) -> list[Conflict]:
    """Those that the user has not settled, by kind, and the most important nodes first. `nodes` are the facts' ends."""
    known = (fact for fact in facts if _is_comparable(fact, nodes))
    gathered: dict[tuple[Matter, str], dict[object, list[Stand]]] = defaultdict(lambda: defaultdict(list))
    for clash in _joined(_clashes(by_topic(known, schema), nodes, schema)):
        id = stable_id(clash.matter, clash.subject, sorted({repr(stand.position) for stand in clash.stands}), length=8)
        for stand in clash.stands:
            gathered[clash.matter, id][stand.position].append(stand)
    conflicts: dict[tuple[Side, ...], Conflict] = {}
    for (matter, id), stands in gathered.items():
        sides = tuple(_side(each, nodes) for each in stands.values())
        if matter not in ("denial", "total"):
            sides = tuple(
                sorted(sides, key=lambda side: (side.quote.date or "", side.quote.document, side.quote.start))
            )
        if not _is_settled(sides):
            # Two who are both "president and chief executive" are at odds once.
            conflicts.setdefault(sides, Conflict(id, _KINDS[matter], _about(matter, sides), sides))
    order = list(_KINDS.values())
    return sorted(
        conflicts.values(), key=lambda c: (order.index(c.kind), -max(nodes[n].importance for n in c.nodes), c.id)
    )


def _is_comparable(fact: StatedFact, nodes: Mapping[str, Node]) -> bool:
    relation, quote = fact
    dates = filter(None, (quote.date, quote.qualifiers.since, quote.qualifiers.until))
    return relation.source in nodes and relation.target in nodes and all(map(is_date, dates))


def _clashes(topics: Topics, nodes: Mapping[str, Node], schema: Schema) -> Iterator[Clash]:
    holdings: dict[str, list[Version]] = defaultdict(list)
    officers: dict[str, list[Version]] = defaultdict(list)
    for topic, versions in topics.items():
        source, type, target = topic
        declared = schema.get(type, RelationType())
        yield from kinds.denials(topic, topics, declared)
        yield from kinds.values(topic, versions, declared)
        if kinds.is_holding(topic):
            holdings[target] += versions
        elif kinds.is_post(topic) and nodes[source].type != "organization":
            officers[target] += versions
    for company, versions in holdings.items():
        yield from kinds.totals(company, topics, versions)
    for company, versions in officers.items():
        yield from kinds.posts(nodes[company], versions, nodes)


def _joined(clashes: Iterable[Clash]) -> Iterator[Clash]:
    """Three values that all exclude each other are one conflict, and not three."""
    alike = defaultdict(list)
    for clash in clashes:
        alike[clash.matter, clash.subject].append(clash)
    for (matter, subject), group in alike.items():
        pairs = {frozenset(stand.position for stand in clash.stands) for clash in group}
        sides = len(frozenset().union(*pairs))
        if matter == "total" or len(pairs) < comb(sides, 2):
            yield from group
        elif matter != "post" or sides <= _MOST_RIVALS:
            yield Clash(matter, subject, tuple(stand for clash in group for stand in clash.stands))


def _side(stands: Sequence[Stand], nodes: Mapping[str, Node]) -> Side:
    """The sentence that says most comes first."""
    stands = sorted(stands, key=lambda stand: -len(stand.version.value.stated))
    relation = stands[0].version.relation
    keys = {quote: stand.version.relation.key for stand in stands for quote in stand.quotes}
    return Side(relation, nodes[relation.source], nodes[relation.target], tuple(keys), tuple(keys.values()))


def _is_settled(sides: Sequence[Side]) -> bool:
    """One verdict has let them all stand."""
    verdicts = ({n for quote in side.quotes if quote.statement for n in quote.statement.upheld} for side in sides)
    return bool(set.intersection(*verdicts))


def _about(matter: Matter, sides: Sequence[Side]) -> Message:
    first = sides[0]
    if matter == "total":
        company = first.source if first.relation.type == "part_of" else first.target
        total = round(sum(side.relation.qualifiers.share or 0 for side in sides), 4)
        return Message("The shares in {name} add up to {total:g}%", name=company.name, total=total)
    if matter == "post":
        if title := min(filter(None, (side.relation.qualifiers.title for side in sides)), key=len, default=""):
            return Message("More than one holder of a post at {name}: {title}", name=first.target.name, title=title)
        return Message("More than one head of {name}", name=first.target.name)
    # A denial names the matter better than a claim, which may be of a purchase.
    named = sides[-1] if matter == "denial" else first
    fact = Message(
        "{source} {type:term} {target}", source=named.source.name, type=named.relation.type, target=named.target.name
    )
    match matter:
        case "denial":
            return Message("Stated and denied: {fact}", fact=fact)
        case "share":
            return Message("Different shares: {fact}", fact=fact)
        case "amount":
            return Message("Different sums: {fact}", fact=fact)
    return Message("Different dates: {fact}", fact=fact)
