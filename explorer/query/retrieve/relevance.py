"""Whether the best passages have anything to do with the question."""

from collections.abc import Sequence

import numpy as np

from explorer.llm.embeddings import Embedder
from explorer.query.retrieve.intent import content_tokens
from explorer.query.retrieve.names import inverse_frequency
from explorer.store.search_protocol import SearchIndex, Vector

_UNRELATED = (
    "How long should rice be boiled?",
    "The committee approved the annual budget on Tuesday.",
    "Почему зимой замерзает река?",
    "Скрипач дал концерт в старом театре.",
    "火车明天早上几点出发？",
    "这种鸟生活在热带雨林里。",
)
_ENOUGH_WORDS_ALONE = 0.3
_ENOUGH_EVIDENCE = 0.45
_WORDS_SHARE = 0.6


def chance_cosine(embedder: Embedder) -> float:
    """The cosine that this model gives to unrelated texts: near 0 for some models, and 0.7 for others."""
    vectors = embedder.embed(_UNRELATED)
    return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())


def evidence(
    index: SearchIndex, passages: int, question: str, ids: Sequence[str], vector: Vector | None, by_chance: float
) -> tuple[float, float | None]:
    """The best share of the question's words in one passage, by rarity, and the best similarity above chance."""
    terms = content_tokens(question)
    holders, measures = index.holding(terms, 0), index.measure(ids, terms, vector)
    weights = np.array([inverse_frequency(holders[t].total if t in holders else 1, passages + 1) for t in terms])
    words = float(((measures.counts > 0) @ weights).max(initial=0) / weights.sum()) if terms else 0.0
    cosines = measures.cosines[~np.isnan(measures.cosines)]
    return words, (float(cosines.max()) - by_chance) / max(1 - by_chance, 1e-3) if len(cosines) else None


def is_enough(words: float, similarity: float | None) -> bool:
    if similarity is None:
        return words >= _ENOUGH_WORDS_ALONE
    return similarity + _WORDS_SHARE * words >= _ENOUGH_EVIDENCE
