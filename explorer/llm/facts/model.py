"""Runs the fact model. Each sentence goes through alone, so its result never depends on its neighbours.

The layers run on ONNX Runtime. `training/network.py` has the same sums under torch.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.errors import ModelError, first_line
from explorer.lang.found import ORGANIZATION, Span, apart
from explorer.lang.protocol import Language
from explorer.llm.facts.slots import (
    BEGINS,
    DISTANCES,
    FAMILIES,
    FARTHEST,
    MOST_BETWEEN,
    MUTUAL,
    OUTSIDE,
    PROBE,
    TAGGED_LETTERS,
    WEIGHTS,
    Slot,
    extent,
    slots_of,
)
from explorer.llm.fast_encoder import (
    Array,
    Network,
    Weights,
    largest_safe_weight,
    positions_of,
    read_json,
    tokenizer_of,
)
from explorer.llm.onnx_graph import OnnxGraph
from explorer.text import simplified

_TOKENS = "embeddings.word_embeddings.weight"
_IS_MUTUAL = np.array([family in MUTUAL for family in FAMILIES])
_LEAST_CONFIDENCE = 0.5
_INSIDE, _LIKELY_NAME, _SURE_NAME = 0.4, 0.6, 0.97
_SHORTEST_NAME, _LONGEST_NAME = 2, 30


class Link(NamedTuple):
    subject: Span
    family: str
    object: Span
    confidence: float


class Reading(NamedTuple):
    """`names` are those given and those found, in order. A found one has no `name` yet, and may be `tentative`."""

    names: list[Span]
    links: list[Link]


def finds_names(language: Language) -> bool:
    """Without spaces and capitals the rules miss most short names of companies, so there the model tags them."""
    return not language.script.spaced


class FactModel:
    """`folder` holds the default embedder, whose token table and tokenizer it shares. Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        with np.load(WEIGHTS) as file:
            stored = dict(file)
        own = {name: array * stored.get(f"{name}.scale", np.float32(1)) for name, array in stored.items()}
        self._table, config = Weights(folder / "model.safetensors"), read_json(folder / "config.json")
        if not np.array_equal(self._table.get(_TOKENS, [PROBE])[0], own["probe"]):
            raise ValueError("it was trained on another token table")
        self._positions, self._tokenizer = positions_of(self._table, config), tokenizer_of(folder)
        config["num_hidden_layers"] = len({name.split(".")[2] for name in own if name.startswith("encoder.layer.")})
        self._session = Network(own.__getitem__, config, False, largest_safe_weight()).session()
        self._own: dict[str, Array] = {name: array for name, array in own.items() if not name.startswith("encoder.")}

    def read(self, language: Language, text: str, names: Sequence[Span]) -> Reading:
        """`names` are in order and apart, with offsets into `text`."""
        tags = finds_names(language)
        slots = slots_of(self._tokenizer, simplified(text) if tags else text, names, folded=not tags)
        states = self._states(slots)
        if tags:
            names = _with_tagged(names, list(self._tagged(slots, states, text)))
        placed = [(name, place) for name in names if (place := extent(slots, name))]
        if len(placed) < 2:
            return Reading(list(names), [])
        slopes, offsets = self._own[f"calibration.{language.code}"]
        logits = self._logits(states, np.array([place for _, place in placed]))
        logits = np.where(_IS_MUTUAL, (logits + logits.transpose(1, 0, 2)) / 2, logits)
        confidence = 1 / (1 + np.exp(-np.maximum(logits * slopes + offsets, -50)))
        links = [
            Link(placed[a][0], FAMILIES[family], placed[b][0], round(float(confidence[a, b, family]), 2))
            for a, b, family in np.argwhere(confidence >= _LEAST_CONFIDENCE)
            if a < b or not _IS_MUTUAL[family]
        ]
        return Reading(list(names), links)

    def _states(self, slots: Sequence[Slot]) -> Array:
        sizes = np.array([len(slot.tokens) for slot in slots])
        rows = self._table.get(_TOKENS, [token for slot in slots for token in slot.tokens])
        means = np.add.reduceat(rows, sizes.cumsum() - sizes) / sizes[:, None].astype(np.float32)
        inputs = means + self._own["marks"][[slot.mark for slot in slots]] + self._positions[: len(slots)]
        states: Array = self._session.run(None, {OnnxGraph.INPUT: inputs[None]})[0][0]
        return states

    def _linear(self, value: Array, name: str) -> Array:
        result: Array = value @ self._own[f"{name}.weight"].T + self._own[f"{name}.bias"]
        return result

    def _logits(self, states: Array, extents: NDArray[np.int64]) -> Array:
        """By subject, object and family."""
        at, (starts, ends) = np.arange(len(states)), extents.T
        logits = np.full((len(starts), len(starts), len(FAMILIES)), -np.inf, np.float32)
        a, b = np.nonzero((np.abs(starts[:, None] - starts) <= FARTHEST) & ~np.eye(len(starts), dtype=bool))
        names = _mean((starts[:, None] <= at) & (at < ends[:, None]), states)
        subjects, objects = self._linear(names, "subject")[a], self._linear(names, "object")[b]
        keys, values = self._linear(states, "key"), self._linear(states, "value")
        left, right = ends[np.minimum(a, b), None], starts[np.maximum(a, b), None]
        regions = (at >= left).astype(int) + (at >= right)
        scores = self._linear(np.hstack([subjects, objects]), "query") @ keys.T / keys.shape[1] ** 0.5
        around, between = _softmax(scores + self._own["regions"][regions]) @ values, _mean(regions == 1, values)
        hidden = self._linear(np.hstack([subjects, objects, subjects * objects, around, between]), "hidden")
        hidden += self._own["distances"][2 * np.searchsorted(DISTANCES, (right - left)[:, 0] + 1, "right") + (a > b)]
        hidden += self._own["names_between"][np.minimum(np.abs(a - b) - 1, MOST_BETWEEN)]
        logits[a, b] = self._linear(np.maximum(hidden, 0), "out")
        return logits

    def _tagged(self, slots: Sequence[Slot], states: Array, text: str) -> Iterator[Span]:
        by_slot = _softmax(self._linear(states, "tag").reshape(len(slots), TAGGED_LETTERS, -1))
        inside, begins = np.zeros(len(text) + 1), np.zeros(len(text) + 1)
        for slot, tags in zip(slots, by_slot, strict=True):
            own = tags[np.minimum(np.arange(slot.end - slot.start), TAGGED_LETTERS - 1)]
            inside[slot.start : slot.end], begins[slot.start : slot.end] = 1 - own[:, OUTSIDE], own[:, BEGINS]
        start = None
        for at, (within, first) in enumerate(zip(inside, begins, strict=True)):
            if start is not None and (within < _INSIDE or first > within / 2):
                is_word = text[start].isalnum() and text[at - 1].isalnum()
                likelihood = float(inside[start:at].mean())
                if is_word and _SHORTEST_NAME <= at - start <= _LONGEST_NAME and likelihood >= _LIKELY_NAME:
                    yield Span(start, at, ORGANIZATION, "", tentative=likelihood < _SURE_NAME)
                start = None
            if start is None and within >= _INSIDE:
                start = at


def _with_tagged(given: Sequence[Span], tagged: Sequence[Span]) -> list[Span]:
    """A tagged name wins only over what lies inside it and is shorter, such as the city that it begins with."""

    def yields(new: Span, old: Span) -> bool:
        is_inside = new.start <= old.start and old.end <= new.end and new[:2] != old[:2]
        return new.start < old.end and old.start < new.end and not is_inside

    return apart([*(new for new in tagged if not any(yields(new, old) for old in given)), *given])


def _softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def _mean(chosen: NDArray[np.bool_], rows: Array) -> Array:
    shares = chosen.astype(np.float32)
    means: Array = shares @ rows / np.maximum(shares.sum(axis=1, keepdims=True), 1)
    return means


@lru_cache(maxsize=1)
def load_fact_model(folder: Path) -> FactModel:
    """Raises `ModelError`."""
    try:
        return FactModel(folder)
    except Exception as error:  # The runtime and the tokenizer raise classes with no narrower base.
        raise ModelError("The fact model could not be loaded: {cause}", cause=first_line(error)) from error
