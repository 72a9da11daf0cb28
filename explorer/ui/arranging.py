"""Engine jobs that choose the nodes of a view and lay them out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from explorer.model.graph import RELATED, Counts, Node, Relation, RelationKey, Theme
from explorer.ui.engine_process import Emit
from explorer.ui.state import Filters, Point, View

if TYPE_CHECKING:
    from explorer.workspace import Workspace

OVERVIEW_SIZE = 90
LARGEST_VIEW = 5_000
_STRUCTURE_SIZE = 250
_EXPANSION = 15
_TIES_EACH = 2


@dataclass(frozen=True)
class Plan:
    """`view` holds the ids and positions to start from. With `choose`, that many nodes are chosen anew for its kind."""

    view: View
    filters: Filters
    hidden: frozenset[str] = frozenset()
    choose: int = 0
    expand: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()


@dataclass(frozen=True)
class Survey:
    counts: Counts
    themes: tuple[Theme, ...]
    is_hierarchy: bool


def survey(workspace: "Workspace", emit: Emit) -> Survey:
    """A profile that names its own levels is about the hierarchy, so the window starts from the tree."""
    levels = workspace.settings().profile.levels
    return Survey(workspace.graph.counts(), tuple(workspace.graph.themes()), levels != type(levels)())


def arrange(workspace: "Workspace", emit: Emit, plan: Plan, themes: Sequence[Theme]) -> View:
    from explorer.graph.tree_layout import tree_layout

    view, within = plan.view, plan.filters.within or None
    ids = list(view.ids)
    if plan.choose and view.kind == "overview":
        ids += workspace.views.overview(themes, plan.choose, within)
    elif plan.choose and view.kind == "structure":
        ids += workspace.views.structure(max(plan.choose, _STRUCTURE_SIZE), within, plan.roots)
    expanded = dict(view.expanded)
    for node in workspace.graph.nodes(plan.expand).values():
        brought = _expansion(workspace, node, {*ids, *plan.hidden}, plan)
        expanded[node.id] = (*expanded.get(node.id, ()), *brought)
        ids += brought
    ids = list(dict.fromkeys(ids))
    graph = workspace.graph.subgraph(ids, within)
    home = {node: index for index, theme in enumerate(themes) for node in theme.nodes}
    if view.layout == "tree":
        minor = frozenset(r.key for r in graph.relations if r.type not in ("contains", "tagged"))
        positions = tree_layout(workspace.views.in_reading_order(graph.nodes), graph.relations)
        positions |= {node: view.positions[node] for node in view.pinned if node in view.positions}
    else:
        islands = home if view.kind == "overview" and has_islands(workspace.graph.counts(), themes) else {}
        minor = minor_relations(graph.relations, islands)
        positions = _by_force(graph.nodes, [r for r in graph.relations if r.key not in minor], islands, view)
    return replace(
        view,
        ids=tuple(ids),
        nodes={node.id: node for node in graph.nodes},
        relations=graph.relations,
        minor=minor,
        positions={node: view.positions[node] for node in ids if node in view.positions} | positions,
        expanded={node: brought for node, brought in expanded.items() if brought},
    )


def has_islands(counts: Counts, themes: Sequence[Theme]) -> bool:
    """Whether the overview is a sample of each theme, and not simply everything."""
    return counts.entities > 2 * OVERVIEW_SIZE and len(themes) > 2


def minor_relations(relations: Sequence[Relation], home: Mapping[str, int]) -> frozenset[RelationKey]:
    """Being named together makes a hairball, so such a tie is kept only while one of its ends has few others."""
    ties: Counter[str] = Counter()
    joined: set[frozenset[str]] = set()
    minor = set()

    def turn(relation: Relation) -> tuple[bool, bool, float]:
        crosses = home.get(relation.source) != home.get(relation.target)
        return relation.type in (RELATED, "mentions"), crosses, -relation.weight

    for relation in sorted(relations, key=turn):
        is_weak, crosses, _ = turn(relation)
        ends = frozenset((relation.source, relation.target))
        if is_weak and (ends in joined or min(ties[end] for end in ends) >= (1 if crosses else _TIES_EACH)):
            minor.add(relation.key)
        elif ends not in joined:
            joined.add(ends)
            ties.update(ends)
    return frozenset(minor)


def _expansion(workspace: "Workspace", node: Node, present: set[str], plan: Plan) -> list[str]:
    filters, in_tree = plan.filters, plan.view.layout == "tree"
    limit = _STRUCTURE_SIZE if in_tree and node.role != "entity" else _EXPANSION
    wanted = [
        (tie, other)
        for tie, other in islice(
            workspace.views.next_neighbours(node, present, limit, filters.within or None), 20 * limit
        )
        if other.type not in filters.node_types
        and tie.type not in filters.relation_types
        and tie.weight >= filters.least_weight
    ]
    branches = [pair for pair in wanted if pair[0].type in ("contains", "tagged")] if in_tree else []
    return list(dict.fromkeys(other.id for _, other in branches or wanted))[: limit if branches else _EXPANSION]


def _by_force(
    nodes: Sequence[Node], relations: Sequence[Relation], home: Mapping[str, int], view: View
) -> dict[str, Point]:
    from explorer.graph.layout import force_layout

    ids = [node.id for node in nodes]
    edges = [(relation.source, relation.target, relation.weight) for relation in relations]
    if not home or view.positions:
        return force_layout(ids, edges, view.positions, view.pinned)
    groups: dict[int, list[str]] = {}
    for node in ids:
        groups.setdefault(home.get(node, -1), []).append(node)
    islands = []
    for _, members in sorted(groups.items()):
        inside = set(members)
        own = [edge for edge in edges if edge[0] in inside and edge[1] in inside]
        # Members that no drawn tie joins still belong together.
        own += [(members[0], member, 0.3) for member in members[1:]] + [(*pair, 0.1) for pair in pairwise(members)]
        islands.append(force_layout(members, own))
    return _shelved(islands)


def _shelved(islands: Sequence[Mapping[str, Point]]) -> dict[str, Point]:
    """Islands in centred rows that fill a nearly square page, with room for a caption above each."""
    gap_x, gap_y = 170.0, 190.0
    boxes = []
    for island in islands:
        xs, ys = zip(*island.values(), strict=True)
        boxes.append((min(xs), min(ys), max(max(xs) - min(xs), 200) + gap_x, max(ys) - min(ys) + gap_y))

    def rows_within(width: float) -> list[list[int]]:
        rows: list[list[int]] = [[]]
        for index, box in enumerate(boxes):
            if rows[-1] and sum(boxes[i][2] for i in rows[-1]) + box[2] > width:
                rows.append([])
            rows[-1].append(index)
        return rows

    def page(rows: list[list[int]]) -> float:
        width = max(sum(boxes[i][2] for i in row) for row in rows)
        return max(width / 1.1, sum(max(boxes[i][3] for i in row) for row in rows))

    side = sum(box[2] * box[3] for box in boxes) ** 0.5
    points, top = {}, 0.0
    for row in min((rows_within(side * stretch / 10) for stretch in range(8, 18)), key=page):
        left, height = -sum(boxes[i][2] for i in row) / 2, max(boxes[i][3] for i in row)
        for index in row:
            x0, y0, width, own_height = boxes[index]
            down = top + (height - own_height) / 2
            points |= {node: (x - x0 + left, y - y0 + down) for node, (x, y) in islands[index].items()}
            left += width
        top += height
    return points
