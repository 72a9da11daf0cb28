"""Why each passage was found, and the part of the graph behind them all."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from explorer.messages import Message
from explorer.model.evidence import Passage
from explorer.model.graph import Relation, Subgraph, ends_of
from explorer.model.search import Hit
from explorer.query.retrieve.chains import ChainSearch
from explorer.query.retrieve.names import Lead
from explorer.query.retrieve.spotting import Word
from explorer.store.protocol import Store
from explorer.text import is_han

SIMILAR_MEANING = Message("similar meaning")

_MOST_REASONS = 5
_HITS_DRAWN = 5
_RELATIONS_READ = 120
_MOST_NODES = 30
_FEW_NODES = 12


def matched_words(question: str, words: Sequence[Word], held: Collection[str], skip: Sequence[Lead] = ()) -> list[str]:
    """The question's own spelling of the tokens in `held`, apart from those inside the skipped names."""
    spans: list[tuple[int, int]] = []
    for word in words:
        if word.token in held and not any(name.start <= word.start < name.end for name in skip):
            # Pairs of Chinese characters overlap, and read better joined.
            start = spans.pop()[0] if spans and is_han(word.token) and word.start < spans[-1][1] else word.start
            spans.append((start, word.end))
    return [question[start:end] for start, end in spans]


def hit(passage: Passage, score: float, labels: Iterable[str], names: Iterable[Lead] = ()) -> Hit:
    why = list({label.casefold(): _tidied(label) for label in labels}.values())[:_MOST_REASONS]
    return Hit(passage, score, tuple(why), tuple(dict.fromkeys(node.id for name in names for node in name.nodes[:1])))


def _tidied(label: str) -> str:
    return label if isinstance(label, Message) else " ".join(label.split())


def link_to(search: ChainSearch, passage: str) -> Lead | None:
    """The name that led to it from another passage."""
    pool, strength = search.pool, partial(_strength, search, passage)
    sources = search.reached_from.get(pool.row_of[passage], ())
    earlier = (lead for source in sources for lead in search.leads[pool.ids[source]])
    return max(
        (lead for lead in earlier if strength(lead) and not search.reading.is_asked(lead)), key=strength, default=None
    )


def _strength(search: ChainSearch, passage: str, lead: Lead) -> float:
    is_subject = any(key in lead.keys for key in search.pool.subject_keys[search.pool.row_of[passage]])
    return lead.rarity * lead.certainty * (2 if is_subject else passage in lead.holders)


def chain_hit(search: ChainSearch, question: str, telling: set[str], passage: Passage, chance: float) -> Hit:
    """The reasons, in order: the question's names, the name that led here from another passage, and other words."""
    pool, row, strength = search.pool, search.pool.row_of[passage.id], partial(_strength, search, passage.id)
    held_names = zip(search.names, pool.holds_name[row].tolist(), strict=True)
    asked = [name for name, is_held in held_names if is_held or strength(name)]
    bridge = link_to(search, passage.id)
    names = [*asked[:3], *([bridge] if bridge else [])]
    if not names and (edge := max(search.neighbours, key=lambda pair: strength(pair[1]), default=None)):
        names = list(edge) if strength(edge[1]) else []
    held = {term for term, is_held in zip(pool.terms, pool.holds_term[row].tolist(), strict=True) if is_held}
    labels = [name.nodes[0].name if name.nodes else name.label for name in names]
    labels += matched_words(question, search.words, held & telling, asked)
    return hit(passage, chance, labels or [SIMILAR_MEANING], names)


def graph_behind(store: Store, hits: Sequence[Hit]) -> Subgraph:
    """Only relations stated in the hits are drawn, so whatever filter the hits pass, the edges pass too."""
    drawn = hits[:_HITS_DRAWN]
    if not drawn:
        return Subgraph()
    focus = dict.fromkeys(node for hit in hits[: 2 * _HITS_DRAWN] for node in hit.nodes)
    stated = store.search.stated_in([hit.passage.id for hit in drawn], _RELATIONS_READ)

    def ends_in_focus(relation: Relation) -> int:
        return (relation.source in focus) + (relation.target in focus)

    chosen = dict(focus)
    for relation in sorted(stated, key=lambda relation: -min(2, ends_in_focus(relation) * (1 + relation.is_fact))):
        if len(chosen) + 2 <= (_MOST_NODES if ends_in_focus(relation) else _FEW_NODES):
            chosen |= dict.fromkeys((relation.source, relation.target))
    nodes = store.graph.nodes(chosen)
    relations = tuple(relation for relation in stated if relation.source in nodes and relation.target in nodes)
    total = len({*nodes, *ends_of(stated)})
    return Subgraph(tuple(nodes[id_] for id_ in chosen if id_ in nodes), relations, total)
