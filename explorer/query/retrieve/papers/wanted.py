"""What a passage should hold: the question's words and the paper's words for them, each with its weight."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from explorer.lang.search_words import search_words
from explorer.lang.tokens import tokens
from explorer.query.retrieve.intent import content_tokens
from explorer.query.retrieve.names import inverse_frequency
from explorer.query.retrieve.papers.bridging import bridges
from explorer.query.retrieve.papers.picking import PAPER, Picks
from explorer.query.retrieve.spotting import Word, scan
from explorer.store.search_protocol import SearchIndex
from explorer.text import is_han

Column = NDArray[np.float32]

_FILLER = frozenset(tokens(" ".join(search_words().filler)))
_ASIDE = re.compile(rf"\([^()]{{12,}}\)|{search_words().for_example}[^?？.]*|(?<=[?？])[^?？]*$", re.IGNORECASE)
_FILLER_WORTH, _ASIDE_WORTH, _JOINT_WORTH, _UNKNOWN_WORTH = 0.2, 0.5, 0.5, 0.5


class Wanted:
    """`phrases` are the terms, then their pairs, then all that the bridges lead to. A weight is at most about 1."""

    def __init__(self, index: SearchIndex, passages: int, picks: Picks, question: str) -> None:
        """`question` is what picks the passage, in the spellings that the index has."""
        self.question, self.words = question, scan(question)
        content = set(content_tokens(question))
        telling = [
            word
            for word in self.words
            if word.token in content or (word.marked and not word.opens_sentence and word.token.isascii())
            if not (picks.gaps and PAPER.fullmatch(question, word.start, word.end))
        ]
        own = [word.token for word in telling or self.words]
        self.telling = [token for token in dict.fromkeys(own) if token not in _FILLER]
        self.in_characters = 2 * sum(map(is_han, own)) > len(own)
        self.bridges = bridges(question, self.words, index)
        across = dict.fromkeys(phrase for bridge in self.bridges for phrase in (*bridge.written, *bridge.under))
        holders = index.holding({*own, *across}, 0)
        self.terms = [token for token in dict.fromkeys(own) if token in holders]
        self.pairs = list(dict.fromkeys(f"{a} {b}" for a, b in pairwise(own) if a in holders and b in holders))
        self.across = [phrase for phrase in across if phrase in holders]
        self.phrases = [*self.terms, *self.pairs, *self.across]
        self._unknown = _UNKNOWN_WORTH * len(set(own) - set(self.terms) - _FILLER)
        self._rarity = {phrase: _rarity(own.total, passages) for phrase, own in holders.items()}
        self._worth = _worths(question, telling or self.words, self._rarity)
        self._weigh()

    def narrow(self, counts: Column) -> None:
        """A word that is rare in the folder may be on every page of these passages."""
        local = dict(zip(self.phrases, (counts > 0).sum(axis=0).tolist(), strict=True))
        for phrase in {*self.terms, *self.across}:
            self._rarity[phrase] = (self._rarity[phrase] + _rarity(local[phrase], len(counts))) / 2
        self._weigh()

    def _weigh(self) -> None:
        weight = {term: self._rarity[term] * self._worth[term] for term in self.terms}
        self.weights: Column = np.array(list(weight.values()), np.float32)
        self.total = float(self.weights.sum()) + self._unknown + 1e-6
        self.known_share = float(self.weights.sum()) / self.total
        self.pair_weights = np.array([min(map(weight.__getitem__, pair.split())) for pair in self.pairs], np.float32)
        self._written = self._matrix([bridge.written for bridge in self.bridges])
        self._under = self._matrix([bridge.under for bridge in self.bridges])
        worths = [bridge.worth * max(weight.get(token, 1) for token in bridge.asked) for bridge in self.bridges]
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
        share: Column = self.said(holds) @ self.weights / self.total
        return share

    def said(self, holds: Column) -> Column:
        terms, _, across = self.split(holds)
        sureness: Column = np.minimum(1, terms + self.bridged(across) @ self._term_of_bridge)
        return sureness

    def wording_share(self, across: Column) -> float:
        """Of all the ways in which the folder says the question's things, how many one row has."""
        return float(((across @ self._written)[0] / (self._written.sum(axis=0) + 1e-6)) @ self.bridge_weights)


def _worths(question: str, words: Sequence[Word], rarity: Mapping[str, float]) -> dict[str, float]:
    """Less for words of asking, for examples and instructions, and for characters that only meet by chance."""
    asides = [found.span() for found in _ASIDE.finditer(question)]
    worths: dict[str, float] = {}
    for at, word in enumerate(words):
        worth = (
            _FILLER_WORTH
            if word.token in _FILLER
            else _ASIDE_WORTH
            if any(start <= word.start < end for start, end in asides)
            else 1
        )
        overlapping = [
            own for own in words[max(0, at - 1) : at + 2] if own != word and abs(own.start - word.start) == 1
        ]
        # The end of one word and the start of the next are rarer together than either word is.
        if len(overlapping) == 2 and all(rarity.get(word.token, 1) > rarity.get(own.token, 1) for own in overlapping):
            worth *= _JOINT_WORTH
        worths[word.token] = max(worth, worths.get(word.token, 0))
    return worths


def _rarity(holders: int, passages: int) -> float:
    return inverse_frequency(holders, passages) / math.log1p(passages)
