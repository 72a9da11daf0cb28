"""The training loop."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from explorer.lang.found import LOCATION, ORGANIZATION, PERSON
from explorer.llm.facts.slots import (
    FAMILIES,
    FARTHEST,
    MARKS,
    OTHER_NAME,
    PLAIN,
    TAGGED_LETTERS,
    Slot,
    extent,
    slots_of,
)
from explorer.llm.model_files import model_folder
from explorer.progress import silent
from explorer.settings import DEFAULT_EMBEDDING_MODEL
from explorer.text import stable_id
from training.examples import UNKNOWN, Example
from training.network import Input, Network

PASSES = {
    "core-labelled": 10, "musique-labelled": 10, "sec10q-labelled": 5, "cuad-labelled": 2, "factrueval-labelled": 8,
    "rubq-labelled": 6, "knowledgenet": 7, "factrueval": 3, "finre": 2.4, "finre-swapped": 1.6, "chinese": 1.5,
    "written-en": 1.5, "written-ru": 1.6, "written-zh": 1.5,
    "core": 2, "sec10q": 2, "cuad": 0.4, "musique": 1.3, "rubq": 1.3,
}  # fmt: skip
"""How often each source's examples are seen."""

_HELD_OUT_ONE_IN = 14
_SLOTS_IN_BATCH, _BATCHES_IN_BUCKET = 560, 32
_RATE, _HEAD_RATE, _WARM_UP = 2e-4, 1e-3, 0.06
_SWAPPED, _MISTYPED, _DROPPED = 0.4, 0.05, 0.06
_SUREST, _UNKNOWN_TOKEN = 0.97, 3
_MARK_WORDS = {MARKS[PERSON]: "▁John", MARKS[ORGANIZATION]: "▁Microsoft", MARKS[LOCATION]: "▁London"}


class Item(NamedTuple):
    """`groups` says of each pair of names which pair of things it is, and `labels` are by those."""

    example: Example
    input: Input
    groups: Tensor
    labels: Tensor
    tags: Tensor | None


class Trainer:
    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        folder = model_folder(DEFAULT_EMBEDDING_MODEL, silent)
        self._tokenizer, self._seed = Tokenizer.from_file(str(folder / "tokenizer.json")), seed
        self.network = Network(folder, {mark: self._tokenizer.token_to_id(w) for mark, w in _MARK_WORDS.items()})
        self.held_out, self._items = list[Item](), list[Item]()
        for item in map(self._item, examples):
            if item.input.pairs or item.tags is not None:
                is_held_out = int(stable_id(item.example.group), 16) % _HELD_OUT_ONE_IN == 0
                (self.held_out if is_held_out else self._items).append(item)
        self._names: dict[tuple[str, int], list[Slot]] = defaultdict(list)
        for item in self._items:
            for slot in item.input.slots:
                self._names[item.example.language, slot.mark].append(slot)

    def fit(self, checkpoint: Path) -> None:
        network, batches = self.network, self.batches()
        head = [value for name, value in network.named_parameters() if not name.startswith("encoder")]
        groups = [{"params": network.encoder.parameters(), "lr": _RATE}, {"params": head, "lr": _HEAD_RATE}]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        first, losses = 0, []
        if checkpoint.exists():
            first, weights, moments = torch.load(checkpoint)
            network.load_state_dict(weights)
            optimizer.load_state_dict(moments)
        network.train()
        for step, batch in list(enumerate(batches))[first:]:
            share = (step + 1) / len(batches)
            for group, rate in zip(optimizer.param_groups, (_RATE, _HEAD_RATE), strict=True):
                group["lr"] = rate * min(share / _WARM_UP, (1.01 - share) / (1 - _WARM_UP))
            torch.manual_seed(self._seed + step)
            loss = self._loss(batch, Random(self._seed + step))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
            if (step + 1) % 100 == 0 or step + 1 == len(batches):
                print(f"{step + 1}/{len(batches)} loss {np.mean(losses):.3f}, {time.process_time():.0f} s", flush=True)
                torch.save((step + 1, network.state_dict(), optimizer.state_dict()), checkpoint.with_suffix(".new"))
                checkpoint.with_suffix(".new").replace(checkpoint)
                losses.clear()

    def batches(self) -> list[list[Item]]:
        """An example's repeats are spread over the run, and a batch holds sentences of about one length."""
        random, timed = Random(self._seed), []
        for item in self._items:
            times = int(PASSES[item.example.source] + random.random())
            timed += [((turn + random.random()) / times, item) for turn in range(times)]
        ordered = [item for _, item in sorted(timed, key=lambda pair: pair[0])]
        batches = []
        for bucket in _filled(ordered, _SLOTS_IN_BATCH * _BATCHES_IN_BUCKET):
            own = list(by_length(bucket))
            random.shuffle(own)
            batches += own
        return batches

    def logits(self, batch: Sequence[Item], inputs: Sequence[Input]) -> tuple[Tensor, Tensor]:
        """Two things are related if any two of their names are."""
        by_sentence, tags = self.network(inputs)
        best = [
            own.new_zeros(len(item.labels), len(FAMILIES)).scatter_reduce(
                0, item.groups[:, None].expand_as(own), own, "amax", include_self=False
            )
            for item, own in zip(batch, by_sentence, strict=True)
        ]
        return torch.cat(best), tags

    def _loss(self, batch: Sequence[Item], random: Random) -> Tensor:
        logits, tags = self.logits(batch, [self._varied(item, random) for item in batch])
        targets, weights = torch.cat([item.labels for item in batch]).unbind(1)
        # A fact's target is a little under 1, or the model would spend its effort on learning the patterns by heart.
        loss = F.binary_cross_entropy_with_logits(logits, targets * _SUREST, weights, reduction="sum")
        for item, own in zip(batch, tags, strict=True):
            if item.tags is not None:
                own = own[: len(item.tags)].flatten(0, 1)
                loss = loss + 0.15 * F.cross_entropy(own, item.tags.flatten(), ignore_index=UNKNOWN, reduction="sum")
        return loss / 16

    def _varied(self, item: Item, random: Random) -> Input:
        """Names are swapped, keeping their case endings, and now and then mistyped as the rules mistype them."""
        slots = []
        for slot in item.input.slots:
            if slot.mark == PLAIN and slot.start < slot.end and random.random() < _DROPPED:
                slot = slot._replace(tokens=(_UNKNOWN_TOKEN,))
            elif slot.mark in MARKS.values() and item.tags is None:
                if random.random() < _SWAPPED:
                    other = random.choice(self._names[item.example.language, slot.mark]).tokens
                    keeps_ending = item.example.language == "ru" and len(slot.tokens) > 1
                    slot = slot._replace(tokens=(other[:-2] or other) + slot.tokens[-2:] if keeps_ending else other)
                if random.random() < _MISTYPED:
                    slot = slot._replace(mark=OTHER_NAME)
            slots.append(slot)
        return item.input._replace(slots=slots)

    def _item(self, example: Example) -> Item:
        slots = slots_of(self._tokenizer, example.text, example.marked, folded=not example.tags)
        places = ((extent(slots, name), thing) for name, thing in zip(example.names, example.things, strict=True))
        placed = [(place, thing) for place, thing in places if place]
        pairs = [
            (a, b)
            for a, (first, one) in enumerate(placed)
            for b, (second, other) in enumerate(placed)
            if one != other and abs(first[0] - second[0]) <= FARTHEST
        ]
        numbers: dict[tuple[int, int], int] = {}
        groups = [numbers.setdefault((placed[a][1], placed[b][1]), len(numbers)) for a, b in pairs]
        labels = np.array([example.labels[things] for things in numbers], np.float32).reshape(-1, 2, len(FAMILIES))
        tags = None
        if example.tags:
            rows = ((example.tags[slot.start : slot.end] + [UNKNOWN] * TAGGED_LETTERS) for slot in slots)
            tags = torch.tensor([row[:TAGGED_LETTERS] for row in rows])
        own = Input(slots, [place for place, _ in placed], pairs)
        return Item(example, own, torch.tensor(groups, dtype=torch.long), torch.from_numpy(labels), tags)


def by_length(items: Sequence[Item]) -> Iterator[list[Item]]:
    return _filled(sorted(items, key=lambda item: len(item.input.slots)), _SLOTS_IN_BATCH, is_padded=True)


def _filled(items: Sequence[Item], room: int, *, is_padded: bool = False) -> Iterator[list[Item]]:
    run: list[Item] = []
    used = 0
    for item in items:
        size = len(item.input.slots)
        if run and (size * (len(run) + 1) if is_padded else used + size) > room:
            yield run
            run, used = [], 0
        run.append(item)
        used += size
    yield run
