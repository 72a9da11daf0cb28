"""The sentences that one document offers for a cell."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from explorer.model.graph import Quote
from explorer.query.retrieve.answering import Answering
from explorer.query.retrieve.hybrid import Ranking
from explorer.query.retrieve.relevance import script_of
from explorer.store.search_protocol import SearchIndex

HITS_READ = 5
_MOST_OFFERS = 8


class Offer(NamedTuple):
    """`key` is the sentence's tokens, and `score` ranks it within its document.

    `said` is how much of the question it says, and `titled` how much its opening words or its caption do, 0 to 1.
    """

    quote: Quote
    key: str
    score: float
    said: float
    titled: float


def offers_in(index: SearchIndex, ranking: Ranking) -> list[Offer]:
    """The best first."""
    if not ranking.hits:
        return []
    answering, offers = Answering(index, ranking), []
    term_share = float(ranking.wanted.bridge_weights.sum())
    rows = [row for row in np.argsort(-answering.scores, kind="stable").tolist() if answering.eligible[row]]
    for row in rows[:_MOST_OFFERS]:
        own, signals = answering.candidates[row], {name: float(each[row]) for name, each in answering.signals.items()}
        said = _said(signals, term_share)
        offers.append(Offer(own.quote, own.sentence.key, float(answering.scores[row]), said, signals["title_asked"]))
    return offers


def is_foreign(ranking: Ranking) -> bool:
    """Whether the document is in another language than the question, so that its lacking the words proves nothing."""
    scripts = {script_of(hit.passage.text) for hit in ranking.hits if any(map(str.isalpha, hit.passage.text))}
    return bool(scripts) and any(map(str.isalpha, ranking.question)) and script_of(ranking.question) not in scripts


def unknown_words(ranking: Ranking) -> list[str]:
    """Those of the question that no document has, and that the glossary does not know."""
    wanted = ranking.wanted
    unknown = set(wanted.telling).difference(wanted.terms, *(bridge.asked for bridge in wanted.bridges))
    return (
        [] if wanted.in_characters else [wanted.question[w.start : w.end] for w in wanted.words if w.token in unknown]
    )


def _said(signals: Mapping[str, float], term_share: float) -> float:
    """A term of the glossary counts by the ways in which papers word it. Of other words, a part is worth little."""
    covered = signals["covered_under_heading"]
    return signals["bridged"] + (1 - term_share) * max(covered, (covered + signals["roots"]) / 2) ** 2
