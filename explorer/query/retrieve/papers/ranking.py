"""Ranks the passages of long papers: roughly from the index, and then the best of them by their sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from explorer.model.evidence import Passage
from explorer.model.search import Filter
from explorer.query.retrieve import weights
from explorer.query.retrieve.papers.catalogue import Catalogue
from explorer.query.retrieve.papers.picking import Picks
from explorer.query.retrieve.papers.sentences import Text, held, roots, text_of
from explorer.query.retrieve.papers.wanted import Column, Wanted
from explorer.query.retrieve.signals import Signals, softmax, weighed
from explorer.store.protocol import Store
from explorer.store.search_protocol import LENGTH_WEIGHT, SATURATION, Totals, Vector

READ_CLOSELY = 20

_SEEDS, _OUTSIDE_SEEDS = 40, 10
_MOST_READ_WHOLE = 1_500
_WORTH_READING = -3.0
_GAP_WEIGHT, _NOT_PICKED, _ONLY_NAMED = 1.5, -14.0, -1.0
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
        is_named = (names > 0).all(axis=1) & bool(picks.names and not picks.is_pointed)
        outside = np.where(is_named, _ONLY_NAMED, _NOT_PICKED)
        gaps = np.array([picks.gaps.get(path, _NOT_PICKED) for path in self.documents], np.float32)
        self.priors: Column = np.maximum(_GAP_WEIGHT * gaps, outside) if picks.gaps else np.zeros(len(gaps), np.float32)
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
        close = softmax(weighed(self.close(rows), weights.CLOSE) + self.priors[rows])
        others = np.setdiff1d(np.argsort(-rough, kind="stable")[: self._k + len(rows)], rows, assume_unique=True)
        # What was not read closely keeps its order, below all that was.
        tail = rough[others] * min(1, close.min() / (rough[others].max(initial=0) + 1e-30))
        found = zip([*rows, *others.tolist()], [*close.tolist(), *tail.tolist()], strict=True)
        return {self.ids[row]: chance for row, chance in sorted(found, key=lambda pair: -pair[1])}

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
        """How much of the question the picked documents hold anywhere, and how near they come in meaning."""
        anywhere = (self._counts[self.inside] > 0).any(axis=0, keepdims=True).astype(np.float32)
        cosines = self._cosines[self.inside & ~np.isnan(self._cosines)]
        return {
            "covered_anywhere": float(self.wanted.covered(anywhere)[0]),
            "covered_in_passage": float(self.rough["coverage_bridged"][self.inside].max(initial=0)),
            "match": float(self.rough["match"][self.inside].max(initial=0)),
            "with_vectors": float(len(cosines) > 0),
            "nearest": float(cosines.max()) if len(cosines) else 0.0,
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
        seeds_of: dict[str, set[str]] = {}
        for id_ in found:
            seeds_of.setdefault(self.passages[id_].document, set()).add(id_)
        places = {id_: (path, at) for path, ids in whole.items() for at, id_ in enumerate(ids)}
        for path, ids in sorted(self._catalogue.passages(seeds_of.keys() - whole.keys()).items()):
            ordinals = {ids.index(id_) + step for id_ in seeds_of[path] for step in (-1, 0, 1)}
            places |= {ids[at]: (path, at) for at in sorted(ordinals) if 0 <= at < len(ids)}
        return places

    def _seeds(self, within: Filter | None, limit: int, names: Sequence[str] = ()) -> list[str]:
        index, wanted = self._store.search, self.wanted
        terms = list(dict.fromkeys([*wanted.terms, *names]))
        across = {token for phrase in wanted.across for token in phrase.split()} if not names else set()
        found = index.keyword([terms], limit, within)
        found += index.keyword([sorted(across.union(terms))], limit // 2, within) if across else []
        found += [] if self.vector is None else [index.nearest(self.vector, limit // 2, within)]
        return list(chain(*found))

    def _load(self, ids: Sequence[str]) -> None:
        self.passages |= self._store.evidence.passages({id_ for id_ in ids if id_ not in self.passages})

    def _rough(self) -> Signals:
        wanted, totals = self.wanted, self._totals
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * self._lengths / (totals.mean_length or 1))
        holds = (self._counts > 0).astype(np.float32)
        terms, _, across = wanted.split(self._counts / (self._counts + damping[:, None]))
        held_terms, held_pairs, held_across = wanted.split(holds)
        match = terms @ wanted.weights / wanted.total
        relative = match / (match[self.inside].max(initial=0) + 0.02)
        embedded = 0 if self.vector is None else totals.embedded / totals.passages
        closeness = self._closeness(relative) * embedded
        bridged = wanted.bridged(held_across) @ wanted.bridge_weights
        numbers = np.unique(self.documents, return_inverse=True)[1]
        is_next = (np.diff(numbers) == 0) & (np.diff(self._ordinals) == 1)
        is_picked = float(bool(self.picks.gaps))
        return {
            "match": match,
            "match_to_best": relative,
            "match_without_vectors": relative * (1 - embedded),
            "match_when_picked": relative * is_picked,
            "coverage": held_terms @ wanted.weights / wanted.total,
            "coverage_bridged": wanted.covered(holds),
            "word_pairs": held_pairs @ wanted.pair_weights / wanted.total,
            "closeness": closeness,
            "closeness_when_picked": closeness * is_picked,
            "closeness_when_words_are_unknown": closeness * (1 - wanted.known_share),
            "bridged": bridged,
            "bridged_when_picked": bridged * is_picked,
            "bridged_often": wanted.bridged(across) @ wanted.bridge_weights,
            "bridged_heading": wanted.stands_under(held_across),
            "neighbours_match": _beside(relative, is_next),
            "neighbours_closeness": _beside(closeness, is_next),
            "document_match": _best_of(relative, numbers) * (1 - is_picked),
            "document_closeness": _best_of(closeness, numbers) * (1 - is_picked),
            "opening": (self._ordinals == 0).astype(np.float32),
            "shortness": np.maximum(0, 1 - self._lengths / _FEW_TOKENS),
            "length": np.log1p(self._lengths / (totals.mean_length or 1)),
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
        texts = [text_of(self.passages[self.ids[row]]) for row in rows]
        read = [self._read(text) for text in texts]
        signals = {name: np.array([own[name] for own in read], np.float32) for name in read[0]}
        asked = sorted(roots(self.wanted.terms))
        has_root = np.array([[root in text.roots for root in asked] for text in texts], np.float32)
        rarity = np.log((len(rows) + 2) / (has_root.sum(axis=0) + 1))
        signals["roots"] = has_root @ rarity / (rarity.sum() + 1e-6)
        return {name: values[rows] for name, values in self.rough.items()} | signals

    def _read(self, text: Text) -> Mapping[str, float]:
        wanted, sentences = self.wanted, text.sentences
        everything = held([*(sentence.key for sentence in sentences), *text.titles, text.path], wanted.phrases)
        holds, path = everything[: len(sentences)], everything[-1:]
        lines = np.maximum.reduceat(holds, np.unique([own.line for own in sentences], return_index=True)[1])
        # A short line, such as a caption or a clause's title, is a heading too.
        labels = [row for row, own in enumerate(sentences) if own.length <= 8 and not own.is_row]
        labels += range(len(sentences), len(everything) - 1)
        sizes = np.array([key.count(" ") - 1 for key in (*(own.key for own in sentences), *text.titles)])[labels]
        label_terms, _, label_across = wanted.split(everything[labels])
        share_asked = label_terms.sum(axis=1) / (sizes + 1) * (label_terms @ wanted.weights / wanted.total) ** 0.5
        _, pairs, across = wanted.split(holds)
        rows = sum(own.is_row for own in sentences) / len(sentences)
        asks_figures = float(any(bridge.is_figure for bridge in wanted.bridges))
        return {
            "sentence": wanted.covered(holds).max(),
            "sentence_under_heading": wanted.covered(np.maximum(holds, path)).max(),
            "paragraph": wanted.covered(lines).max(),
            "sentence_pairs": (pairs @ wanted.pair_weights).max() / wanted.total,
            "sentence_bridged": (wanted.bridged(across) @ wanted.bridge_weights).max(),
            "heading": wanted.covered(path)[0],
            "title_asked": share_asked.max(initial=0),
            "under_heading": wanted.stands_under(label_across).max(initial=0),
            "table_for_term": rows * asks_figures,
            "table": rows,
            "years": sum(f" {year} " in text.key + text.path for year in self.picks.years)
            / (len(self.picks.years) or 1),
        }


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
