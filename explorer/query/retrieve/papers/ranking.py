"""Ranks the passages of long papers: roughly from the index, and then the best of them by their sentences."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from explorer.model.evidence import Passage
from explorer.model.search import Filter
from explorer.query.retrieve import weights
from explorer.query.retrieve.papers.catalogue import Catalogue
from explorer.query.retrieve.papers.close import close_signals
from explorer.query.retrieve.papers.picking import Picks
from explorer.query.retrieve.papers.sentences import text_of
from explorer.query.retrieve.papers.wanted import Column, Wanted
from explorer.query.retrieve.signals import Signals, softmax, weighed
from explorer.store.protocol import Store
from explorer.store.search_protocol import LENGTH_WEIGHT, SATURATION, Totals, Vector

READ_CLOSELY = 24

_SEEDS, _OUTSIDE_SEEDS = 40, 10
_MOST_READ_WHOLE = 1_500
_WORTH_READING = -3.0
_GAP_WEIGHT, _NOT_PICKED, _ONLY_NAMED = 1.5, -14.0, -1.0
_SAME_PLACE, _SAME_DOCUMENT = 0.8, 0.15
_COSINE_SCALE = 10
_FEW_TOKENS = 30


class PaperSearch:
    """Arrays have a row for each candidate. A document's rows follow each other as its passages do."""

    def __init__(
        self,
        store: Store,
        catalogue: Catalogue,
        totals: Totals,
        picks: Picks,
        wanted: Wanted,
        vector: Vector | None,
        within: Filter | None = None,
        *,
        k: int = 10,
    ) -> None:
        self._store, self._catalogue, self._totals = store, catalogue, totals
        self.picks, self.wanted, self.vector, self._within = picks, wanted, vector, within
        self.passages: dict[str, Passage] = {}
        self._k = k
        places = self._candidates()
        measures = store.search.measure(list(places), [*wanted.phrases, *picks.names], vector, within)
        self.ids = measures.ids
        self.documents = [places[id_][0] for id_ in self.ids]
        self._ordinals = np.array([places[id_][1] for id_ in self.ids], np.intp)
        self._counts, names = np.hsplit(measures.counts, [len(wanted.phrases)])
        self._lengths, self._cosines = measures.lengths, measures.cosines
        is_picked = np.array([path in picks.gaps for path in self.documents], np.bool_)
        # A passage elsewhere that names the same firm may still be the one, unless the question points at a paper.
        is_named = 2 * (names > 0).sum(axis=1) >= len(picks.names)
        outside = _NOT_PICKED if picks.is_pointed else np.where(is_named, _ONLY_NAMED, _NOT_PICKED)
        gaps = np.array([picks.gaps.get(path, _NOT_PICKED) for path in self.documents], np.float32)
        self.priors: Column = (
            np.maximum(_GAP_WEIGHT * gaps, outside if picks.names or picks.is_scoped else _NOT_PICKED / 4)
            if picks.gaps
            else np.zeros(len(gaps), np.float32)
        )
        self.inside = is_picked & (gaps > _WORTH_READING) if picks.gaps else ~is_picked
        if self._read_whole > _FEW_TOKENS // 3:
            wanted.narrow(self._counts[self.inside])
        self.rough = self._rough() if self.ids else {}

    def chances(self) -> dict[str, float]:
        """By passage id, the best first."""
        if not self.ids:
            return {}
        rough = softmax(weighed(self.rough, weights.ROUGH) + self.priors)
        rows = self.shortlist(rough)
        close = softmax(self._spread_out(weighed(self.close(rows), weights.CLOSE) + self.priors[rows], rows))
        others = np.setdiff1d(np.argsort(-rough, kind="stable")[: self._k + len(rows)], rows, assume_unique=True)
        # What was not read closely keeps its order, below all that was.
        tail = rough[others] * min(1, close.min() / (rough[others].max(initial=0) + 1e-30))
        found = zip([*rows, *others.tolist()], [*close.tolist(), *tail.tolist()], strict=True)
        return {self.ids[row]: chance for row, chance in sorted(found, key=lambda pair: -pair[1])}

    def _spread_out(self, scores: NDArray[np.float64], rows: Sequence[int]) -> NDArray[np.float64]:
        """In running text, passages beside a better one lead to the same place, so they give way to other places."""
        documents, ordinals = np.array(self.documents)[rows], self._ordinals[rows]
        is_left = np.ones(len(rows), np.bool_)
        for _ in rows if self._running else ():
            best = np.where(is_left, scores, -np.inf).argmax()
            is_left[best] = False
            costs = _SAME_DOCUMENT + _SAME_PLACE * (abs(ordinals - ordinals[best]) <= 2)
            scores = scores - self._running * costs * (is_left & (documents == documents[best]))
        return scores

    def shortlist(self, rough: NDArray[np.float64], size: int = READ_CLOSELY) -> list[int]:
        """The best rows, and the best of each document that is due a hit."""
        ranked = np.argsort(-rough, kind="stable").tolist()
        rows, due = ranked[:size], dict.fromkeys(self.picks.heard[: self._k], 2)
        for row in ranked if len(due) > 1 else ():
            if due.get(self.documents[row]):
                due[self.documents[row]] -= 1
                rows.append(row)
        return list(dict.fromkeys(rows))

    def presence(self) -> dict[str, float]:
        """How much of the question the picked documents hold."""
        wanted = self.wanted
        holds = (self._counts[self.inside] > 0).astype(np.float32)
        anywhere = holds.max(axis=0, keepdims=True, initial=0)
        covered = float(wanted.covered(holds).max(initial=0))
        return {
            "covered_anywhere": float(wanted.covered(anywhere)[0]),
            "covered_in_passage": covered,
            "match": float(self.rough["match"][self.inside].max(initial=0)),
            "bridged_often": float(self.rough["bridged_often"][self.inside].max(initial=0)),
            "wording_anywhere": wanted.wording_share(wanted.split(anywhere)[2]),
            "rarest_missing": float((wanted.weights * (1 - wanted.said(anywhere)[0])).max(initial=0)),
        }

    def _candidates(self) -> dict[str, tuple[str, int]]:
        """Each with its document and its place there. Picked documents are taken whole, as far as that is quick."""
        picks, room = self.picks, _MOST_READ_WHOLE
        chosen = [path for path, gap in picks.gaps.items() if gap > _WORTH_READING or path in picks.heard]
        whole: dict[str, Sequence[str]] = {}
        for path, ids in self._catalogue.passages(chosen).items():
            if len(ids) <= room:
                whole[path], room = ids, room - len(ids)
        self._read_whole = _MOST_READ_WHOLE - room
        within, seeds = self._within or Filter(), max(_SEEDS, self._k)
        found = self._seeds(self._within, _OUTSIDE_SEEDS + self._k if picks.gaps else seeds, picks.names)
        left = [path for path in chosen if path not in whole]
        for paths in filter(
            None, [left, *([path] for path in left if len(left) > 1 and path in picks.heard[: self._k])]
        ):
            found += self._seeds(replace(within, documents=tuple(paths)), seeds if paths is left else _OUTSIDE_SEEDS)
        self._load(found)
        seen = [self.passages[id_] for id_ in found[:_OUTSIDE_SEEDS]]
        # In running text, such as a talk, a topic spreads over passages. An article or a clause stands by itself.
        self._running = sum(not (own.heading or own.page) for own in seen) / (len(seen) or 1)
        seeds_of: dict[str, set[str]] = {}
        for id_ in found:
            seeds_of.setdefault(self.passages[id_].document, set()).add(id_)
        reach = 2 if self._running > 0.5 else 1
        places = {id_: (path, at) for path, ids in whole.items() for at, id_ in enumerate(ids)}
        for path, ids in sorted(self._catalogue.passages(seeds_of.keys() - whole.keys()).items()):
            ordinals = {ids.index(id_) + step for id_ in seeds_of[path] for step in range(-reach, reach + 1)}
            places |= {ids[at]: (path, at) for at in sorted(ordinals) if 0 <= at < len(ids)}
        return places

    def _seeds(self, within: Filter | None, limit: int, names: Sequence[str] = ()) -> list[str]:
        index, wanted = self._store.search, self.wanted
        terms = list(dict.fromkeys([*wanted.terms, *names]))
        across = {token for phrase in wanted.across for token in phrase.split()} if not names else set()
        found = index.keyword([terms], limit, within)
        found += index.keyword([sorted(across.union(terms))], limit // 2, within) if across else []
        found += [] if self.vector is None else [index.nearest(self.vector, limit, within)]
        return list(chain(*found))

    def _load(self, ids: Sequence[str]) -> None:
        self.passages |= self._store.evidence.passages({id_ for id_ in ids if id_ not in self.passages})

    def _rough(self) -> Signals:
        wanted, totals = self.wanted, self._totals
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * self._lengths / (totals.mean_length or 1))
        holds = (self._counts > 0).astype(np.float32)
        terms, _, across = wanted.split((self._counts / (self._counts + damping[:, None])).astype(np.float32))
        _, held_pairs, held_across = wanted.split(holds)
        match = terms @ wanted.weights / wanted.total
        relative = match / (match[self.inside].max(initial=0) + 0.02)
        embedded = 0 if self.vector is None else totals.embedded / totals.passages
        closeness = self._closeness(relative) * embedded
        bridged = wanted.bridged(held_across) @ wanted.bridge_weights
        numbers = np.unique(self.documents, return_inverse=True)[1]
        is_next = (np.diff(numbers) == 0) & (np.diff(self._ordinals) == 1)
        is_open = float(not self.picks.gaps)
        length = np.log1p(self._lengths / (totals.mean_length or 1))
        run = _beside(relative, is_next) * self._running
        return {
            "match": match,
            "match_to_best": relative,
            "match_without_vectors": relative * (1 - embedded),
            "coverage": wanted.covered(holds),
            "word_pairs": held_pairs @ wanted.pair_weights / wanted.total,
            "closeness": closeness,
            "closeness_when_open": closeness * is_open,
            "closeness_when_words_are_unknown": closeness * (1 - wanted.known_share),
            "bridged": bridged,
            "bridged_when_picked": bridged * (1 - is_open),
            "bridged_often": wanted.bridged(across) @ wanted.bridge_weights,
            "bridged_heading": wanted.stands_under(held_across),
            "run_of_matches": run,
            "run_covers": wanted.covered(np.minimum(1, holds + 2 * _beside(holds, is_next[:, None]))) * self._running,
            "run_of_pairs": _beside(held_pairs @ wanted.pair_weights / wanted.total, is_next) * self._running,
            "long_run_of_matches": _beside(run, is_next),
            "run_of_meaning": _beside(closeness, is_next) * self._running,
            "document_match": _best_of(relative, numbers) * is_open,
            "document_closeness": _best_of(closeness, numbers) * is_open,
            "opening": (self._ordinals == 0).astype(np.float32),
            "shortness": np.maximum(0, 1 - self._lengths / _FEW_TOKENS),
            "length_when_open": length * is_open * (not wanted.in_characters),
        }

    def _closeness(self, match: Column) -> Column:
        """0 for the nearest. A passage that still awaits its vector is placed among the others by its keywords."""
        known = self._cosines[~np.isnan(self._cosines)]
        if not len(known):
            return np.zeros(len(match), np.float32)
        guessed = np.median(known) + (known.max() - np.median(known)) * np.minimum(match, 1)
        gaps: Column = (np.where(np.isnan(self._cosines), guessed, self._cosines) - known.max()) * _COSINE_SCALE
        return gaps

    def close(self, rows: Sequence[int]) -> Signals:
        """The rough signals of these rows, and those that need their text."""
        self._load([self.ids[row] for row in rows])
        passages = [self.passages[self.ids[row]] for row in rows]
        signals = close_signals(list(map(text_of, passages)), self.wanted, self.picks.years)
        return {name: values[rows] for name, values in self.rough.items()} | signals


def _beside(values: Column, is_next: NDArray[np.bool_]) -> Column:
    """The mean of the rows before and after. A row stands in for a neighbour that it lacks."""
    before = np.concatenate([values[:1], np.where(is_next, values[:-1], values[1:])])
    after = np.concatenate([np.where(is_next, values[1:], values[:-1]), values[-1:]])
    mean: Column = (before + after) / 2
    return mean


def _best_of(values: Column, documents: NDArray[np.intp]) -> Column:
    best = np.full(documents.max() + 1, -np.inf, np.float32)
    np.maximum.at(best, documents, values)
    return best[documents]
