"""Whether the best passages have anything to do with the question."""

import math
import re
from collections.abc import Sequence

import numpy as np

from explorer.lang import ANY, LANGUAGES
from explorer.lang.tokens import tokens
from explorer.llm.embeddings import Embedder
from explorer.model.evidence import Passage
from explorer.query.retrieve.intent import content_tokens
from explorer.query.retrieve.names import inverse_frequency
from explorer.store.search_protocol import SearchIndex, Vector

_SCRIPTS = [
    re.compile(f"[{language.script.letters}]{'+' if language.script.spaced else '{1,2}'}") for language in LANGUAGES
]
_SCRIPT_SAMPLE = 300
# Calling an answerable question irrelevant is the worse mistake, so these are lenient.
_ENOUGH_WORDS_ALONE = 0.27
_ENOUGH_EVIDENCE = 0.42
# A law or a contract seldom has the everyday words that it is asked about in.
_IN_PAPERS = 0.07
_WORDS_SHARE = 0.5
_PER_TENFOLD, _FEW_PASSAGES = 0.05, 300
_WORDS_IN_TRANSLATION = 0.26


def chance_cosine(embedder: Embedder) -> float:
    """The cosine that this model gives to unrelated texts: near 0 for some models, and 0.7 for others."""
    vectors = embedder.embed(ANY.grammar.unrelated)
    return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())


def is_relevant(
    index: SearchIndex,
    total: int,
    question: str,
    best: Sequence[Passage],
    vector: Vector | None,
    by_chance: float,
    *,
    in_papers: bool,
) -> bool:
    """Whether one of the passages holds enough of the question's words, by rarity, or is near enough in meaning."""
    terms = content_tokens(question) or list(dict.fromkeys(tokens(question)))
    holders, measures = index.holding(terms, 0), index.measure([passage.id for passage in best], terms, vector)
    weights = np.array([inverse_frequency(holders[t].total if t in holders else 1, total + 1) for t in terms])
    shares = (measures.counts > 0) @ weights / (weights.sum() or 1)
    similarities = (measures.cosines - by_chance) / max(1 - by_chance, 1e-3)
    # Among more passages, the nearest is nearer by chance alone.
    similarities -= _PER_TENFOLD * math.log10(max(1, total / _FEW_PASSAGES))
    texts, script = {passage.id: passage.text for passage in best}, script_of(question)
    for id_, share, similarity in zip(measures.ids, shares.tolist(), similarities.tolist(), strict=True):
        if math.isnan(similarity):
            enough = share >= _ENOUGH_WORDS_ALONE
        else:
            # A passage in another language cannot be blamed for lacking the words.
            credit = share if script_of(texts[id_]) == script else max(share, _WORDS_IN_TRANSLATION)
            enough = similarity + _WORDS_SHARE * credit >= _ENOUGH_EVIDENCE - _IN_PAPERS * in_papers
        if enough:
            return True
    return False


def script_of(text: str) -> int:
    sizes = [len(pattern.findall(text, 0, _SCRIPT_SAMPLE)) for pattern in _SCRIPTS]
    return sizes.index(max(sizes))
