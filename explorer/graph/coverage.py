"""Tests counted by their place against their tags or status, and the tests that say the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from explorer.lang.tokens import tokens
from explorer.model.checklist import STATUSES
from explorer.model.graph import Node, Subgraph
from explorer.text import fold

Rows = Literal["article", "layer", "set"]
Columns = Literal["tag", "status", "priority"]

_SELF_EVIDENT = 6
"""A name of so many words means one thing in any set. "Empty value" does not."""
_LARGEST_GROUP = 200


class Placed(NamedTuple):
    """A node, what it lies in from the outermost, and its tags with those that it inherits."""

    node: Node
    trail: tuple[Node, ...]
    tags: tuple[Node, ...]


class CoverageRow(NamedTuple):
    """`trail` ends with the row's own node. `cells` has the ids of the tests in each column."""

    trail: tuple[Node, ...]
    tests: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Coverage:
    """A last column with an empty name holds the tests that have no value.

    An empty cell is a gap in the `wanted` columns: any tag or priority, but of the statuses only "passed".
    """

    columns: tuple[str, ...]
    rows: tuple[CoverageRow, ...]
    tests: tuple[Placed, ...]
    duplicates: tuple[tuple[Placed, ...], ...]
    wanted: frozenset[str]

    @property
    def gaps(self) -> int:
        return sum(self.counts(row).count(0) for row in self.rows)

    def counts(self, row: CoverageRow) -> list[int | None]:
        """Zero is a gap, and None an empty cell that is no gap."""
        cells = zip(self.columns, row.cells, strict=True)
        return [len(cell) if cell or name in self.wanted else None for name, cell in cells]


def placed_nodes(graph: Subgraph) -> list[Placed]:
    nodes = {node.id: node for node in graph.nodes}
    parents = {r.target: r.source for r in graph.relations if r.type == "contains" and r.origin != "user"}
    parents = {child: parent for child, parent in parents.items() if nodes[child].role != "entity"}
    tags: defaultdict[str, list[Node]] = defaultdict(list)
    for relation in graph.relations:
        if relation.type == "tagged":
            tags[relation.source].append(nodes[relation.target])
    found = []
    for node in graph.nodes:
        line = [node]
        while (parent := nodes.get(parents.get(line[-1].id, ""))) and parent not in line:
            line.append(parent)
        own = dict.fromkeys(tag for each in line for tag in tags[each.id])
        found.append(Placed(node, tuple(reversed(line[1:])), tuple(own)))
    return found


def coverage(placed: Sequence[Placed], rows: Rows, columns: Columns) -> Coverage:
    """Rows keep the order of `placed`. A set or a layer that has no tests is a row too."""
    tests = [each for each in placed if each.node.type == "test"]
    values = {test.node.id: _values(test, columns) for test in tests}
    counts = Counter(value for own in values.values() for value in own)
    first = {status: index for index, status in enumerate(STATUSES)} if columns == "status" else {}
    names = sorted(counts, key=lambda name: (not name, first.get(name, len(first)), -counts[name], name))
    holders = {node.id for each in placed for node in each.trail}
    members: dict[tuple[Node, ...], list[str]] = {}
    for each in placed:
        if each.node.type == "test":
            members.setdefault(_row_of(each.trail, rows), []).append(each.node.id)
        elif each.node.type in ("layer", "set") and each.node.id not in holders:
            members.setdefault(_row_of((*each.trail, each.node), rows), [])
    lines = (
        CoverageRow(trail, tuple(ids), tuple(tuple(id for id in ids if name in values[id]) for name in names))
        for trail, ids in members.items()
    )
    wanted = frozenset({"passed"} if columns == "status" else filter(None, names))
    return Coverage(tuple(names), tuple(lines), tuple(tests), tuple(_duplicates(tests)), wanted)


def _values(test: Placed, columns: Columns) -> set[str]:
    if columns == "tag":
        return {tag.name for tag in test.tags} or {""}
    return {dict(test.node.fields).get(columns, "").casefold()}


def _row_of(trail: tuple[Node, ...], rows: Rows) -> tuple[Node, ...]:
    if rows == "set":
        return trail
    article = max((index for index, node in enumerate(trail) if node.type == "article"), default=0)
    return trail[: article + (2 if rows == "layer" else 1)]


def _duplicates(tests: Sequence[Placed]) -> Iterator[tuple[Placed, ...]]:
    stems = {test.node.id: tokens(test.node.name) for test in tests}
    alike: defaultdict[tuple[str, ...], list[Placed]] = defaultdict(list)
    for test in tests:
        own = stems[test.node.id]
        place = "" if len(own) >= _SELF_EVIDENT or not test.trail else fold(test.trail[-1].name)
        alike[place, *sorted(stem[:2] for stem in own)].append(test)
    for candidates in alike.values():
        groups = {test.node.id: [test] for test in candidates[:_LARGEST_GROUP]}
        for one, other in combinations(candidates[:_LARGEST_GROUP], 2):
            first, second = groups[one.node.id], groups[other.node.id]
            if first is not second and _say_the_same(one.node, other.node, stems[one.node.id], stems[other.node.id]):
                first += second
                groups |= {test.node.id: first for test in second}
        yield from dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1)


def _say_the_same(one: Node, other: Node, first: Sequence[str], second: Sequence[str]) -> bool:
    """Endings, case and a slip of the pen do not count. Numbers and signs do, and so does order in a long name:
    "valid mail and empty password" is not "empty mail and valid password"."""
    if len(first) <= 3:
        first, second = sorted(first), sorted(second)
    slips = [(a, b) for a, b in zip(first, second, strict=True) if a != b]
    if len(slips) > 1 or any(min(len(a), len(b)) < 5 or OSA.distance(a, b) > 1 for a, b in slips):
        return False
    if _figures(one.name) != _figures(other.name):
        return False
    ours, theirs = dict(one.fields), dict(other.fields)
    both = [name for name in ("preconditions", "data", "steps", "expected") if name in ours and name in theirs]
    return all(fuzz.ratio(fold(ours[name]), fold(theirs[name])) >= 85 for name in both)


def _figures(name: str) -> list[str]:
    return re.findall(r"(?<!\w)-(?=\d)|\d+|[<>=≤≥+]", name)
