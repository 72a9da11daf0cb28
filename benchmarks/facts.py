"""Precision and recall of typed facts on labelled texts, or a random sample of a workspace's learned facts.

python benchmarks/facts.py SET.jsonl [--rules-only] [--show]
python benchmarks/facts.py NAME.graph [--sample 100]

A row of a set has `text`, `things` (each a list of spans), `facts` (thing, family, thing), the `families` that were
labelled, and the `pairs` that were judged, or null for all. What was not judged counts neither way.
"""

import argparse
import json
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from explorer import Workspace
from explorer.llm.facts.slots import FAMILY_OF as MODEL_FAMILIES
from explorer.llm.facts.slots import MUTUAL
from explorer.model.graph import Quote

Triple = tuple[Any, str, Any]

FAMILY_OF = MODEL_FAMILIES | {"hired": "<work"}
LEAST_OVERLAP = 0.4
"""Of a mention and a labelled name, as a share of the two together."""


def score(rows: list[dict[str, Any]], workspace: Workspace, show: bool) -> dict[str, float]:
    mentions: dict[str, list[tuple[str, Quote]]] = defaultdict(list)
    for node in workspace.graph.top_nodes(workspace.graph.counts().entities, roles=["entity"]):
        for quote in workspace.graph.mentions(node.id):
            mentions[quote.document].append((node.id, quote))
    edges: dict[str, set[Triple]] = defaultdict(set)
    for relation, quote in workspace.graph.facts(types=FAMILY_OF):
        family, ends = FAMILY_OF[relation.type], (relation.source, relation.target)
        subject, object = ends[::-1] if family[0] == "<" else ends
        if not relation.negated:
            edges[quote.document].add((subject, family.lstrip("<"), object))

    totals: Counter[str] = Counter()
    for index, row in enumerate(rows):
        things = _things_by_node(row, mentions[f"{index}.txt"])
        labelled, found = {_in_order(*fact) for fact in row["facts"]}, set()
        for edge in edges[f"{index}.txt"]:
            # A node may stand for several labelled things. It is right if any reading is, and else wrong once.
            readings = sorted(_readings(edge, things, row))
            found.update(labelled.intersection(readings) or readings[:1])
        named = set().union(*things.values())
        totals.update(right=len(found & labelled), found=len(found), labelled=len(labelled))
        totals.update(named=sum({a, b} <= named for a, _, b in labelled))
        for a, family, b in sorted(found ^ labelled) if show else ():
            first, second = (row["text"][slice(*row["things"][thing][0])] for thing in (a, b))
            print(index, "missed" if (a, family, b) in labelled else "wrong", first, family, second, sep="\t")
    shares = {"precision": ("right", "found"), "recall": ("right", "labelled"), "both names": ("named", "labelled")}
    return {name: round(100 * totals[part] / max(1, totals[whole]), 1) for name, (part, whole) in shares.items()}


def _things_by_node(row: dict[str, Any], mentions: list[tuple[str, Quote]]) -> dict[str, set[int]]:
    things = defaultdict(set)
    for node, quote in mentions:
        for thing, spans in enumerate(row["things"]):
            for start, end in spans:
                shared = min(end, quote.end) - max(start, quote.start)
                if shared >= LEAST_OVERLAP * (max(end, quote.end) - min(start, quote.start)):
                    things[node].add(thing)
    return things


def _readings(edge: Triple, things: dict[str, set[int]], row: dict[str, Any]) -> Iterator[Triple]:
    subject, family, object = edge
    judged = [set(pair) for pair in row["pairs"] or ()]
    for a in things.get(subject, ()) if family in row["families"] else ():
        yield from (
            _in_order(a, family, b) for b in things.get(object, ()) if a != b and (not judged or {a, b} in judged)
        )


def _in_order(a: int, family: str, b: int) -> Triple:
    return (b, family, a) if family in MUTUAL and b < a else (a, family, b)


def sample(workspace: Workspace, size: int) -> None:
    facts = [fact for fact in workspace.graph.facts() if fact.quote.origin == "learned"]
    print(f"{len(facts)} learned facts")
    for relation, quote in random.Random(1).sample(facts, min(size, len(facts))):
        source, target = (workspace.graph.node(end).name for end in (relation.source, relation.target))
        print(quote.confidence, source, relation.type, target, quote.document, " ".join(quote.text.split()), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rules-only", action="store_true")
    parser.add_argument("--show", action="store_true", help="list the wrong and the missed facts")
    parser.add_argument("--sample", type=int, default=100)
    args = parser.parse_args()
    if args.file.suffix == ".graph":
        with Workspace(args.file) as workspace:
            return sample(workspace, args.sample)
    rows = [json.loads(line) for line in args.file.read_text(encoding="utf-8").split("\n") if line]
    with tempfile.TemporaryDirectory() as scratch, Workspace(Path(scratch) / "facts.graph") as workspace:
        (folder := Path(scratch) / "texts").mkdir()
        for index, row in enumerate(rows):
            (folder / f"{index}.txt").write_bytes(row["text"].encode())
        workspace.ingest(folder, vectors=not args.rules_only)
        return print(json.dumps(score(rows, workspace, args.show)))


if __name__ == "__main__":
    main()
