"""Rebuilds the fact model's weights. Each step keeps its result in the work folder, and a stopped run resumes."""

import argparse
import pickle
from collections import Counter
from pathlib import Path
from random import Random

import torch

from explorer.llm.facts.slots import WEIGHTS
from training.fitting import Trainer
from training.shipping import ship
from training.sources import sources

SEED = 18


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data; the model card has its layout")
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--threads", type=int, default=1, help="another number gives slightly different weights")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(SEED)
    args.work.mkdir(parents=True, exist_ok=True)
    every = []
    for name, examples in sources(args.data).items():
        if not (kept := args.work / f"{name}.pickle").exists():
            kept.write_bytes(pickle.dumps(list(examples(Random(f"{SEED} {name}")))))
        every += pickle.loads(kept.read_bytes())
    print(Counter(example.source for example in every), flush=True)
    trainer = Trainer(every, SEED)
    trainer.fit(args.work / "checkpoint.pt")
    ship(trainer, args.out)


if __name__ == "__main__":
    main()
