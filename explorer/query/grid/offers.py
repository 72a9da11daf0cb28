"""The sentences that one document offers for a cell."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from explorer.lang.search_words import search_words
from explorer.model.graph import Quote
from explorer.query.retrieve.answering import Answering
from explorer.query.retrieve.hybrid import Ranking
from explorer.query.retrieve.relevance import script_of
from explorer.store.search_protocol import SearchIndex

HITS_READ = 5
_MOST_OFFERS = 8
_WORDS = search_words()
_ASKS_VALUE = re.compile(f"{_WORDS.asks_when}|{_WORDS.asks_amount}|{_WORDS.asks_who}", re.IGNORECASE)


class Offer(NamedTuple):
    """`key` is the sentence's tokens, and `score` ranks it within its document.

    `said` is how much of the question it says, and `titled` how much its opening words or its caption do, 0 to 1.
    It `lacks_value` if the question asks when, how much or who, and it has no date, figure or name.
    """

    quote: Quote
    key: str
    score: float
    said: float
    titled: float
    lacks_value: bool = False


def offers_in(index: SearchIndex, ranking: Ranking) -> list[Offer]:
    """The best first."""
    if not ranking.hits:
        return []
    answering, offers = Answering(index, ranking), []
    term_share = float(ranking.wanted.bridge_weights.sum())
    # Search knows a name by its capitals, and a script of characters has none.
    asks_value = bool(_ASKS_VALUE.search(ranking.wanted.question)) and not ranking.wanted.in_characters
    rows = [row for row in np.argsort(-answering.scores, kind="stable").tolist() if answering.eligible[row]]
    for row in rows[:_MOST_OFFERS]:
        own, signals = answering.candidates[row], {name: float(each[row]) for name, each in answering.signals.items()}
        offers.append(
            Offer(
                own.quote,
                own.sentence.key,
                score=float(answering.scores[row]),
                said=_said(signals, term_share),
                titled=signals["title_asked"],
                lacks_value=asks_value and not signals["kind_of_answer"],
            )
        )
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
