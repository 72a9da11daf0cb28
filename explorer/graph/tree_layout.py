"""The structure of documents as a tree that reads from left to right."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from explorer.model.graph import Node, Point, Relation

COLUMN = 300.0
ROW = 48.0


def tree_layout(nodes: Sequence[Node], relations: Sequence[Relation]) -> dict[str, Point]:
    """A column for each depth of `contains`, then one for tags and one for all else, each beside what it is tied to.

    Siblings keep the order of `nodes`.
    """
    order = {node.id: index for index, node in enumerate(nodes)}
    children, neighbours = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for relation in sorted(relations, key=lambda relation: order.get(relation.target, 0)):
        if relation.source in order and relation.target in order and relation.source != relation.target:
            neighbours[relation.source].append(relation.target)
            neighbours[relation.target].append(relation.source)
            if relation.type == "contains" and not relation.negated:
                children[relation.source].append(relation.target)
    contained = {child for family in children.values() for child in family}
    trunks = [node.id for node in nodes if node.id in children or node.role in ("document", "section", "item")]
    # Roots go first; whatever is left after them lies on a cycle.
    points = _forest(sorted(trunks, key=contained.__contains__), children)

    rest = [node for node in nodes if node.id not in points]
    for column in ([n.id for n in rest if n.role == "tag"], [n.id for n in rest if n.role != "tag"]):
        x = max((x + COLUMN * 1.25 for x, _ in points.values()), default=0.0)
        bottom = max((y + ROW for _, y in points.values()), default=0.0)
        wanted = {node: fmean([points[n][1] for n in neighbours[node] if n in points] or [bottom]) for node in column}
        points |= {node: (x, y) for node, y in _stack(wanted).items()}
    return points


def _forest(roots: Sequence[str], children: Mapping[str, Sequence[str]]) -> dict[str, Point]:
    points: dict[str, Point] = {}
    seen: set[str] = set()
    next_row = 0.0
    for root in roots:
        if root in seen:
            continue
        seen.add(root)
        # A node is met twice: on the way down with no family yet, and on the way up with it.
        stack: list[tuple[str, int, list[str] | None]] = [(root, 0, None)]
        while stack:
            node, depth, family = stack.pop()
            if family is None:
                family = [child for child in dict.fromkeys(children.get(node, ())) if child not in seen]
                seen.update(family)
                stack.append((node, depth, family))
                stack.extend((child, depth + 1, None) for child in reversed(family))
            elif family:
                points[node] = (depth * COLUMN, (points[family[0]][1] + points[family[-1]][1]) / 2)
            else:
                points[node] = (depth * COLUMN, next_row)
                next_row += ROW
        next_row += ROW / 2
    return points


def _stack(wanted: Mapping[str, float]) -> dict[str, float]:
    """Heights a row apart and as near as can be to those wanted: crowded nodes form a run around their mean."""
    ordered = sorted(wanted, key=wanted.__getitem__)
    runs: list[tuple[float, int]] = []
    for node in ordered:
        middle, count = wanted[node], 1
        while runs and middle - runs[-1][0] < (count + runs[-1][1]) * ROW / 2:
            above, more = runs.pop()
            middle, count = (middle * count + above * more) / (count + more), count + more
        runs.append((middle, count))
    heights = (middle + (index - (count - 1) / 2) * ROW for middle, count in runs for index in range(count))
    return dict(zip(ordered, heights, strict=True))
