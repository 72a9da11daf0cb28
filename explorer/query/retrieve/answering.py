"""The sentences that answer a question, out of the best few passages; or that the picked document has none."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.lang import CAPITAL
from explorer.lang.search_words import search_words
from explorer.lang.tokens import name_key, tokens
from explorer.model.evidence import Passage
from explorer.model.graph import Quote
from explorer.model.search import Hit
from explorer.query.retrieve import weights
from explorer.query.retrieve.hybrid import Ranking
from explorer.query.retrieve.papers.sentences import Sentence, held, roots, text_of
from explorer.query.retrieve.relevance import script_of
from explorer.query.retrieve.signals import Signals, softmax, weighed
from explorer.store.search_protocol import SearchIndex

_WORDS = search_words()
_KINDS_OF_ANSWER = [
    (re.compile(asks, re.IGNORECASE), re.compile(tells))
    for asks, tells in (
        (_WORDS.asks_when, rf"\b(?:19|20)\d\d\b|(?i:{_WORDS.duration})"),
        (_WORDS.asks_amount, r"(?<![\d.])\d"),
        (_WORDS.asks_who, rf"(?<=\w )[{CAPITAL}]\w* ?\.? ?[{CAPITAL}]"),
    )
]
_FIGURE = re.compile(r"\d[\d,. ]{2,}|\d ?%")
_NESTED = re.compile(_WORDS.nested, re.IGNORECASE)
_HITS_READ, _MOST_READ = 5, 100
_MOST_ANSWERS, _WORTH_SHOWING = 3, 0.2
_WHOLE_SENTENCE = 8
_OPEN_WORDS_WORTH, _LINK_WORTH, _HEADER_COST = 6.0, 3.0, 12.0


class Candidate(NamedTuple):
    rank: int
    passage: Passage
    sentence: Sentence

    @property
    def text(self) -> str:
        return self.passage.text[self.sentence.start : self.sentence.end]

    @property
    def quote(self) -> Quote:
        own, (start, end, *_) = self.passage, self.sentence
        return Quote(own.document, own.page, own.start + start, own.start + end, self.text, own.id)


def answered(index: SearchIndex, ranking: Ranking) -> tuple[list[Hit], tuple[Quote, ...], tuple[str, ...]]:
    """The hits with their key sentences, the answers, and the documents that were asked and are silent."""
    if not ranking.hits:
        return [], (), ()
    answering = Answering(index, ranking)
    silent = tuple(ranking.picks.best) if answering.is_absent() else ()
    answers = () if silent else tuple(answering.answers())
    spans = {own.passage: (own.start, own.end) for own in (*answering.key_sentences(), *answers)}
    return [replace(hit, sentence=spans.get(hit.passage.id)) for hit in ranking.hits], answers, silent


class Answering:
    """Arrays have a row for each sentence or table row of the hits. Only those that are `eligible` may answer."""

    def __init__(self, index: SearchIndex, ranking: Ranking) -> None:
        self._index, self._ranking = index, ranking
        self.candidates = [
            Candidate(rank, hit.passage, sentence)
            for rank, hit in enumerate(ranking.hits[:_MOST_READ])
            for sentence in text_of(hit.passage).sentences
        ]
        self._ranks = np.array([own.rank for own in self.candidates], np.intp)
        picks = ranking.picks
        is_picked = np.array([own.passage.document in picks.gaps for own in self.candidates])
        self.eligible = self._ranks < max(_HITS_READ, len(picks.heard))
        if picks.is_pointed and (self.eligible & is_picked).any():
            self.eligible &= is_picked
        self._holds = held([own.sentence.key for own in self.candidates], ranking.wanted.phrases)
        self.signals = self._signals()
        self._scores = weighed(self.signals, weights.ANSWER) - _HEADER_COST * self.signals["heads_table"]
        if ranking.links:
            self._follow_links()

    def key_sentences(self) -> list[Quote]:
        return [self.candidates[row].quote for row in self._best_rows()]

    def answers(self) -> list[Quote]:
        """At most one from a hit. The end of a chain stands before its start, and an amendment before its rule."""
        ranking, rows = self._ranking, [row for row in self._best_rows() if self.eligible[row]]
        chances = softmax(self._scores[rows]).tolist()
        found = [self.candidates[row] for row in rows]
        chosen = [own for own, chance in zip(found, chances, strict=True) if chance >= _WORTH_SHOWING * chances[0]]
        chosen = chosen[:_MOST_ANSWERS]
        if steps := [own for own in found if own.passage.id in ranking.links]:
            chosen = [*steps[:2], *[own for own in found if own not in steps][:1]]
        elif step := self._next_step(rows[0]):
            chosen = [step, found[0]]
        elif len(ranking.picks.heard) > 1:
            firsts = {own.passage.document: own for own in reversed(found)}
            chosen = [own for own in found if own is found[0] or own in map(firsts.get, ranking.picks.heard)]
        ordered = [each for own in chosen for each in (*self._changes_of(own, found), own)]
        return [own.quote for own in {own.text: own for own in ordered}.values()]

    def _next_step(self, first: int) -> Candidate | None:
        """For "Who owns the firm that bought X?": a sentence that names the buyer too, and speaks of owning."""
        wanted, hits = self._ranking.wanted, self._ranking.hits[: 2 * _HITS_READ]
        if self._ranking.picks.is_pointed or not (nested := _NESTED.search(wanted.question)):
            return None
        outer = {word.token for word in wanted.words if word.start < nested.start() or word is wanted.words[-1]}
        terms = wanted.split(self._holds)[0]
        said = terms @ (wanted.weights * [term in outer for term in wanted.terms] * (1 - terms[first]))
        mentions, asked = self._index.mentions_in([hit.passage.id for hit in hits]), set(tokens(self._ranking.question))

        def named(row: int) -> set[str]:
            quote = self.candidates[row].quote
            nodes = (node for start, _, node in mentions.get(quote.passage, ()) if quote.start <= start < quote.end)
            return {
                node.id for node in nodes if node and node.type != "concept" and asked.isdisjoint(tokens(node.name))
            }

        described = named(first)
        steps = [row for row in said.nonzero()[0].tolist() if described & named(row)]
        return self.candidates[max(steps, key=lambda row: (said[row], self._scores[row]))] if steps else None

    def _changes_of(self, rule: Candidate, found: Sequence[Candidate]) -> list[Candidate]:
        """The newest first. They include an amendment that is itself chosen, since a later one may overrule it."""
        amending = self._ranking.amending
        changed = amending.get(rule.passage.id, rule.passage.id)
        return sorted((own for own in found if amending.get(own.passage.id) == changed), key=lambda own: own.rank)

    def absence(self) -> dict[str, float]:
        """Signals that the document which the question points at says nothing of it."""
        ranking, papers = self._ranking, self._ranking.papers
        signals = {name: values[self.eligible] for name, values in self.signals.items()}
        assert papers is not None
        best = int(self._scores[self.eligible].argmax())
        has_bridges = float(ranking.wanted.bridge_weights.sum())
        return {
            "constant": 1,
            "answer_covered": float(signals["covered_under_heading"][best]),
            "best_covered": float(signals["covered_under_heading"].max()),
            "best_pairs": float(signals["word_pairs"].max()),
            "term_asked": has_bridges,
            "answer_bridged": float(signals["bridged"][best]),
            "best_bridged": float(signals["bridged"].max()),
            "best_title": float(signals["title_asked"].max()),
            "figures": float(signals["figures_for_term"].max()),
            "first_chance": ranking.hits[0].score,
            **papers.presence(),
        }

    def is_absent(self) -> bool:
        """A question in another language than the paper cannot be judged by its words."""
        ranking = self._ranking
        if not (ranking.papers and ranking.picks.is_pointed and ranking.picks.asks_more):
            return False
        if script_of(ranking.picks.rest) != script_of(ranking.hits[0].passage.text):
            return False
        signals = self.absence()
        return sum(weight * signals[name] for name, weight in weights.ABSENT.items()) > 0

    def _best_rows(self) -> list[int]:
        """One for each hit, the best first."""
        ranked = np.argsort(-self._scores, kind="stable")
        return [int(ranked[at]) for at in np.sort(np.unique(self._ranks[ranked], return_index=True)[1])]

    def _follow_links(self) -> None:
        """In a later step of a chain, the sentence should say what the first step left open."""
        wanted, links = self._ranking.wanted, self._ranking.links
        is_step = np.array([own.passage.id in links for own in self.candidates])
        terms = wanted.split(self._holds)[0]
        left = wanted.weights * (1 - terms[np.where(is_step, -np.inf, self._scores).argmax()])
        keys = {id_: f" {name_key(label)} " for id_, label in links.items()}
        linked = np.array([keys.get(own.passage.id, "\0") in own.sentence.key for own in self.candidates])
        self._scores += is_step * _OPEN_WORDS_WORTH * (terms @ left) / (left.sum() + 0.3) + _LINK_WORTH * linked

    def _signals(self) -> Signals:
        wanted, hits, holds, candidates = self._ranking.wanted, self._ranking.hits, self._holds, self.candidates
        ranks, texts = self._ranks, [own.text for own in candidates]
        paths = held([text_of(hit.passage).path for hit in hits[: ranks[-1] + 1]], wanted.phrases)[ranks]
        headers = np.array([own.sentence.header for own in candidates])
        header_rows = np.searchsorted(ranks, ranks) + headers
        paths = np.maximum(paths, holds[header_rows] * (headers >= 0)[:, None])
        lengths = np.array([own.sentence.length for own in candidates], np.float32)
        lines = np.array([own.sentence.line for own in candidates]) + ranks * len(candidates)
        follows = np.r_[False, np.diff(ranks) == 0]
        opens_line = np.r_[True, np.diff(lines) != 0]
        earlier = np.roll(holds, 1, axis=0) * follows[:, None]
        _, first_of_line, line_of = np.unique(lines, return_index=True, return_inverse=True)
        terms, pairs, across = wanted.split(holds)
        openings = held([f" {' '.join(own.sentence.key.split()[:5])} " for own in candidates], wanted.phrases)
        titles = np.maximum(openings, earlier * (np.roll(lengths, 1) < _WHOLE_SENTENCE)[:, None])
        asked = roots(wanted.terms)
        kinds = [tells for asks, tells in _KINDS_OF_ANSWER if asks.search(wanted.question)]
        has_figures = np.array([bool(_FIGURE.search(text)) for text in texts], np.float32)
        scores = np.array([math.log(max(hit.score, 1e-4) / max(hits[0].score, 1e-4)) for hit in hits], np.float32)
        rare = wanted.weights / np.sqrt(1 + terms[self.eligible].sum(axis=0))
        columns = {
            "passage": scores[ranks],
            "first_passage": ranks == 0,
            "covered": wanted.covered(holds),
            "covered_under_heading": wanted.covered(np.maximum(holds, paths)),
            "covered_with_earlier": wanted.covered(np.maximum(holds, earlier)),
            "covered_in_paragraph": wanted.covered(np.maximum.reduceat(holds, first_of_line))[line_of],
            "rare_here": terms @ rare / (rare.sum() + 1e-6),
            "word_pairs": pairs @ wanted.pair_weights / wanted.total,
            "bridged": wanted.bridged(across) @ wanted.bridge_weights,
            "title_asked": wanted.covered(titles),
            "roots": [len(asked & roots(own.sentence.key.split())) / (len(asked) + 1) for own in candidates],
            "kind_of_answer": [any(_tells_more(tells, text, wanted.question) for tells in kinds) for text in texts],
            "figures_for_term": has_figures * any(bridge.is_figure for bridge in wanted.bridges),
            "opens_paragraph": opens_line,
            "shortness": np.maximum(0, 1 - lengths / _WHOLE_SENTENCE) * [not own.sentence.is_row for own in candidates],
            "length": np.log1p(lengths / 20),
            "heads_table": (headers >= 0) & (header_rows == np.arange(len(ranks))),
            "asks_itself": [text[-1] in "?？" for text in texts],
        }
        return {name: np.array(values, np.float32) for name, values in columns.items()}


def _tells_more(pattern: re.Pattern[str], text: str, question: str) -> bool:
    return any(found[0] not in question for found in pattern.finditer(text))
