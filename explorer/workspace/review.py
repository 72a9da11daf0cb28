"""Which pairs of nodes to ask the user about, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from explorer.edits.journal import all_edits
from explorer.lang import ANY, language_of
from explorer.lang.found import ORGANIZATION, PERSON
from explorer.lang.spelling import name_words
from explorer.model.graph import Node
from explorer.store.protocol import Store

Pair = tuple[Node, Node]

_MOST_SEARCHED = 3_000
"""Short names are sought among this many of the most important people and firms."""

_NAMED = (PERSON, ORGANIZATION, "location")


def likely_merges(store: Store, limit: int) -> list[Pair]:
    """Names come before terms. A node's second and third question count for less, so that one cannot fill the list."""
    answered = {
        frozenset(anchor.node for anchor in edit.nodes)
        for edit in all_edits(store)
        if edit.kind in ("dismiss", "split") and not edit.undone
    }
    pairs = {
        (a, b) if (-a.importance, a.id) < (-b.importance, b.id) else (b, a)
        for a, b in (*_lookalikes(store, limit), *_short_names(store))
        if frozenset((a.id, b.id)) not in answered and _can_be_answered(a, b)
    }
    asked: Counter[str] = Counter()
    ranks, questions = {}, set[tuple[str, str]]()
    for a, b in sorted(pairs, key=lambda pair: (-pair[1].importance, pair[0].id, pair[1].id)):
        # Each file has its own "Kaldor". The next is asked about when this one is answered.
        if (a.id, b.name) in questions and " " not in b.name:
            continue
        questions.add((a.id, b.name))
        asked[a.id] += 1
        ranks[a, b] = (a.type not in _NAMED, a.type != b.type, -(a.importance + b.importance) / asked[a.id] ** 2)
    return sorted(ranks, key=ranks.__getitem__)[:limit]


def _can_be_answered(a: Node, b: Node) -> bool:
    """Nothing tells whether one file's "Dan" is another's."""
    is_bare = (" " not in node.name and language_of(node.name).script.spaced for node in (a, b))
    return PERSON not in (a.type, b.type) or not all(is_bare)


def _lookalikes(store: Store, limit: int) -> Iterator[Pair]:
    doubtful = store.graph.nodes_with_lookalikes(max(10 * limit, 500))
    others = store.graph.nodes({other for node in doubtful for other in node.lookalikes})
    return ((node, others[other]) for node in doubtful for other in node.lookalikes if other in others)


def _short_names(store: Store) -> Iterator[Pair]:
    """As "Mr. Kaldor" and the only Imre Kaldor, or "Norvik" and Norvik Holdings. Identity never compares these."""
    nodes = store.graph.top_nodes(_MOST_SEARCHED, types=(PERSON, ORGANIZATION))
    own_words = {node: name_words(node.name, node.type) for node in nodes}
    fuller: dict[tuple[str, tuple[str, ...]], list[Node]] = defaultdict(list)
    for node, own in own_words.items():
        if len(own) > 1 and node.type == PERSON:
            fuller[PERSON, own[-2:-1] if own[-1] in ANY.names.generations else own[-1:]].append(node)
        elif len(own) > 1 and own[-1] in ANY.names.company_words:
            fuller[ORGANIZATION, own[:-1]].append(node)
    given_names = {own[:1] for node, own in own_words.items() if len(own) > 1 and node.type == PERSON}
    for node, own in own_words.items():
        if len(meant := fuller.get((node.type, own), [])) == 1 and own not in given_names:
            yield meant[0], node
