"""The convolutions of natasha's networks, done without work on padding or on a word already seen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int_]


class Encoder:
    """Gives what a slovnet model's `emb` and `encoder` give together, from the ids of words and shapes."""

    def __init__(self, model: Any) -> None:
        self._embed = model.emb
        self._layers = [_Layer(layer) for layer in model.encoder.layers]

    def __call__(self, ids: tuple[Ids, Ids], is_padding: NDArray[np.bool_]) -> Floats:
        is_word = ~is_padding
        words, shapes = (own[is_word] for own in ids)
        openers = np.cumsum(is_word.sum(axis=1))[:-1]
        _, distinct, rows = np.unique(words * (shapes.max() + 1) + shapes, return_index=True, return_inverse=True)
        first, *others = self._layers
        hidden = first.combined(first.projected(self._embed(words[distinct], shapes[distinct]))[rows], openers)
        for layer in others:
            hidden = layer.combined(layer.projected(hidden), openers)
        padded = np.zeros((*is_word.shape, hidden.shape[1]), np.float32)
        padded[is_word] = hidden
        return padded


class _Layer:
    """A convolution over three words, a ReLU and a batch norm."""

    def __init__(self, layer: Any) -> None:
        kernel, norm = layer.conv.weight.array, layer.norm
        self._kernel = np.ascontiguousarray(kernel.transpose(1, 2, 0).reshape(kernel.shape[1], -1))
        self._bias = layer.conv.bias.array
        self._scale = norm.weight.array / norm.std.array
        self._shift = norm.bias.array - norm.mean.array * self._scale

    def projected(self, words: Floats) -> Floats:
        """What each word adds to the next word, to itself and to the one before."""
        return np.asarray(words @ self._kernel).reshape(len(words), 3, -1)

    def combined(self, parts: Floats, openers: Ids) -> Floats:
        """The sentences lie end to end, and nothing passes between them. `openers` are where the later ones start."""
        parts[openers - 1, 0] = parts[openers, 2] = 0
        total: Floats = parts[:, 1] + self._bias
        total[1:] += parts[:-1, 0]
        total[:-1] += parts[1:, 2]
        np.maximum(total, 0, out=total)
        total *= self._scale
        total += self._shift
        return total
