"""Hybrid ranking: chains among short texts, and close reading inside long papers."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from statistics import mean

from explorer.lang.search_words import search_words
from explorer.model.search import Filter, Hit
from explorer.query.retrieve.cases import as_indexed
from explorer.query.retrieve.chains import SEEDS, ChainSearch
from explorer.query.retrieve.explain import SIMILAR_MEANING, chain_hit, link_to, matched_words
from explorer.query.retrieve.intent import content_tokens
from explorer.query.retrieve.papers.amendments import amendments_first
from explorer.query.retrieve.papers.catalogue import Catalogue
from explorer.query.retrieve.papers.picking import Picks, pick
from explorer.query.retrieve.papers.ranking import PaperSearch
from explorer.query.retrieve.papers.sentences import text_of
from explorer.query.retrieve.papers.wanted import Wanted
from explorer.query.retrieve.spotting import scan
from explorer.store.protocol import Store
from explorer.store.search_protocol import Totals, Vector

NESTED = re.compile(search_words().nested, re.IGNORECASE)

_SOUNDINGS = 6
_SHALLOW, _DEEP, _PICKED_NOTE = 0.25, 0.75, 0.5
# A long paper names many things in passing, so one of its passages seldom leads on to another.
_ONWARD_FROM_NAME, _ONWARD_WHEN_NESTED = 0.12, 0.6
_SURE_STEP = 0.3


@dataclass(slots=True)
class Query:
    """`embed` gives a text's vector, or None if the search has none. A text is embedded only when it is needed."""

    text: str
    k: int
    within: Filter | None
    totals: Totals
    embed: Callable[[str], Vector | None] = lambda text: None
    chance_cosine: float = 0.0
    least_cosine: float = -2.0
    warnings: list[str] = field(default_factory=list)

    @property
    def vector(self) -> Vector | None:
        return self.embed(self.text)


@dataclass(frozen=True, slots=True)
class Ranking:
    """`question` is in the spellings that the index has.

    By passage id, `links` has the name that surely led to it from another hit, and `amending` the rule that it changes.
    """

    hits: list[Hit]
    wanted: Wanted
    picks: Picks
    question: str = ""
    papers: PaperSearch | None = None
    links: Mapping[str, str] = field(default_factory=dict)
    amending: Mapping[str, str] = field(default_factory=dict)
    is_near: bool = True
    """Whether the hits have anything to do with what picks the passage."""


def rank(store: Store, catalogue: Catalogue, query: Query, *, graph_only: bool = False) -> Ranking:
    index, whole = store.search, as_indexed(query.text, store.search, every_case=False)
    picks = Picks(query.text) if graph_only else pick(catalogue, query.text, catalogue.allowed(query.within))
    rest = whole if picks.rest == query.text else as_indexed(picks.rest, index, every_case=False)
    wanted = Wanted(index, query.totals.passages, picks, rest)
    depth = 0 if graph_only else _depth(store, catalogue, query, picks, wanted)
    papers = paper_search(store, catalogue, query, picks, wanted) if depth >= _SHALLOW else None
    starts = _near_enough(store, query, papers.chances()) if papers else {}
    is_deep = depth >= _DEEP
    asked, vector = (rest, papers.vector) if papers and is_deep else (whole, query.vector)
    search = ChainSearch(
        store,
        query.totals,
        asked,
        query.vector if query.least_cosine > -1 else vector,
        query.within,
        seeds=max(SEEDS, query.k),
        least_cosine=query.least_cosine,
        graph_only=graph_only,
        starts=starts if is_deep else None,
    )
    chained = search.chances(_onward(search, query.text, picks) if is_deep else 1).tolist()
    chances = dict(zip(search.pool.ids, chained, strict=True))
    if starts and not is_deep:
        search.pool.admit(starts, len(starts))
        chances = {id_: (1 - depth) * chances.get(id_, 0) + depth * starts.get(id_, 0) for id_ in search.pool.ids}
    ranked = sorted(chances, key=lambda id_: -chances[id_])
    best = _each_heard(ranked, picks, papers)[: query.k] if papers else ranked[: query.k]
    passages, telling = store.evidence.passages(best), set(content_tokens(asked))
    scores = sorted((chances[id_] for id_ in best), reverse=True)
    found = zip(best, scores, strict=True)
    hits = [chain_hit(search, asked, telling, passages[id_], score) for id_, score in found if id_ in passages]
    if is_deep:
        hits = [_explained(hit, query.text, catalogue, picks, wanted) for hit in hits]
    links = {id_: link.label for id_ in best if chances[id_] >= _SURE_STEP and (link := link_to(search, id_))}
    hits, amending = amendments_first(store, catalogue, hits, wanted, query.within)
    return Ranking(hits[: query.k], wanted, picks, whole, papers, links, amending)


def paper_search(store: Store, catalogue: Catalogue, query: Query, picks: Picks, wanted: Wanted) -> PaperSearch:
    vector = query.embed(picks.rest)
    return PaperSearch(store, catalogue, query.totals, picks, wanted, vector, query.within, k=query.k)


def _depth(store: Store, catalogue: Catalogue, query: Query, picks: Picks, wanted: Wanted) -> float:
    """From 0 where the question lands among notes, to 1 where it lands in long papers."""
    if picks.is_scoped:
        return 1
    picked = max([_PICKED_NOTE * picks.is_pointed, *catalogue.depths(picks.best[:_SOUNDINGS]).values()])
    if picked:
        return picked
    ids = store.search.keyword([wanted.terms], _SOUNDINGS, query.within)[0]
    if len(ids) < _SOUNDINGS and query.vector is not None:
        ids |= store.search.nearest(query.vector, _SOUNDINGS - len(ids), query.within)
    paths = [passage.document for passage in store.evidence.passages(ids).values()]
    return mean(map(catalogue.depths(paths).__getitem__, paths)) if paths else 0


def _onward(search: ChainSearch, question: str, picks: Picks) -> float:
    if picks.is_pointed:
        return 0
    if NESTED.search(question):
        return _ONWARD_WHEN_NESTED
    return _ONWARD_FROM_NAME if picks.names or any(name.certainty == 1 for name in search.names) else 0


def _near_enough(store: Store, query: Query, chances: dict[str, float]) -> dict[str, float]:
    if query.least_cosine <= -1:
        return chances
    measures = store.search.measure(list(chances), [], query.vector)
    far = (measures.cosines < query.least_cosine).tolist()
    return {id_: chances[id_] for id_, is_far in zip(measures.ids, far, strict=True) if not is_far}


def _each_heard(ranked: Sequence[str], picks: Picks, papers: PaperSearch) -> list[str]:
    """After the best passage comes the best of each other document that is due a hit."""
    documents = dict(zip(papers.ids, papers.documents, strict=True))
    firsts = {documents.get(id_): id_ for id_ in reversed(ranked)}
    due = {firsts[path] for path in picks.heard if path in firsts} if len(picks.heard) > 1 else set()
    return list(dict.fromkeys(chain(ranked[:1], filter(due.__contains__, ranked), ranked)))


def _explained(hit: Hit, question: str, catalogue: Catalogue, picks: Picks, wanted: Wanted) -> Hit:
    """With the words that picked its document, and the analyst's words that it has in other terms."""
    document = catalogue.ledger.get(hit.passage.document) if hit.passage.document in picks.gaps else None
    text = text_of(hit.passage)
    said = (own for own in wanted.bridges if any(f" {phrase} " in text.key + text.path for phrase in own.written))
    bridged = matched_words(wanted.question, wanted.words, {token for own in said for token in own.asked})
    why = [label for label in (*hit.why, *bridged) if label != SIMILAR_MEANING]
    named = (
        [party for party in document.parties if set(content_tokens(party.name)) & set(picks.names)] if document else []
    )
    by_card = [party.name for party in named] or [" ".join(matched_words(question, scan(question), picks.names))]
    labels = {label.casefold(): label for label in (*(why or hit.why)[:4], *(by_card if document else ())) if label}
    nodes = dict.fromkeys(filter(None, (*hit.nodes, *(party.node for party in named))))
    return replace(hit, why=tuple(islice(labels.values(), 5)), nodes=tuple(nodes))
