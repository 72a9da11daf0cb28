"""What a folder is about: communities of its main entities, each with a label and key passages."""

import math
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from explorer.errors import WorkspaceError
from explorer.ingest.refine_themes import with_summaries
from explorer.lang.tokens import tokens
from explorer.model.graph import LABEL_JOINT, PARTY_TO, Node, Quote, Theme
from explorer.store.protocol import Record, Store
from explorer.text import shortened, stable_id

_KIND, _KEY = "cache", "themes"
_METHOD = 2
_MOST_NODES = 1_200
_FEW_ENTITIES = 20
_MOST_THEMES = 24
_MENTIONS_EACH, _MOST_MENTIONS = 600, 120_000
_SAVING_SECONDS = 2
_RESOLUTION = 1.4
_KEY_PASSAGES = 5
_FITNESS = {"organization": 1.3, "location": 0.6, "tag": 0.6}
"""How well a type of node names a subject: a place or a tag is more often its setting."""
_PARTY_FITNESS = 10
"""Papers are first of all about their parties, whichever terms they repeat more."""
_LABEL_NAMES = 3
_LABEL_LENGTH = 64


def themes(store: Store) -> list[Theme]:
    """The weightiest first. A node is in one theme at most. Summaries are there only if an LLM has written them."""
    return store.snapshot(lambda: with_summaries(store, _cached_themes(store)))


def _cached_themes(store: Store) -> list[Theme]:
    revision = store.revision()
    nodes = _main_nodes(store)
    basis = stable_id(_METHOD, *((node.id, node.name, node.mentions) for node in nodes))
    cached = store.records.get(_KIND, _KEY)
    if isinstance(cached, dict) and cached.get("basis") == basis:
        return [Theme(id, label, tuple(members), tuple(keys)) for id, label, members, keys in cached["themes"]]
    found = _find(store, nodes) if nodes else []
    if found:
        store.after_snapshot(lambda: _briefly_await(lambda: _remember(store, revision, basis, found)))
    return found


def _briefly_await(work: Callable[[], None]) -> None:
    """A program's first write looks the whole file over, which for gigabytes takes longer than finding the themes."""
    thread = threading.Thread(target=work, name="themes", daemon=True)
    thread.start()
    thread.join(_SAVING_SECONDS)


def _remember(store: Store, revision: int, basis: str, found: Sequence[Theme]) -> None:
    # A workspace that is read-only or busy still has themes.
    with suppress(WorkspaceError):
        if store.revision() == revision:
            rows = [(theme.id, theme.label, theme.nodes, theme.passages) for theme in found]
            store.records.put([Record(_KIND, _KEY, {"basis": basis, "themes": rows})])
            if store.revision() != revision:
                forget_themes(store)


def forget_themes(store: Store) -> None:
    """Call this when the graph changes: the labels may hold text that has been removed."""
    store.records.delete(_KIND, [_KEY])


def _main_nodes(store: Store) -> list[Node]:
    nodes = store.graph.top_nodes(_MOST_NODES, roles=("entity", "tag"))
    if sum(node.role == "entity" for node in nodes) < _FEW_ENTITIES:
        nodes += store.graph.top_nodes(_MOST_NODES - len(nodes), roles=("document", "section"))
    return nodes


def _find(store: Store, nodes: Sequence[Node]) -> list[Theme]:
    from explorer.graph.affinity import affinities
    from explorer.graph.communities import find_communities

    by_id = {node.id: node for node in nodes}
    mentions = store.graph.mentions(by_id, _mentions_each(nodes))
    edges = affinities(mentions, store.graph.relations_among(by_id))
    groups = [group for group in find_communities(by_id, edges, _RESOLUTION) if len(group) > 1]
    home = {node: index for index, group in enumerate(groups) for node in group}
    titles = {document.path: document.title for document in store.evidence.documents()}
    telling = _telling(by_id, mentions, home, titles)
    for party in {tie.source for tie in store.graph.relations_of_type([PARTY_TO])} & telling.keys():
        telling[party] *= _PARTY_FITNESS
    groups.sort(key=lambda group: -sum(telling[node] for node in group))

    crowds = Counter(passage for quotes in mentions.values() for passage in {quote.passage for quote in quotes})
    found: list[Theme] = []
    for group in groups[:_MOST_THEMES]:
        group.sort(key=lambda node: (-telling[node], node))
        label = _label([by_id[node] for node in group], {theme.label for theme in found})
        passages = _key_passages(group, mentions, telling, crowds)
        found.append(Theme(stable_id("theme", group[0]), label, tuple(group), passages))
    return found


def _mentions_each(nodes: Sequence[Node]) -> int:
    """Fewer in a very large folder, where all of the main nodes have thousands."""
    each = _MENTIONS_EACH
    while sum(min(node.mentions, each) for node in nodes) > _MOST_MENTIONS:
        each = each * 3 // 4
    return each


def _telling(
    nodes: Mapping[str, Node],
    mentions: Mapping[str, Sequence[Quote]],
    home: Mapping[str, int],
    titles: Mapping[str, str],
) -> dict[str, float]:
    """How well each node stands for its theme: much used in the theme's documents and titles, and little elsewhere."""
    uses = {node: Counter(quote.document for quote in mentions.get(node, ())) for node in home}
    rarity = {node: math.log1p(len(titles) / max(nodes[node].documents, 1)) for node in home}
    topics: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for node, theme in home.items():
        for document, count in uses[node].items():
            topics[document][theme] += math.log1p(count) * rarity[node]
    leading = {document: max(weights.values()) for document, weights in topics.items()}
    title_words = {document: set(tokens(titles.get(document, ""))) for document in topics}

    telling = {}
    for node, theme in home.items():
        words, coverage, loyal = set(tokens(nodes[node].name)), 0.0, 0.0
        for document, count in uses[node].items():
            share = (topics[document][theme] / leading[document]) ** 2
            in_title = len(words) / len(title_words[document]) if words and words <= title_words[document] else 0
            coverage += share * math.log1p(count) ** 1.5 * (1 + 4 * in_title)
            loyal += share
        loyalty = loyal / max(nodes[node].documents, len(uses[node]), 1)
        fitness = _FITNESS.get(nodes[node].type, 1.0) / max(1, len(nodes[node].name.split()) / 3)
        telling[node] = 0.01 + math.sqrt(coverage) * loyalty**0.6 * fitness
    return telling


def _label(members: Sequence[Node], taken: set[str]) -> str:
    """The most telling names that do not repeat each other's words."""
    names: list[str] = []
    said: list[set[str]] = []
    for node in members[: 2 * _LABEL_NAMES]:
        name, stems = shortened(node.name, _LABEL_LENGTH), set(tokens(node.name))
        repeats = stems and any(stems <= earlier or earlier <= stems for earlier in said)
        if not repeats and len(LABEL_JOINT.join([*names, name])) <= _LABEL_LENGTH:
            names.append(name)
            said.append(stems)
        if len(names) == _LABEL_NAMES:
            break
    label = LABEL_JOINT.join(names)
    numbered = (f"{label} ({number})" for number in range(2, len(taken) + 3))
    return label if label not in taken else next(other for other in numbered if other not in taken)


def _key_passages(
    group: Sequence[str], mentions: Mapping[str, Sequence[Quote]], telling: Mapping[str, float], crowds: Counter[str]
) -> tuple[str, ...]:
    """Passages that dwell on the theme, from different documents where there are several.

    `crowds` counts the nodes in each passage: a table of contents names much of every theme, and tells of none.
    """
    scores: defaultdict[tuple[str, str], float] = defaultdict(float)
    for rank, node in enumerate(group):
        places = Counter((quote.document, quote.passage) for quote in mentions.get(node, ()) if quote.passage)
        for place, count in places.items():
            scores[place] += telling[node] * math.log1p(count) / math.sqrt((1 + rank) * (3 + crowds[place[1]]))
    chosen: list[str] = []
    used: Counter[str] = Counter()
    while scores and len(chosen) < _KEY_PASSAGES:
        document, passage = best = min(scores, key=lambda place: (-scores[place] / (1 + used[place[0]]), place))
        del scores[best]
        used[document] += 1
        chosen.append(passage)
    return tuple(chosen)
