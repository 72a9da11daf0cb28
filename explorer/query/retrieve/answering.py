"""The sentences that answer a question, out of the best few passages; or that the picked document has none."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.lang import ANY, CAPITAL
from explorer.lang.search_words import search_words
from explorer.lang.tokens import name_key, tokens
from explorer.model.evidence import Passage
from explorer.model.graph import Quote
from explorer.model.search import Hit
from explorer.query.retrieve import weights
from explorer.query.retrieve.hybrid import NESTED, Ranking
from explorer.query.retrieve.intent import content_tokens
from explorer.query.retrieve.papers.sentences import Sentence, held, held_roots, text_of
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
_DENIAL = re.compile(rf"\b{ANY.chat.negation}\b", re.IGNORECASE)
_HITS_READ, _MOST_READ = 5, 100
_MOST_ANSWERS, _WORTH_SHOWING, _FAINT = 3, 0.2, 0.003
_WHOLE_SENTENCE, _FEW_OF_ITS_WORDS = 8, 0.4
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
        if len(picks.heard) < 2:
            scores = np.array([hit.score for hit in ranking.hits])
            self.eligible &= (scores[self._ranks] >= _FAINT * scores[0]) | (self._ranks == 0)
        if picks.is_pointed and (self.eligible & is_picked).any():
            self.eligible &= is_picked
        self._holds = held([own.sentence.key for own in self.candidates], ranking.wanted.phrases)
        self.signals = self._signals()
        self.scores = weighed(self.signals, weights.ANSWER) - _HEADER_COST * self.signals["heads_table"]
        if ranking.links:
            self._follow_links()

    def key_sentences(self) -> list[Quote]:
        return [self.candidates[row].quote for row in self._best_rows()]

    def answers(self) -> list[Quote]:
        """At most one from a hit. The end of a chain stands before its start, and an amendment before its rule."""
        ranking, rows = self._ranking, [row for row in self._best_rows() if self.eligible[row]]
        chances = softmax(self.scores[rows]).tolist()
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
        if self._ranking.picks.is_pointed or not (nested := NESTED.search(wanted.question)):
            return None
        outer = {word.token for word in wanted.words if word.start < nested.start() or word is wanted.words[-1]}
        terms = wanted.split(self._holds)[0]
        said = terms @ (wanted.weights * [term in outer for term in wanted.terms] * (1 - terms[first]))
        mentions, asked = self._index.mentions_in([hit.passage.id for hit in hits]), set(tokens(self._ranking.question))

        def named(row: int) -> dict[str, int]:
            """Where in the sentence each thing stands that the question does not name."""
            quote = self.candidates[row].quote
            return {
                node.id: start - quote.start
                for start, _, node in mentions.get(quote.passage, ())
                if node and quote.start <= start < quote.end
                if node.type != "concept" and asked.isdisjoint(tokens(node.name))
            }

        def fit(row: int) -> tuple[float, bool, float]:
            """The thing should stand where its description does: "owns the firm" is not "the firm owns"."""
            lead = self.candidates[row].text[: min(at for id_, at in named(row).items() if id_ in described)]
            return said[row], not before.isdisjoint(tokens(lead)), self.scores[row]

        described, before = named(first).keys(), set(content_tokens(wanted.question[: nested.start()]))
        stated = (row for row in said.nonzero()[0].tolist() if not _DENIAL.search(self.candidates[row].text))
        steps = [row for row in stated if described & named(row).keys()]
        return self.candidates[max(steps, key=fit)] if steps else None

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
        best = int(self.scores[self.eligible].argmax())
        wanted = ranking.wanted
        bridged = wanted.bridged(wanted.split(self._holds[self.eligible])[2])
        return {
            "constant": 1,
            "answer_covered": float(signals["covered_under_heading"][best]),
            "best_covered": float(signals["covered_under_heading"].max()),
            "best_pairs": float(signals["word_pairs"].max()),
            "term_asked": float(wanted.bridge_weights.sum()),
            "answer_bridged": float(signals["bridged"][best]),
            "best_bridged": float(signals["bridged"].max()),
            "best_title": float(signals["title_asked"].max()),
            "figures": float(signals["figures_for_term"].max()),
            "main_term_bridged": float(bridged[:, wanted.bridge_weights.argmax()].max()) if wanted.bridges else 0,
            "every_term_bridged": float(bridged.max(axis=0).min()) if wanted.bridges else 0,
            "best_roots": float(signals["roots"].max()),
            "answer_score": float(self.scores[self.eligible].max()) / 10,
            "first_chance": ranking.hits[0].score,
            **papers.presence(),
        }

    def may_refuse(self) -> bool:
        """A question in another language than the paper cannot be judged by its words."""
        ranking, picks = self._ranking, self._ranking.picks
        is_asked = bool(ranking.papers and picks.is_pointed and picks.asks_more)
        return is_asked and any(
            script_of(picks.rest) == script_of(hit.passage.text) for hit in ranking.hits[:_HITS_READ]
        )

    def is_absent(self) -> bool:
        if not self.may_refuse():
            return False
        signals = self.absence()
        # The weights were fitted on questions about standard clauses, and say little of any other.
        is_foreign = (
            not (self._ranking.is_near or signals["term_asked"]) and signals["covered_anywhere"] < _FEW_OF_ITS_WORDS
        )
        return is_foreign or sum(weight * signals.get(name, 0) for name, weight in weights.ABSENT.items()) > 0

    def _best_rows(self) -> list[int]:
        """One for each hit, the best first."""
        ranked = np.argsort(-self.scores, kind="stable")
        return [int(ranked[at]) for at in np.sort(np.unique(self._ranks[ranked], return_index=True)[1])]

    def _follow_links(self) -> None:
        """In a later step of a chain, the sentence should say what the first step left open."""
        wanted, links = self._ranking.wanted, self._ranking.links
        is_step = np.array([own.passage.id in links for own in self.candidates])
        terms = wanted.split(self._holds)[0]
        left = wanted.weights * (1 - terms[np.where(is_step, -np.inf, self.scores).argmax()])
        keys = {id_: f" {name_key(label)} " for id_, label in links.items()}
        linked = np.array([keys.get(own.passage.id, "\0") in own.sentence.key for own in self.candidates])
        self.scores += is_step * _OPEN_WORDS_WORTH * (terms @ left) / (left.sum() + 0.3) + _LINK_WORTH * linked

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
        roots = held_roots([own.sentence.key for own in candidates], wanted.telling)
        root_weights = 1 / np.sqrt(1 + roots[self.eligible].sum(axis=0))
        kinds = [tells for asks, tells in _KINDS_OF_ANSWER if asks.search(wanted.question)]
        has_figures = np.array([bool(_FIGURE.search(text)) for text in texts], np.float32)
        scores = np.array([math.log(max(hit.score, 1e-4) / max(hits[0].score, 1e-4)) for hit in hits], np.float32)
        rare = wanted.weights / np.sqrt(1 + terms[self.eligible].sum(axis=0))
        covered = wanted.covered(holds)
        columns = {
            "passage": scores[ranks],
            "first_passage": ranks == 0,
            "covered_to_best": covered / (covered[self.eligible].max() + 0.02),
            "covered_under_heading": wanted.covered(np.maximum(holds, paths)),
            "covered_with_earlier": wanted.covered(np.maximum(holds, earlier)),
            "covered_in_paragraph": wanted.covered(np.maximum.reduceat(holds, first_of_line))[line_of],
            "rare_here": terms @ rare / (rare.sum() + 1e-6),
            "word_pairs": pairs @ wanted.pair_weights / wanted.total,
            "bridged": wanted.bridged(across) @ wanted.bridge_weights,
            "title_asked": wanted.covered(titles),
            "roots": roots @ root_weights / (root_weights.sum() + 1e-6),
            "kind_of_answer": [any(_tells_more(tells, text, wanted.question) for tells in kinds) for text in texts],
            "figures_for_term": has_figures * any(bridge.is_figure for bridge in wanted.bridges),
            "opens_paragraph": opens_line,
            "few_words": np.maximum(0, 1 - lengths / _WHOLE_SENTENCE) * [not own.sentence.is_row for own in candidates],
            "length": np.log1p(lengths / 20),
            "heads_table": (headers >= 0) & (header_rows == np.arange(len(ranks))),
            "asks_itself": [text[-1] in "?？" for text in texts],
        }
        return {name: np.array(values, np.float32) for name, values in columns.items()}


def _tells_more(pattern: re.Pattern[str], text: str, question: str) -> bool:
    return any(found[0] not in question for found in pattern.finditer(text))
