"""Calibrates a trained network on the held-out examples, and writes it in 8 bits."""

from collections import defaultdict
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
                _report(source, calibration, *rows.unbind(1))
    np.savez_compressed(file, **arrays)


@torch.no_grad()
def _held_out(trainer: Trainer) -> dict[tuple[str, str], Tensor]:
    """By language and source, a row for each pair: its logits, targets and weights."""
    trainer.network.eval()
    rows = defaultdict(list)
    for batch in by_length(trainer.held_out):
        logits, _ = trainer.logits(batch, [item.input for item in batch])
        for item, own in zip(batch, logits.split([len(item.labels) for item in batch]), strict=True):
            rows[item.example.language, item.example.source].append(torch.cat([own[:, None], item.labels], 1))
    return {key: torch.cat(own) for key, own in rows.items()}


def _calibration(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Platt's scaling: a slope and an offset for each family, drawn towards those of all families together."""
    shared = torch.tensor([[1.0], [0.0]], requires_grad=True)
    own = torch.zeros(2, len(FAMILIES), requires_grad=True)
    optimizer = torch.optim.LBFGS([shared, own], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        slopes, offsets = shared + own
        # Only the pairs that might be accepted matter, and the countless plain negatives would set the slope.
        counted = ((weights >= _JUDGED) & (logits > -3)).float()
        total = F.binary_cross_entropy_with_logits(logits * slopes + offsets, targets, counted, reduction="sum")
        total = total + 30 * own[0].square().sum() + 3 * own[1].square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return (shared + own).detach()


def _report(source: str, calibration: Tensor, logits: Tensor, targets: Tensor, weights: Tensor) -> None:
    confidence, is_judged = (logits * calibration[0] + calibration[1]).sigmoid(), weights >= _JUDGED
    facts, figures = targets[is_judged].sum(), []
    for floor in (0.5, 0.7, 0.8, 0.9):
        accepted = targets[is_judged & (confidence >= floor)]
        figures.append(f"{floor}: {accepted.sum():.0f}/{len(accepted)}")
    print(f"{source}, {facts:.0f} facts held out; right/accepted at", ", ".join(figures))
