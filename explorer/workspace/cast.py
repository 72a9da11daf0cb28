"""Who is in a folder: the parties and people who matter, and their documents."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from explorer.model.graph import PARTY_TO, Node, Relation, ends_of
from explorer.store.protocol import GraphStore

_LEAST_SHARE = 1 / 3
"""Of the documents. A few contracts among notes do not make a cast."""
_FOR_PARTIES = 0.8
_DOCUMENTS_EACH, _COMPANIONS_EACH, _TIES_EACH = 3, 8, 200
_ACTORS = ("person", "organization")


def cast(graph: GraphStore, limit: int) -> list[str]:
    """Node ids, the most important first; none if the folder has few parties."""
    ties = graph.relations_of_type([PARTY_TO])
    documents_of, parties_of = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for tie in ties:
        documents_of[tie.source].append(tie.target)
        parties_of[tie.target].append(tie.source)
    if not ties or len(parties_of) < _LEAST_SHARE * graph.counts().documents:
        return []
    nodes = graph.nodes(ends_of(ties))
    leaders = sorted(documents_of, key=lambda party: (-nodes[party].importance, party))
    chosen: dict[str, None] = {}
    for party in leaders:
        # A document with other parties in it shows more.
        documents = sorted(documents_of[party], key=lambda d: (-len(parties_of[d]), nodes[d].name, d))
        documents = documents[: _DOCUMENTS_EACH if len(leaders) < limit / _DOCUMENTS_EACH else 1]
        group = dict.fromkeys([party, *documents, *(other for d in documents for other in parties_of[d])])
        if len(chosen | group) > _FOR_PARTIES * limit and chosen:
            break
        chosen |= group
    shown = [party for party in leaders if party in chosen]
    facts = [relation for relation in graph.relations(shown, _TIES_EACH) if relation.is_fact]
    chosen |= dict.fromkeys(_companions(shown, facts, graph.nodes(ends_of(facts))))
    chosen |= dict.fromkeys(document for party in shown for document in documents_of[party][: 2 * _DOCUMENTS_EACH])
    return list(chosen)[:limit]


def _companions(parties: Sequence[str], facts: Sequence[Relation], nodes: Mapping[str, Node]) -> list[str]:
    """People and firms that a stated fact ties to a party: each party's first, then each one's second."""
    shown, turns = set(parties), Counter[str]()
    turn_of: dict[str, int] = {}
    for fact in sorted(facts, key=lambda fact: (fact.qualifiers.ended, fact.type != "leads", -fact.weight, fact.key)):
        party = fact.source if fact.source in shown else fact.target
        other = fact.other_end(party)
        if other not in shown and other not in turn_of and nodes[other].type in _ACTORS:
            turn_of[other] = turns[party]
            turns[party] += 1
    return sorted((other for other, turn in turn_of.items() if turn < _COMPANIONS_EACH), key=turn_of.__getitem__)
