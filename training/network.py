"""The fact model under torch. `explorer/llm/facts/` runs the same sums without it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from explorer.llm.facts.slots import DISTANCES, FAMILIES, MARKS, MOST_BETWEEN, TAGGED_LETTERS, TAGS, Slot

LAYERS, WIDTH, HEADS, PAIR_WIDTH, KEY_WIDTH = 4, 384, 12, 192, 64
_FIRST_POSITION = 2


class Input(NamedTuple):
    """`extents` are the names' slots, and `pairs` index them."""

    slots: Sequence[Slot]
    extents: Sequence[tuple[int, int]]
    pairs: Sequence[tuple[int, int]]


class Network(nn.Module):
    """Parameters are called as in the embedder's file. Its token table stays as it is, and does not ship."""

    def __init__(self, folder: Path, mark_tokens: dict[int, int]) -> None:
        super().__init__()
        stock = load_file(folder / "model.safetensors")
        self.tokens = stock["embeddings.word_embeddings.weight"]
        positions = stock["embeddings.position_embeddings.weight"][_FIRST_POSITION:].float()
        self.positions = positions + stock["embeddings.token_type_embeddings.weight"][0].float()
        layers = tuple(f"encoder.layer.{index}." for index in range(LAYERS))
        kept = {name: value for name, value in stock.items() if name.startswith(("embeddings.LayerNorm", *layers))}
        self.encoder = nn.ParameterDict({name.replace(".", "/"): value.float() for name, value in kept.items()})
        marks = torch.zeros(max(MARKS.values()) + 1, WIDTH)
        for mark, token in mark_tokens.items():
            marks[mark] = 0.6 * self.tokens[token].float()
        self.marks = nn.Parameter(marks)
        self.tag = nn.Linear(WIDTH, TAGGED_LETTERS * len(TAGS))
        self.subject, self.object, self.value = (nn.Linear(WIDTH, PAIR_WIDTH) for _ in range(3))
        self.key, self.query = nn.Linear(WIDTH, KEY_WIDTH), nn.Linear(2 * PAIR_WIDTH, KEY_WIDTH)
        self.regions = nn.Parameter(torch.tensor([-1.0, 1.0, -1.0]))
        self.hidden, self.out = nn.Linear(5 * PAIR_WIDTH, WIDTH), nn.Linear(WIDTH, len(FAMILIES))
        self.distances = nn.Parameter(torch.zeros(2 * (len(DISTANCES) + 1), WIDTH))
        self.names_between = nn.Parameter(torch.zeros(MOST_BETWEEN + 1, WIDTH))
        nn.init.constant_(self.out.bias, -3.0)

    def forward(self, batch: Sequence[Input]) -> tuple[list[Tensor], Tensor]:
        """For each sentence the logits of its pairs, and for all of them those of the tags."""
        states = self._encode([each.slots for each in batch])
        states = F.dropout(states, 0.1, self.training)
        keys, values = self.key(states).unbind(), self.value(states).unbind()
        parts = [self._pairs(*own) for own in zip(batch, states.unbind(), keys, values, strict=True) if own[0].pairs]
        logits = states.new_zeros(0, len(FAMILIES))
        if parts:
            features, distances, between = map(torch.cat, zip(*parts, strict=True))
            hidden = self.hidden(features) + self.distances[distances] + self.names_between[between]
            logits = self.out(F.relu(hidden))
        tags = self.tag(states).unflatten(-1, (TAGGED_LETTERS, len(TAGS)))
        return list(logits.split([len(each.pairs) for each in batch])), tags

    def _pairs(self, sentence: Input, states: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        size = len(sentence.slots)
        at, (starts, ends), (a, b) = (
            torch.arange(size),
            torch.tensor(sentence.extents).T,
            torch.tensor(sentence.pairs).T,
        )
        names = _mean((starts[:, None] <= at) & (at < ends[:, None]), states[:size])
        subjects, objects = self.subject(names)[a], self.object(names)[b]
        left, right = ends[torch.minimum(a, b), None], starts[torch.maximum(a, b), None]
        regions = (at >= left).long() + (at >= right).long()
        scores = self.query(torch.cat([subjects, objects], 1)) @ keys[:size].T / KEY_WIDTH**0.5 + self.regions[regions]
        around, between = scores.softmax(1) @ values[:size], _mean(regions == 1, values[:size])
        distances = torch.bucketize((right - left)[:, 0] + 1, torch.tensor(DISTANCES), right=True)
        features = torch.cat([subjects, objects, subjects * objects, around, between], 1)
        return features, 2 * distances + (a > b), ((a - b).abs() - 1).clamp(max=MOST_BETWEEN)

    def _encode(self, sentences: Sequence[Sequence[Slot]]) -> Tensor:
        longest = max(map(len, sentences))
        slots = [own[min(at, len(own) - 1)] for own in sentences for at in range(longest)]
        sizes = torch.tensor([len(slot.tokens) for slot in slots])
        rows = self.tokens[[token for slot in slots for token in slot.tokens]].float()
        means = torch.segment_reduce(rows, "mean", lengths=sizes)
        state = (means + self.marks[[slot.mark for slot in slots]]).view(-1, longest, WIDTH) + self.positions[:longest]
        seen = (torch.arange(longest) < torch.tensor(list(map(len, sentences)))[:, None])[:, None, None]
        state = self._norm(state, "embeddings")
        for index in range(LAYERS):
            layer = f"encoder/layer/{index}"
            parts = (self._linear(state, f"{layer}/attention/self/{part}") for part in ("query", "key", "value"))
            heads = (part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in parts)
            attended = F.scaled_dot_product_attention(*heads, seen).transpose(1, 2).flatten(2)
            state = state + self._linear(attended, f"{layer}/attention/output/dense")
            state = self._norm(state, f"{layer}/attention/output")
            wide = F.gelu(self._linear(state, f"{layer}/intermediate/dense"))
            state = self._norm(state + self._linear(wide, f"{layer}/output/dense"), f"{layer}/output")
        return state

    def _linear(self, value: Tensor, name: str) -> Tensor:
        return F.linear(value, self.encoder[f"{name}/weight"], self.encoder[f"{name}/bias"])

    def _norm(self, value: Tensor, name: str) -> Tensor:
        gain, shift = (self.encoder[f"{name}/LayerNorm/{part}"] for part in ("weight", "bias"))
        return F.layer_norm(value, (WIDTH,), gain, shift, 1e-12)


def _mean(chosen: Tensor, rows: Tensor) -> Tensor:
    return chosen.float() @ rows / chosen.sum(1, keepdim=True).clamp(min=1)
