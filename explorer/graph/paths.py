"""How two nodes are tied: the few most telling chains of relations between them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from explorer.model.graph import RELATED, Relation

Expand = Callable[[Collection[str]], Sequence[Relation]]
Degrees = Callable[[Collection[str]], Mapping[str, int]]

_NODES_A_STEP = 1_000
_RELATIONS_A_STEP = 20_000
_MOST_TRIES = 50_000


def find_paths(
    start: str, goal: str, expand: Expand, degrees: Degrees, *, limit: int = 5, max_hops: int = 4
) -> list[list[Relation]]:
    """The best paths first, each from `start` to `goal`, whichever way its relations point.

    `expand` gives the relations that touch some nodes, and `degrees` their number. Reading is bounded, so in a
    very dense graph a tie that runs only through hubs may be missed.
    """
    if start == goal or limit < 1 or max_hops < 1:
        return []
    area = _Area(expand, degrees)
    area.read_between(start, goal, max_hops)
    paths = [[relation] for relation in area.direct(start, goal)]
    routes: list[set[str]] = []
    for route in area.routes(start, goal, max_hops):
        # A detour from a path that is already listed tells nothing new.
        if not any(known <= set(route) for known in routes):
            routes.append(set(route))
            paths.append([area.links[a][b] for a, b in pairwise(route)])
            if len(routes) == limit:
                break
    return sorted(paths, key=area.path_cost)[:limit]


def _cost(relation: Relation) -> float:
    """The kind of a relation decides, and its weight orders those of one kind."""
    kind = 1.0 if relation.is_fact else 3.0 if relation.type == RELATED else 4.0
    return kind * (1 + 0.25 / (1 + max(relation.weight, 0)))


class _Area:
    """The part of the graph that has been read."""

    def __init__(self, expand: Expand, degrees: Degrees) -> None:
        self._expand, self._ask_degrees = expand, degrees
        self._degrees: dict[str, int] = {}
        self._between: defaultdict[tuple[str, str], set[Relation]] = defaultdict(set)
        self.links: defaultdict[str, dict[str, Relation]] = defaultdict(dict)

    def read_between(self, start: str, goal: str, max_hops: int) -> None:
        """Step outwards from both ends in turn; each step covers one more hop of any path."""
        frontiers, read = [{start}, {goal}], set[str]()
        for step in range(max_hops):
            side = step % 2
            batch = self._affordable(frontiers[side] - read)
            read.update(batch)
            if batch:
                self._add(self._expand(batch))
            frontiers[side] = {far for node in frontiers[side] & read for far in self.links[node]} - {start, goal}

    def _affordable(self, frontier: set[str]) -> list[str]:
        """As many nodes as one step may read, hubs last."""
        if len(frontier) <= 1:
            return list(frontier)
        self._learn_degrees(frontier)
        batch, budget = list[str](), _RELATIONS_A_STEP
        for degree, node in sorted((self._degrees[node], node) for node in frontier if self._degrees[node] != 1):
            budget -= degree
            if budget < 0 or len(batch) == _NODES_A_STEP:
                break
            batch.append(node)
        return batch

    def _learn_degrees(self, nodes: Iterable[str]) -> None:
        if unknown := sorted(node for node in nodes if node not in self._degrees):
            self._degrees |= dict.fromkeys(unknown, 0) | dict(self._ask_degrees(unknown))

    def _add(self, relations: Sequence[Relation]) -> None:
        pairs = set()
        for relation in relations:
            if relation.source != relation.target:
                pair = min(relation.source, relation.target), max(relation.source, relation.target)
                self._between[pair].add(relation)
                pairs.add(pair)
        for a, b in pairs:
            if best := next((relation for relation in self.direct(a, b) if not relation.negated), None):
                self.links[a][b] = self.links[b][a] = best
            else:
                self.links[a].pop(b, None)
                self.links[b].pop(a, None)

    def direct(self, a: str, b: str) -> list[Relation]:
        """What is stated or denied of the two; failing that, their best other tie.

        Two names in a denial are also named together, and that must not pass for a tie.
        """
        ranked = sorted(self._between[min(a, b), max(a, b)], key=lambda relation: (_cost(relation), relation.key))
        return [relation for relation in ranked if relation.is_fact] or ranked[:1]

    def _toll(self, node: str) -> float:
        """The price of passing through a node: anything is tied to anything through a hub."""
        return 0.7 * math.log(max(self._degrees.get(node, 0), 2) / 2)

    def path_cost(self, path: Sequence[Relation]) -> float:
        inner = ({a.source, a.target} & {b.source, b.target} for a, b in pairwise(path))
        return sum(map(_cost, path)) + sum(self._toll(node) for shared in inner for node in shared)

    def routes(self, start: str, goal: str, max_hops: int) -> Iterator[tuple[str, ...]]:
        """Chains of two hops or more that visit no node twice, the cheapest first."""
        from_start, from_goal = self._hops(start, max_hops), self._hops(goal, max_hops)
        inner = {node for node, hops in from_start.items() if hops + from_goal.get(node, max_hops + 1) <= max_hops}
        inner -= {start, goal}
        self._learn_degrees(inner)
        steps = {
            node: [(far, _cost(link)) for far, link in self.links[node].items() if far in inner or far == goal]
            for node in (start, *inner)
        }
        # onward[n][node] is the least that it costs to enter the node and reach the goal in n more hops.
        onward = [{goal: 0.0}]
        for _ in range(max_hops - 1):
            least = {
                node: min((cost + onward[-1][far] for far, cost in steps[node] if far in onward[-1]), default=None)
                for node in inner
            }
            onward.append({goal: 0.0} | {n: cost + self._toll(n) for n, cost in least.items() if cost is not None})

        queue: list[tuple[float, int, tuple[str, ...], float]] = [(0.0, 0, (start,), 0.0)]
        for _ in range(_MOST_TRIES):
            if not queue:
                return
            _, _, route, spent = heapq.heappop(queue)
            if route[-1] == goal:
                if len(route) > 2:
                    yield route
                continue
            rest = onward[max_hops - len(route)]
            for far, cost in steps[route[-1]]:
                if far in rest and far not in route:
                    # Among equals the longer goes first, or thousands of like routes would all advance in step.
                    bound = round(spent + cost + rest[far], 9)
                    heapq.heappush(queue, (bound, -len(route), (*route, far), spent + cost + self._toll(far)))

    def _hops(self, origin: str, most: int) -> dict[str, int]:
        hops, frontier = {origin: 0}, {origin}
        for distance in range(1, most):
            frontier = {far for node in frontier for far in self.links[node] if far not in hops}
            hops |= dict.fromkeys(frontier, distance)
        return hops
