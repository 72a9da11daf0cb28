"""Calibrates a trained network on the held-out examples, and writes it in 8 bits."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from explorer.lang import LANGUAGES
from explorer.llm.facts.slots import FAMILIES, PROBE
from training.fitting import Trainer, by_length

_JUDGED = 0.7
_SMALLEST_ROUNDED = 10_000


def ship(trainer: Trainer, file: Path) -> None:
    arrays = {"probe": trainer.network.tokens[PROBE].float().numpy()}
    for name, value in trainer.network.state_dict().items():
        name, array = name.removeprefix("encoder.").replace("/", "."), value.numpy()
        if array.size < _SMALLEST_ROUNDED:
            arrays[name] = array
        else:
            scales = np.abs(array).max(axis=1, keepdims=True) / 127
            arrays[name], arrays[f"{name}.scale"] = np.round(array / scales).astype(np.int8), scales
    held_out = _held_out(trainer)
    for language in LANGUAGES:
        own = torch.cat([rows for (code, _), rows in held_out.items() if code == language.code])
        arrays[f"calibration.{language.code}"] = (calibration := _calibration(*own.unbind(1))).numpy()
        for (code, source), rows in sorted(held_out.items()):
            if code == language.code:
                _report(source, calibration, *rows.unbind(1)[:3])
    np.savez_compressed(file, **arrays)


@torch.no_grad()
def _held_out(trainer: Trainer) -> dict[tuple[str, str], Tensor]:
    """By language and source, a row for each pair: its logits, targets, weights and share.

    The many fillings of one pattern have the share of one sentence between them.
    """
    trainer.network.eval()
    rows, sizes = defaultdict(list), Counter(item.example.group for item in trainer.held_out)
    for batch in by_length(trainer.held_out):
        logits, _ = trainer.logits(batch, [item.input for item in batch])
        for item, own in zip(batch, logits.split([len(item.labels) for item in batch]), strict=True):
            share = torch.full_like(own, 1 / sizes[item.example.group])
            row = torch.cat([own[:, None], item.labels, share[:, None]], 1)
            rows[item.example.language, item.example.source].append(row)
    return {key: torch.cat(own) for key, own in rows.items()}


def _calibration(logits: Tensor, targets: Tensor, weights: Tensor, shares: Tensor) -> Tensor:
    """Platt's scaling: one slope, and an offset for each family that is drawn towards that of all together."""
    shared = torch.tensor([1.0, 0.0], requires_grad=True)
    own = torch.zeros(len(FAMILIES), requires_grad=True)
    optimizer = torch.optim.LBFGS([shared, own], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        # Only the pairs that might be accepted matter, and the countless plain negatives would set the slope.
        counted = shares * ((weights >= _JUDGED) & (logits > -3))
        scaled = logits * shared[0] + shared[1] + own
        total = F.binary_cross_entropy_with_logits(scaled, targets, counted, reduction="sum") + 3 * own.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return torch.stack([shared[0].expand_as(own), shared[1] + own]).detach()


def _report(source: str, calibration: Tensor, logits: Tensor, targets: Tensor, weights: Tensor) -> None:
    confidence, is_judged = (logits * calibration[0] + calibration[1]).sigmoid(), weights >= _JUDGED
    facts, figures = targets[is_judged].sum(), []
    for floor in (0.5, 0.7, 0.8, 0.9):
        accepted = targets[is_judged & (confidence >= floor)]
        figures.append(f"{floor}: {accepted.sum():.0f}/{len(accepted)}")
    print(f"{source}, {facts:.0f} facts held out; right/accepted at", ", ".join(figures))
