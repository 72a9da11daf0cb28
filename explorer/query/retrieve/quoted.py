"""A phrase in quotation marks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from explorer.lang.sentences import sentences
from explorer.lang.tokens import name_key
from explorer.model.evidence import Passage
from explorer.model.search import Filter, Hit
from explorer.query.retrieve.intent import content_tokens
from explorer.store.protocol import Store

_QUOTED = re.compile(r'"([^"]+)"|[“„]([^“”]+)[”“]|«([^«»]+)»|「([^「」]+)」')
_MOST_OTHER_WORDS = 3
_MOST_HOLDERS = 2_000


def quoted_first(store: Store, question: str, hits: list[Hit], k: int, within: Filter | None) -> list[Hit]:
    """Passages that hold the quoted phrases go first. In a long question, quotation marks only set off a title."""
    others = content_tokens(_QUOTED.sub(" ", question))
    quoted = (found[0] for found in _QUOTED.finditer(question) if not (others and _is_name(found[0])))
    phrases = {key: written[1:-1] for written in quoted if " " in (key := name_key(written))}
    if not phrases or len(others) > _MOST_OTHER_WORDS:
        return hits
    ranked = {hit.passage.id for hit in hits}
    missed = [id_ for id_ in _holders(store, list(phrases), others, within) if id_ not in ranked][: 2 * k]
    passages = store.evidence.passages(missed)
    candidates = [*hits, *(Hit(passages[id_], 0, tuple(phrases.values())) for id_ in missed)]
    first = [hit for hit in candidates if _holds(hit.passage, phrases)]
    rest = [hit for hit in hits if hit not in first]
    least = rest[0].score if rest else min((hit.score for hit in hits), default=1)
    return [*(replace(hit, score=max(hit.score, least)) for hit in first), *rest][:k]


def _holders(store: Store, phrases: Sequence[str], others: Sequence[str], within: Filter | None) -> list[str]:
    """The passages that have the phrases and the other words too, those with the least else first."""
    holders = store.search.holding(phrases, _MOST_HOLDERS, within).values()
    ids = min(holders, key=lambda own: own.total).ids if holders else ()
    measures = store.search.measure(ids, [*phrases, *others], None)
    density = measures.counts.sum(axis=1) / (1 + measures.lengths)
    rows = sorted(np.flatnonzero(measures.counts.all(axis=1)).tolist(), key=lambda row: -density[row])
    return [measures.ids[row] for row in rows]


def _holds(passage: Passage, phrases: Mapping[str, str]) -> bool:
    """The index knows no full stops, and a phrase does not run across one."""
    text = passage.embedded_text
    keys = [f" {name_key(text[start:end])} " for start, end in sentences(text)]
    return all(
        any(f" {phrase} " in key for key in ([f" {name_key(text)} "] if len([*sentences(written)]) > 1 else keys))
        for phrase, written in phrases.items()
    )


def _is_name(quoted: str) -> bool:
    """Russian puts the name of every firm in these marks."""
    return quoted[0] == "«" and quoted[1].isupper()
