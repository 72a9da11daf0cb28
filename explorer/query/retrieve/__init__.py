"""From a question to ranked passages and the graph behind them."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest
from typing import NamedTuple, get_args

from explorer.errors import InputError, ModelError
from explorer.llm.embeddings import Embedder
from explorer.messages import Message, sentences
from explorer.model.evidence import Document
from explorer.model.graph import Theme
from explorer.model.search import Filter, Hit, Mode, SearchResult
from explorer.query.retrieve import relevance
from explorer.query.retrieve.answering import answered
from explorer.query.retrieve.cases import as_indexed
from explorer.query.retrieve.explain import SIMILAR_MEANING, graph_behind, hit, matched_words
from explorer.query.retrieve.hybrid import Query, Ranking, rank
from explorer.query.retrieve.intent import content_tokens, is_broad
from explorer.query.retrieve.listing import Listing, with_copies
from explorer.query.retrieve.papers.catalogue import Catalogue
from explorer.query.retrieve.papers.picking import Picks
from explorer.query.retrieve.papers.wanted import Wanted
from explorer.query.retrieve.quoted import quoted_first
from explorer.query.retrieve.spotting import scan
from explorer.store.protocol import Store
from explorer.store.search_protocol import Vector
from explorer.store.snapshots import in_one_snapshot
from explorer.text import well_formed

__all__ = ["Retriever"]

_LONGEST_QUESTION = 2_000
_HITS_JUDGED = 5
_THEME_NODES = 4
_SPARE_FOR_CUT_OFF = 200


class _Found(NamedTuple):
    """A broad question has no `ranking`, and no sentence answers it."""

    hits: list[Hit]
    relevant: bool
    ranking: Ranking | None = None


class Retriever:
    """`embedder()` is None when the workspace has no vectors. Any thread may search."""

    def __init__(
        self,
        store: Store,
        embedder: Callable[[], Embedder | None],
        themes: Callable[[], Sequence[Theme]],
        ledger: Callable[[], Mapping[str, Document]],
    ) -> None:
        self._store, self._embedder, self._themes, self._ledger = store, embedder, themes, ledger
        self._catalogue: Catalogue | None = None
        self._chance_cosines: dict[str, float] = {}
        self._listing: Listing | None = None
        self._stored_embedder: tuple[int, Embedder | None] = -1, None

    @in_one_snapshot
    def search(
        self,
        question: str,
        *,
        mode: Mode = "hybrid",
        k: int = 10,
        within: Filter | None = None,
        max_distance: float | None = None,
    ) -> SearchResult:
        """`max_distance` leaves out passages whose cosine distance from the question, 0 to 2, is greater."""
        started = time.perf_counter()
        _check(question, mode, k, max_distance)
        text = well_formed(question[:_LONGEST_QUESTION])
        query = Query(text, k, within or None, self._store.search.totals())
        if len(question) > _LONGEST_QUESTION:
            query.warnings.append(
                Message("Only the first {count:,} characters of the question were used.", count=_LONGEST_QUESTION)
            )
        listing, within = self._current_listing(), within or Filter()
        query.within = listing.one_of_each(text, replace(within, undated=False))
        hits, relevant, ranking = self._find(query, mode, max_distance)
        if within.is_dated and listing.undated and within.undated:
            wider = Query(text, k, listing.one_of_each(text, within), query.totals)
            more, is_relevant, other = self._find(wider, mode, max_distance)
            hits = listing.then_undated(hits, more, k)
            if any(hit.undated for hit in hits):
                relevant, query.warnings, ranking = relevant or is_relevant, wider.warnings, other
        elif within.is_dated and listing.undated:
            query.warnings.append(Message("Files with no date were left out: {count:,}.", count=listing.undated))
        hits = listing.described(hits)
        graph = graph_behind(self._store, hits)
        hits, answers, silent = answered(self._store.search, replace(ranking, hits=hits)) if ranking else (hits, (), ())
        elapsed_ms, warnings = round((time.perf_counter() - started) * 1000, 2), tuple(dict.fromkeys(query.warnings))
        return SearchResult(
            question, tuple(hits), graph, elapsed_ms, relevant, warnings, answers if relevant else (), silent
        )

    def asking(self, question: str, k: int, warnings: list[str]) -> Callable[[Filter], Ranking]:
        """Ranks for one question within one filter after another, and embeds it once. Rank in a snapshot."""
        _check(question, "hybrid", k, None)
        query = Query(
            well_formed(question[:_LONGEST_QUESTION]), k, None, self._store.search.totals(), warnings=warnings
        )
        query.embed = cache(partial(self._embed, query, required=False))

        def ranked(within: Filter) -> Ranking:
            scoped = replace(query, within=within, totals=self._store.search.totals())
            return rank(self._store, self._current_catalogue(), scoped)

        return ranked

    def _current_catalogue(self) -> Catalogue:
        catalogue, ledger = self._catalogue, self._ledger()
        if catalogue is None or catalogue.ledger is not ledger:
            catalogue = self._catalogue = Catalogue(self._store, ledger, catalogue)
        return catalogue

    def _current_listing(self) -> Listing:
        listing = self._listing
        if listing is None or listing.revision != self._store.revision():
            listing = self._listing = Listing(self._store)
        return listing

    def _current_embedder(self) -> Embedder | None:
        """A model is recorded before its first vector, and that makes a revision."""
        known, revision = self._stored_embedder, self._store.revision()
        if known[0] != revision or not known[1]:
            known = self._stored_embedder = revision, self._embedder()
        return known[1]

    def _find(self, query: Query, mode: Mode, max_distance: float | None) -> _Found:
        if not query.totals.passages:
            query.warnings.append(Message("The workspace has no text to search yet."))
            return _Found([], False)
        if mode in ("hybrid", "vector") or max_distance is not None:
            query.embed = cache(partial(self._embed, query, required=mode == "vector"))
        if max_distance is not None:
            query.least_cosine = 1 - max_distance - 1e-6
            if query.vector is None:
                query.warnings.append(Message("The distance cut-off needs vectors, and was not applied."))
        if mode in ("hybrid", "graph") and is_broad(query.text) and (hits := self._by_theme(query)):
            return _Found(hits, True)
        asked, index = query.text, self._store.search
        if mode in ("keyword", "vector"):
            text = as_indexed(asked, index, every_case=mode == "keyword")
            wanted = Wanted(index, query.totals.passages, Picks(asked), text)
            ranking = Ranking(self._by_one_index(query, text, mode), wanted, Picks(asked), text)
        else:
            ranking = rank(self._store, self._current_catalogue(), query, graph_only=mode == "graph")
        hits = ranking.hits
        if mode in ("hybrid", "keyword") and max_distance is None:
            hits = quoted_first(self._store, asked, hits, query.k, query.within)
        if not hits:
            if with_copies(query.within) or (max_distance is not None and query.vector is not None):
                query.warnings.append(Message("No passage that matches is within the filters."))
            elif mode == "graph":
                query.warnings.append(Message("The question names nothing in the graph. Try the hybrid mode."))
            return _Found([], False)
        best = [hit.passage for hit in hits[:_HITS_JUDGED]]
        papers, is_pointed = ranking.papers, ranking.picks.is_pointed
        text, vector = (
            (ranking.wanted.question, papers.vector) if papers and is_pointed else (ranking.question, query.vector)
        )
        is_near = mode == "graph" or relevance.is_relevant(
            index, query.totals.passages, text, best, vector, query.chance_cosine, in_papers=bool(papers)
        )
        # A question that names a document of the folder is about the folder, whatever else it asks.
        return _Found(hits, is_near or (is_pointed and bool(ranking.picks.names)), replace(ranking, is_near=is_near))

    def _embed(self, query: Query, text: str, *, required: bool) -> Vector | None:
        passages, embedded, _, dimensions = query.totals
        try:
            embedder = self._current_embedder() if embedded else None
            if embedder is None:
                raise ModelError("The workspace has no vectors yet: ingest it with vectors to search by meaning.")
            vector: Vector = embedder.embed([text])[0]
            if len(vector) != dimensions:
                raise ModelError(
                    "The workspace's vectors were not made by {model}. Embed it again.", model=embedder.name
                )
            if embedder.name not in self._chance_cosines:
                self._chance_cosines[embedder.name] = relevance.chance_cosine(embedder)
        except ModelError as error:
            if required:
                raise
            query.warnings.append(sentences(error, Message("Vectors were not used.")))
            return None
        query.chance_cosine = self._chance_cosines[embedder.name]
        if embedded < passages:
            query.warnings.append(
                Message("Only {done:,} of {total:,} passages have vectors so far.", done=embedded, total=passages)
            )
        return vector

    def _by_one_index(self, query: Query, text: str, mode: Mode) -> list[Hit]:
        index, words = self._store.search, scan(text)
        terms = list(dict.fromkeys(word.token for word in words))
        if mode == "vector" and query.vector is not None:
            scores = index.nearest(query.vector, query.k, query.within)
        else:
            spare = 0 if query.vector is None else _SPARE_FOR_CUT_OFF
            scores = index.keyword([terms], query.k + spare, query.within)[0]
        measures = index.measure(list(scores), terms, query.vector)
        rows = (~(measures.cosines < query.least_cosine)).nonzero()[0][: query.k].tolist()
        passages = self._store.evidence.passages([measures.ids[row] for row in rows])
        telling = set(content_tokens(text))
        hits = []
        for row in rows:
            if passage := passages.get(measures.ids[row]):
                held = {term for term, count in zip(terms, measures.counts[row].tolist(), strict=True) if count}
                shown = held & telling if held & telling or mode == "vector" else held
                labels = [SIMILAR_MEANING] * (mode == "vector") + matched_words(text, words, shown)
                hits.append(hit(passage, scores[passage.id], labels))
        return hits

    def _by_theme(self, query: Query) -> list[Hit]:
        """The key passage of each theme, the weightiest first, then the second of each, and so on."""
        themes = self._themes()
        ids = list(dict.fromkeys(id_ for theme in themes for id_ in theme.passages))
        measures = self._store.search.measure(ids, [], query.vector, with_copies(query.within))
        far = (measures.cosines < query.least_cosine).tolist()
        allowed = {id_ for id_, is_far in zip(measures.ids, far, strict=True) if not is_far}
        chosen: dict[str, Theme] = {}
        for turn in zip_longest(*([(id_, theme) for id_ in theme.passages if id_ in allowed] for theme in themes)):
            for id_, theme in filter(None, turn):
                if len(chosen) < query.k:
                    chosen.setdefault(id_, theme)
        passages = self._store.evidence.passages(chosen)
        mentions = self._store.search.mentions_in(chosen)
        hits = []
        for place, (id_, theme) in enumerate(chosen.items(), 1):
            named = {mention.node.id for mention in mentions.get(id_, ()) if mention.node}
            nodes = tuple(node for node in theme.nodes if node in named)[:_THEME_NODES]
            if id_ in passages:
                hits.append(Hit(passages[id_], 1 / place, (f"theme: {theme.label}",), nodes))
        return hits


def _check(question: str, mode: Mode, k: int, max_distance: float | None) -> None:
    if not question.strip():
        raise InputError("The question is empty.")
    if mode not in get_args(Mode):
        raise InputError(
            "There is no search mode {mode}. Choose from {known}.", mode=repr(mode), known=list(get_args(Mode))
        )
    if k < 1:
        raise InputError("Ask for one passage at least.")
    if max_distance is not None and not 0 <= max_distance <= 2:
        raise InputError("The distance cut-off must be from 0 to 2.")
