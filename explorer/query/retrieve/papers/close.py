"""The signals that need a passage's text: whether the question's words stand together, and what heads them."""

from collections.abc import Sequence

import numpy as np

from explorer.query.retrieve.papers.sentences import Text, held, held_roots
from explorer.query.retrieve.papers.wanted import Column, Wanted
from explorer.query.retrieve.signals import Signals

_LABEL_TOKENS = 8


def close_signals(texts: Sequence[Text], wanted: Wanted, years: Sequence[str]) -> Signals:
    sentences = [sentence for text in texts for sentence in text.sentences]
    owners = np.repeat(np.arange(len(texts)), [len(text.sentences) for text in texts])
    starts = np.searchsorted(owners, np.arange(len(texts)))
    keys, paths = [sentence.key for sentence in sentences], [text.path for text in texts]
    holds, above = held(keys, wanted.phrases), held(paths, wanted.phrases)
    lines = np.flatnonzero(np.r_[True, (np.diff([own.line for own in sentences]) != 0) | (np.diff(owners) != 0)])

    def best(values: Column, owned_by: Sequence[int] | np.ndarray = owners) -> Column:
        found = np.zeros(len(texts), np.float32)
        np.maximum.at(found, np.asarray(owned_by, np.intp), values)
        return found

    roots, roots_above = held_roots(keys, wanted.telling), held_roots(paths, wanted.telling)
    roots_anywhere = np.maximum(np.maximum.reduceat(roots, starts), roots_above)
    rarity = np.log((len(texts) + 2) / (roots_anywhere.sum(axis=0) + 1)) + 0.3
    rarity /= rarity.sum() + 1e-6

    # A short line, such as a caption or a clause's title, is a heading too.
    labels = [(number, title) for number, text in enumerate(texts) for title in text.titles]
    labels += (
        (number, own.key)
        for number, own in zip(owners.tolist(), sentences, strict=True)
        if own.length <= _LABEL_TOKENS and not own.is_row
    )
    label_owners, label_keys = [number for number, _ in labels], [key for _, key in labels]
    label_terms, _, label_across = wanted.split(held(label_keys, wanted.phrases))
    sizes = np.array([key.count(" ") for key in label_keys], np.float32)
    both_ways = label_terms.sum(axis=1) / sizes * (label_terms @ wanted.weights / wanted.total) ** 0.5
    is_row = np.array([own.is_row for own in sentences], np.float32)
    rows = np.add.reduceat(is_row, starts) / np.bincount(owners)
    under_heading = best(wanted.stands_under(label_across), label_owners)
    paragraph = best(wanted.covered(np.maximum.reduceat(holds, lines)), owners[lines])
    return {
        "sentence": best(wanted.covered(np.maximum(holds, above[owners]))),
        "sentence_bridged": best(wanted.bridged(wanted.split(holds)[2]) @ wanted.bridge_weights),
        "sentence_roots": best(roots @ rarity),
        "heading_roots": roots_above @ rarity,
        # One character says more than the first letters of a word do.
        "characters": roots_anywhere @ rarity * wanted.in_characters,
        "sentence_characters": best(roots @ rarity) * wanted.in_characters,
        "paragraph_in_characters": paragraph * wanted.in_characters,
        "title_asked": best(both_ways, label_owners),
        "under_heading": under_heading,
        "figures_under_heading": under_heading * rows,
        "table_for_term": rows * any(bridge.is_figure for bridge in wanted.bridges),
        "years": held([text.path + text.key for text in texts], years).sum(axis=1) / (len(years) or 1),
    }
