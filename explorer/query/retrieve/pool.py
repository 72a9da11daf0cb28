"""The few hundred passages that one question touches, and how each matches it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from explorer.model.search import Filter
from explorer.query.retrieve.intent import is_function_word
from explorer.query.retrieve.names import Lead, inverse_frequency
from explorer.query.retrieve.spotting import Word
from explorer.store.search_protocol import LENGTH_WEIGHT, SATURATION, SearchIndex, Totals, Vector

Column = NDArray[np.float32]

_LOOSE_SUBJECT = 0.6
_MOST_ADMITTED = 300


class Pool:
    """Arrays have a row for each passage admitted so far, and a column for each of the question's terms or names.

    A term's weight is its inverse frequency, scaled so that the rarest possible term weighs about 1.
    """

    def __init__(
        self,
        index: SearchIndex,
        totals: Totals,
        words: Sequence[Word],
        names: Sequence[Lead],
        vector: Vector | None,
        within: Filter | None,
        least_cosine: float = -1,
    ) -> None:
        self._index, self._totals, self._vector, self._within = index, totals, vector, within
        self._least_cosine = least_cosine
        self.tokens = frozenset(word.token for word in words)
        # A word like "who" is rare in documents and would pass for a telling one, as "the WHO" is.
        telling = [w for w in words if not is_function_word(w.token) or (w.marked and not w.opens_sentence)]
        tokens = [word.token for word in telling or words]
        distinct = list(dict.fromkeys(tokens))
        holders = index.holding(distinct, 0)
        self.terms = [token for token in distinct if token in holders]
        weight = {
            term: inverse_frequency(holders[term].total, totals.passages) / math.log1p(totals.passages)
            for term in self.terms
        }
        self.weights = np.array(list(weight.values()), np.float32)
        self.total_weight = float(self.weights.sum()) + 0.5 * (len(distinct) - len(self.terms)) + 1e-6
        pairs = {f"{a} {b}": min(weight[a], weight[b]) for a, b in pairwise(tokens) if a in weight and b in weight}
        self.pair_weights = np.array(list(pairs.values()), np.float32)
        self._phrases = [*self.terms, *pairs, *(name.key for name in names)]

        self.ids: list[str] = []
        self.row_of: dict[str, int] = {}
        self.subject_keys: list[tuple[str, ...]] = []
        self.cosines: Column = np.empty(0, np.float32)
        self.saturated: Column = np.empty((0, len(self.terms)), np.float32)
        self.holds: NDArray[np.bool_] = np.empty((0, len(self._phrases)), np.bool_)
        self.subject_asked: Column = np.empty(0, np.float32)
        self._subjects: dict[str, list[tuple[int, float]]] = defaultdict(list)
        self._offered: set[str] = set()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def holds_term(self) -> NDArray[np.bool_]:
        return self.holds[:, : len(self.terms)]

    @property
    def holds_pair(self) -> NDArray[np.bool_]:
        return self.holds[:, len(self.terms) : len(self.terms) + len(self.pair_weights)]

    @property
    def holds_name(self) -> NDArray[np.bool_]:
        return self.holds[:, len(self.terms) + len(self.pair_weights) :]

    def admit(self, ids: Iterable[str], extra: int = 0) -> None:
        """The most promising come first, as only so many are measured at a time."""
        new = [id_ for id_ in dict.fromkeys(ids) if id_ not in self._offered][: _MOST_ADMITTED + extra]
        if not new:
            return
        self._offered.update(new)
        measures = self._index.measure(sorted(new), self._phrases, self._vector, self._within)
        kept = (~(measures.cosines < self._least_cosine)).nonzero()[0]
        counts, lengths = measures.counts[kept], measures.lengths[kept]
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / (self._totals.mean_length or 1))
        term_counts = counts[:, : len(self.terms)]
        asked = []
        for row, index in enumerate(kept.tolist(), len(self.ids)):
            main, loose = measures.subjects[index]
            self.ids.append(measures.ids[index])
            self.row_of[measures.ids[index]] = row
            self.subject_keys.append(main + loose)
            for key in main:
                self._subjects[key].append((row, 1.0))
            for key in loose:
                self._subjects[key].append((row, _LOOSE_SUBJECT))
            subject = set(" ".join(main).split())
            asked.append((len(subject & self.tokens) / (len(subject) + 0.5)) ** 2)
        self.saturated = np.concatenate([self.saturated, term_counts / (term_counts + damping[:, None])])
        self.holds = np.concatenate([self.holds, counts > 0])
        self.cosines = np.concatenate([self.cosines, measures.cosines[kept]])
        self.subject_asked = np.concatenate([self.subject_asked, np.array(asked, np.float32)])

    def about(self, name: Lead) -> list[tuple[int, float]]:
        """Rows with the name for their subject, and how surely each is the one meant."""
        share = max(1, len(name.about)) ** -0.25
        return [(row, share * sure) for key in name.keys for row, sure in self._subjects.get(key, ())]

    def rows(self, ids: Collection[str]) -> list[int]:
        row_of = self.row_of
        return [row_of[id_] for id_ in ids if id_ in row_of]
