"""The signals that say how likely a passage is to begin a chain of evidence, or to continue one."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.query.retrieve.names import Lead
from explorer.query.retrieve.pool import Column, Pool

Signals = dict[str, Column]

_COSINE_SCALE = 10
_EARLY_CHARACTERS = 110
_TYPICAL_QUESTION_WORDS = 12


class Links(NamedTuple):
    """From one passage to each row of the pool, through names that the question does not hold."""

    to_subject: Column
    early: Column
    shared: Column
    from_subject: Column
    asked: Column


class Reading:
    """The signals of one question over the pool as it stands. A new one is made whenever the pool has grown."""

    def __init__(
        self,
        pool: Pool,
        names: Sequence[Lead],
        neighbours: Sequence[Lead],
        leads: Mapping[str, Sequence[Lead]],
        embedded_share: float,
        words: float,
    ) -> None:
        self._pool, self._leads, self._words = pool, leads, words
        self._links: dict[int, Column] = {}
        self._asked_nodes = {node.id for name in names for node in name.nodes}
        self._holds_term = pool.holds_term.astype(np.float32)
        self._match = pool.saturated @ pool.weights / pool.total_weight
        self._unembedded = 1 - embedded_share
        self._closeness = self._closeness_to_best() * embedded_share
        self._foreign = self._closeness * (1 - float(pool.weights.sum()) / pool.total_weight)
        self._name_weights = np.array([name.rarity * name.certainty for name in names], np.float32)
        self._about = np.zeros((len(pool), len(names)), np.float32)
        self._holds_name = pool.holds_name.astype(np.float32)
        for column, name in enumerate(names):
            self._holds_name[pool.rows(name.holders), column] = 1
            for row, sure in pool.about(name):
                self._about[row, column] = max(self._about[row, column], sure)
        self._edge = np.zeros(len(pool), np.float32)
        for neighbour in neighbours:
            strength = neighbour.certainty * neighbour.rarity
            for row, sure in (*pool.about(neighbour), *((row, 0.5) for row in pool.rows(neighbour.holders))):
                self._edge[row] = max(self._edge[row], strength * sure)

    def _closeness_to_best(self) -> Column:
        """At most 0. A passage that still awaits its vector is placed among the others by its keywords."""
        cosines = self._pool.cosines
        missing = np.isnan(cosines)
        if missing.all():
            return np.zeros(len(cosines), np.float32)
        gaps: Column = (cosines - cosines[~missing].max()) * _COSINE_SCALE
        if missing.any():
            gaps[missing] = np.median(gaps[~missing]) * (1 - self._match[missing] / (self._match.max() + 1e-6))
        return gaps

    def first(self) -> Signals:
        pool = self._pool
        return {
            "match": self._match,
            "match_without_vectors": self._match * self._unembedded,
            "coverage": self._holds_term @ pool.weights / pool.total_weight,
            "word_pairs": pool.holds_pair @ pool.pair_weights / pool.total_weight,
            "closeness": self._closeness,
            "closeness_when_words_are_unknown": self._foreign,
            "about_name": (self._about * self._name_weights).max(axis=1, initial=0),
            "holds_name": self._holds_name @ self._name_weights**2,
        }

    def uncovered(self, chain: Sequence[int]) -> Column:
        """The weights of the terms that no passage of the chain holds."""
        weights: Column = self._pool.weights * (1 - self._holds_term[list(chain)].max(axis=0))
        return weights

    def following(self, chain: Sequence[int]) -> Signals:
        pool, rows = self._pool, list(chain)
        left = self.uncovered(chain)
        rest = pool.saturated @ left
        rest_share = rest / (float(left.sum()) + 0.5)
        open_names = 1 - self._about[rows].max(axis=0) ** 0.2
        links = Links(*np.max([self._links_from(row) for row in rows], axis=0))
        return {
            "rest_match": rest,
            "rest_coverage": self._holds_term @ left / pool.total_weight,
            "closeness": self._closeness,
            "closeness_when_words_are_unknown": self._foreign,
            "subject_in_question": pool.subject_asked,
            "about_open_name": (self._about * (self._name_weights * open_names)).max(axis=1, initial=0),
            "about_settled_name": (self._about * (1 - open_names)).max(axis=1, initial=0),
            "holds_open_name": self._holds_name @ ((1 - self._holds_name[rows].max(axis=0)) * self._name_weights**2),
            "about_linked_name": links.to_subject,
            "about_early_name": links.early,
            "shares_name": links.shared,
            "shares_name_and_rest": links.shared * rest_share,
            "names_subject_and_rest": links.from_subject * rest_share,
            "shares_asked_name": links.asked,
            "along_edge": self._edge,
        }

    def ending(self, chain: Sequence[int]) -> dict[str, float]:
        """Signals that the chain is complete."""
        return {
            "constant": 1,
            "second_passage": len(chain) >= 2,
            "third_passage": len(chain) >= 3,
            "question_length": math.log((1 + self._words) / _TYPICAL_QUESTION_WORDS),
            "rarest_word_left": float(self.uncovered(chain).max(initial=0)),
        }

    def is_asked(self, lead: Lead) -> bool:
        return self._pool.tokens.issuperset(lead.key.split()) or any(
            node.id in self._asked_nodes for node in lead.nodes
        )

    def _links_from(self, row: int) -> Column:
        """The fields of `Links`, stacked."""
        if row in self._links:
            return self._links[row]
        pool = self._pool
        to_subject, early, shared, from_subject, asked = columns = [[0.0] * len(pool) for _ in Links._fields]
        for lead in self._leads.get(pool.ids[row], ()):
            strength = lead.rarity * lead.certainty
            if self.is_asked(lead):
                column = asked
            elif any(key in pool.subject_keys[row] for key in lead.keys):
                column = from_subject
            else:
                column = shared
                earliness = lead.certainty / (1 + lead.start / _EARLY_CHARACTERS)
                for target, sure in pool.about(lead) if lead.about else ():
                    to_subject[target] = max(to_subject[target], sure * strength)
                    early[target] = max(early[target], sure * earliness)
            for holder in pool.rows(lead.holders):
                if column[holder] < strength:
                    column[holder] = strength
        links = self._links[row] = np.array(columns, np.float32)
        return links


def weighed(signals: Signals, table: Mapping[str, float]) -> NDArray[np.float64]:
    scores: NDArray[np.float64] = np.einsum("i,ij->j", list(table.values()), [signals[name] for name in table])
    return scores


def softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    odds: NDArray[np.float64] = np.exp(scores - scores.max())
    return odds / float(odds.sum())
