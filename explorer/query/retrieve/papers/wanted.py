"""What a passage should hold: the question's words and the paper's words for them, each with its weight."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from explorer.lang.search_words import search_words
from explorer.lang.tokens import tokens
from explorer.query.retrieve.intent import is_function_word
from explorer.query.retrieve.names import inverse_frequency
from explorer.query.retrieve.papers.bridging import bridges
from explorer.query.retrieve.papers.picking import PAPER, Picks
from explorer.query.retrieve.spotting import scan
from explorer.store.search_protocol import SearchIndex

Column = NDArray[np.float32]

_FILLER = frozenset(tokens(" ".join(search_words().filler)))
_FILLER_WORTH, _UNKNOWN_WORTH = 0.2, 0.5


class Wanted:
    """`phrases` are the terms, then their pairs, then all that the bridges lead to. A weight is at most about 1."""

    def __init__(self, index: SearchIndex, passages: int, picks: Picks, question: str) -> None:
        """`question` is what picks the passage, in the spellings that the index has."""
        self.question, self.words = question, scan(question)
        telling = [
            word
            for word in self.words
            if not is_function_word(word.token) or (word.marked and not word.opens_sentence and word.token.isascii())
            if not (picks.gaps and PAPER.fullmatch(question, word.start, word.end))
        ]
        own = [word.token for word in telling or self.words]
        self.bridges = bridges(question, self.words, index)
        across = dict.fromkeys(phrase for bridge in self.bridges for phrase in (*bridge.written, *bridge.under))
        holders = index.holding({*own, *across}, 0)
        self.terms = [token for token in dict.fromkeys(own) if token in holders]
        self.pairs = list(dict.fromkeys(f"{a} {b}" for a, b in pairwise(own) if a in holders and b in holders))
        self.across = [phrase for phrase in across if phrase in holders]
        self.phrases = [*self.terms, *self.pairs, *self.across]
        self._unknown = _UNKNOWN_WORTH * len(set(own) - set(self.terms) - _FILLER)
        self._rarity = {phrase: _rarity(own.total, passages) for phrase, own in holders.items()}
        self._weigh()

    @property
    def meaning(self) -> str:
        """What is embedded."""
        return self.question

    def narrow(self, counts: Column) -> None:
        """A word that is rare in the folder may be on every page of these passages."""
        local = dict(zip(self.phrases, (counts > 0).sum(axis=0).tolist(), strict=True))
        for phrase in {*self.terms, *self.across}:
            self._rarity[phrase] = (self._rarity[phrase] + _rarity(local[phrase], len(counts))) / 2
        self._weigh()

    def _weigh(self) -> None:
        weight = {term: self._rarity[term] * (_FILLER_WORTH if term in _FILLER else 1) for term in self.terms}
        self.weights: Column = np.array(list(weight.values()), np.float32)
        self.total = float(self.weights.sum()) + self._unknown + 1e-6
        self.known_share = float(self.weights.sum()) / self.total
        self.pair_weights = np.array([min(map(weight.__getitem__, pair.split())) for pair in self.pairs], np.float32)
        self._written = self._matrix([bridge.written for bridge in self.bridges])
        self._under = self._matrix([bridge.under for bridge in self.bridges])
        worths = [max(weight.get(token, 1) for token in bridge.asked) for bridge in self.bridges]
        self.bridge_weights = np.array(worths, np.float32) / (sum(worths) + 0.3)
        self._term_of_bridge = np.array(
            [[term in bridge.asked for term in self.terms] for bridge in self.bridges], np.float32
        ).reshape(len(self.bridges), len(self.terms))

    def _matrix(self, phrases: Sequence[Sequence[str]]) -> Column:
        values = [[self._rarity[phrase] * (phrase in own) for own in phrases] for phrase in self.across]
        return np.array(values, np.float32).reshape(len(self.across), len(phrases))

    def split(self, counts: Column) -> tuple[Column, Column, Column]:
        """Columns of `phrases` as those of the terms, the pairs and the bridged phrases."""
        terms, pairs = len(self.terms), len(self.terms) + len(self.pairs)
        return counts[:, :terms], counts[:, terms:pairs], counts[:, pairs:]

    def bridged(self, across: Column) -> Column:
        """For each row, how surely it says each bridge's thing, 0 to 1."""
        sureness: Column = 1 - np.exp(-across @ self._written)
        return sureness

    def stands_under(self, across: Column) -> Column:
        sureness: Column = (across @ self._under > 0) @ self.bridge_weights
        return sureness

    def covered(self, holds: Column) -> Column:
        """The share of the question that each row says, in its words or in the paper's."""
        terms, _, across = self.split(holds)
        said = np.minimum(1, terms + self.bridged(across) @ self._term_of_bridge)
        share: Column = said @ self.weights / self.total
        return share


def _rarity(holders: int, passages: int) -> float:
    return inverse_frequency(holders, passages) / math.log1p(passages)
