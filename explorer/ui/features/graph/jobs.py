"""Engine jobs that choose the nodes of a view and lay them out."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from explorer.model.as_of import Said, changes_with_time
from explorer.model.graph import RELATED, Counts, Node, Point, Relation, RelationKey, Subgraph, Theme
from explorer.model.schema import Schema
from explorer.model.search import Filter
from explorer.ui.canvas import LEAF_ROOM
from explorer.ui.shell.engine_process import Emit
from explorer.ui.shell.state import Filters, View

if TYPE_CHECKING:
    from explorer.graph.links import Edge
    from explorer.workspace import Workspace

OVERVIEW_SIZE = 63
LARGEST_VIEW = 5_000
_STRUCTURE_SIZE = 250
_EXPANSION = 15
_TIES_EACH = 2
_PIXELS_A_NODE = 6_500
_TAGS_A_ROW = 5
_MOST_TAGS = 60
_MOST_EVENED = 220
_MOST_FITTED_IN = 120
_MOSTLY = 0.9


@dataclass(frozen=True)
class Plan:
    """`view` holds the ids and positions to start from. With `choose`, that many nodes are chosen anew for its kind."""

    view: View
    filters: Filters
    hidden: frozenset[str] = frozenset()
    choose: int = 0
    expand: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()
    width: int = 600
    height: int = 600

    @property
    def aspect(self) -> float:
        return self.width / self.height


@dataclass(frozen=True)
class Survey:
    counts: Counts
    themes: tuple[Theme, ...]
    is_hierarchy: bool
    relation_types: Schema


def survey(workspace: "Workspace", emit: Emit) -> Survey:
    """A profile that names its own levels is about the hierarchy, so the window starts from the tree."""
    from explorer.profile import Profile

    profile = workspace.settings().all_profiles
    is_hierarchy = profile.levels != Profile().levels
    return Survey(workspace.graph.counts(), tuple(workspace.graph.themes()), is_hierarchy, profile.relation_types)


def arrange(workspace: "Workspace", emit: Emit, plan: Plan, themes: Sequence[Theme]) -> View:
    view, within = plan.view, plan.filters.within or None
    ids = list(view.ids)
    tagged = _tagged_parts(workspace, view, within)
    if tagged is not None and plan.choose and not plan.roots:
        layout = view.layout if view.kind == "structure" else "tree"
        view, ids = replace(view, kind="structure", layout=layout), list(tagged)[: LARGEST_VIEW // 2]
        plan = replace(plan, view=view, choose=0)
    elif view.kind == "nodes" and not (view.nodes or view.positions) and _has_tests(workspace, ids):
        plan = replace(plan, view=(view := replace(view, layout="tree")))
    off = plan.filters.node_types
    is_whole = view.kind == "overview" and not (within or off)
    cast = workspace.views.cast(plan.choose or OVERVIEW_SIZE) if is_whole else []
    in_islands = is_whole and not cast and _has_islands(workspace.graph.counts(), themes)
    if plan.choose and cast:
        # Show more goes on to the other entities once the cast is complete.
        is_short = plan.choose > max(OVERVIEW_SIZE, len(cast))
        ids += [*cast, *(workspace.views.overview(themes, plan.choose - len(cast)) if is_short else ())]
    elif plan.choose and view.kind == "overview" and off:
        ids += workspace.views.without_types(off, plan.choose, within)
    elif plan.choose and view.kind == "overview":
        fitting = max(28, min(130, round(plan.width * plan.height / _PIXELS_A_NODE)))
        size = fitting if in_islands and plan.choose == OVERVIEW_SIZE else plan.choose
        ids += workspace.views.overview(themes, size, within)
    elif plan.choose and view.kind == "structure":
        limit = min(LARGEST_VIEW, _STRUCTURE_SIZE + plan.choose) if plan.choose > OVERVIEW_SIZE else _STRUCTURE_SIZE
        ids += workspace.views.structure(limit, within, plan.roots, whole_levels=plan.choose <= OVERVIEW_SIZE)
    expanded = dict(view.expanded)
    for node in workspace.graph.nodes(plan.expand).values():
        brought = _expansion(workspace, node, {*ids, *plan.hidden}, plan)
        expanded[node.id] = (*expanded.get(node.id, ()), *brought)
        ids += brought
    ids = list(dict.fromkeys(ids))[:LARGEST_VIEW]
    if view.layout == "tree" or view.kind == "structure":
        graph = _outline(workspace, ids, tagged, within)
        ids = list(dict.fromkeys([*ids, *(node.id for node in graph.nodes)]))
    else:
        graph = workspace.graph.subgraph(ids, within)
    if plan.choose and view.kind == "overview" and not (view.ids or in_islands or off):
        graph = _without_loners(graph)
        ids = [node.id for node in graph.nodes]
    if plan.choose and not view.ids and (in_islands or len(view.positions.keys() & ids) < _MOSTLY * len(ids)):
        view = replace(view, positions={}, pinned=frozenset())
        plan = replace(plan, view=view)
    home = {node: index for index, theme in enumerate(themes) for node in theme.nodes}
    if view.layout == "tree":
        minor = frozenset(r.key for r in graph.relations if r.type != "contains")
        positions = _as_tree(workspace.views.in_reading_order(graph.nodes), graph.relations)
        positions |= {node: view.positions[node] for node in view.pinned if node in view.positions}
    else:
        islands = home if in_islands else _circles(graph) if cast and set(ids) <= set(cast) else {}
        minor = minor_relations(graph.relations, islands, expanded)
        drawn = [r for r in graph.relations if r.key not in minor]
        positions = _by_force(graph.nodes, drawn, islands, replace(plan, view=replace(view, in_islands=in_islands)))
    return replace(
        view,
        ids=tuple(ids),
        nodes={node.id: node for node in graph.nodes},
        relations=graph.relations,
        minor=minor,
        said=_said(workspace, graph.relations, within) if plan.filters.as_of else {},
        in_islands=in_islands and view.layout == "force",
        positions={node: view.positions[node] for node in ids if node in view.positions} | positions,
        expanded={node: brought for node, brought in expanded.items() if brought},
    )


def _said(
    workspace: "Workspace", relations: Sequence[Relation], within: Filter | None
) -> dict[RelationKey, tuple[Said, ...]]:
    return {
        relation.key: tuple(
            Said(quote.qualifiers, quote.document, quote.date)
            for quote in workspace.graph.evidence(relation.key, within=within)
        )
        for relation in filter(changes_with_time, relations)
    }


def _has_tests(workspace: "Workspace", ids: Sequence[str]) -> bool:
    return any(node.type == "test" for node in workspace.graph.nodes(ids).values())


def _tagged_parts(workspace: "Workspace", view: View, within: Filter | None) -> dict[str, Node] | None:
    """What a filter by tag leaves of the structure; None where it is a filter of passages like any other."""
    if not (within and within.tags):
        return None
    parts = {each.node.id: each.node for each in workspace.checklists.tagged(within)}
    is_outline = view.layout == "tree" or view.kind == "structure"
    return parts if is_outline or any(node.type == "test" for node in parts.values()) else None


def _outline(
    workspace: "Workspace", ids: Sequence[str], tagged: Mapping[str, Node] | None, within: Filter | None
) -> Subgraph:
    """Each part under all that it lies in. Those levels stay though the tag of the filter is not on them."""
    if within and tagged is not None:
        entities = [node.id for node in workspace.graph.nodes(ids).values() if node.role == "entity"]
        named = workspace.graph.subgraph(entities, within).nodes
        ids = [*(node for node in ids if node in tagged), *(node.id for node in named)]
        within = replace(within, tags=()) or None
    above = workspace.checklists.above(ids)
    room = _MOST_TAGS - sum(node.role == "tag" for node in workspace.graph.nodes(ids).values())
    tags = sorted((node for node in above if node.role == "tag"), key=lambda tag: (tag.origin != "user", -tag.mentions))
    levels = [node for node in above if node.role != "tag"]
    return workspace.graph.subgraph([*ids, *(node.id for node in (*levels, *tags[: max(0, room)]))], within)


def _circles(graph: Subgraph) -> dict[str, int]:
    """By node, the number of the group that documents and stated facts join it to. Each is drawn apart."""
    from networkx import Graph, connected_components

    ties = Graph((r.source, r.target) for r in graph.relations if r.type not in (RELATED, "mentions"))
    groups = sorted(connected_components(ties), key=lambda group: (-len(group), min(group)))
    return {node: number for number, group in enumerate(groups) for node in group}


def _has_islands(counts: Counts, themes: Sequence[Theme]) -> bool:
    """Whether the overview is a sample of each theme, and not simply everything."""
    return counts.entities > 2 * OVERVIEW_SIZE and len(themes) > 2


def minor_relations(
    relations: Sequence[Relation], home: Mapping[str, int], expanded: Mapping[str, Sequence[str]]
) -> frozenset[RelationKey]:
    """Being named together makes a hairball, so such a tie is kept only while one of its ends has few others."""
    ties: Counter[str] = Counter()
    joined: set[frozenset[str]] = set()
    minor = set()

    branches = {frozenset((node, other)) for node, brought in expanded.items() for other in brought}

    def turn(relation: Relation) -> tuple[bool, bool, bool, float]:
        is_branch = frozenset((relation.source, relation.target)) in branches
        crosses = home.get(relation.source) != home.get(relation.target)
        return relation.type in (RELATED, "mentions"), not is_branch, crosses, -relation.weight

    for relation in sorted(relations, key=turn):
        is_weak, is_optional, crosses, _ = turn(relation)
        ends = frozenset((relation.source, relation.target))
        has_enough = min(ties[end] for end in ends) >= (1 if crosses else _TIES_EACH)
        if is_weak and (ends in joined or (is_optional and has_enough)):
            minor.add(relation.key)
        elif ends not in joined:
            joined.add(ends)
            ties.update(ends)
    return frozenset(minor)


def _without_loners(graph: Subgraph) -> Subgraph:
    """A few names with no tie to the rest are clutter in a first look. Show more brings them."""
    tied = {end for relation in graph.relations for end in (relation.source, relation.target)}
    if len(graph.nodes) < 30 or len(tied) < 0.7 * len(graph.nodes):
        return graph
    return replace(graph, nodes=tuple(node for node in graph.nodes if node.id in tied))


def _expansion(workspace: "Workspace", node: Node, present: set[str], plan: Plan) -> list[str]:
    filters, in_tree = plan.filters, plan.view.layout == "tree"
    levels = workspace.checklists.above([node.id]) if node.type == "test" and not in_tree else []
    limit = _STRUCTURE_SIZE if in_tree and node.role != "entity" else _EXPANSION
    wanted = [
        (tie, other)
        for tie, other in islice(
            workspace.views.next_neighbours(node, present, limit, filters.within or None), 20 * limit
        )
        if other.type not in filters.node_types and filters.allow(tie)
    ]
    # The places that name an entity come only when its ties to other entities have run out.
    if in_tree:
        first = [other for tie, other in wanted if tie.type in ("contains", "tagged")]
    else:
        first = [other for _, other in wanted if other.role == node.role == "entity"]
    chosen = [*(level for level in levels if level.id not in present), *(first or [other for _, other in wanted])]
    return list(dict.fromkeys(other.id for other in chosen))[: limit if first else _EXPANSION]


def _as_tree(nodes: Sequence[Node], relations: Sequence[Relation]) -> dict[str, Point]:
    """Narrow levels, room for the long names of the leaves, and the tags in rows across the top."""
    from explorer.graph.tree_layout import ROW, tree_layout

    roles = {node.id: node.role for node in nodes}
    found = tree_layout([node for node in nodes if node.role != "tag"], relations)
    points = {node: (0.66 * x + LEAF_ROOM * (roles[node] == "entity"), y) for node, (x, y) in found.items()}
    tags = [node.id for node in nodes if node.role == "tag"]
    top = -ROW * (1.2 + math.ceil(len(tags) / _TAGS_A_ROW))
    return points | {tag: (235.0 * (i % _TAGS_A_ROW), top + ROW * (i // _TAGS_A_ROW)) for i, tag in enumerate(tags)}


def _by_force(
    nodes: Sequence[Node], relations: Sequence[Relation], home: Mapping[str, int], plan: Plan
) -> dict[str, Point]:
    from explorer.graph.layout import force_layout
    from explorer.ui.features.graph.spacing import evened, grown, shelved

    ids, view = [node.id for node in nodes], plan.view
    edges = [(r.source, r.target, r.weight + 0.1) for r in relations]
    # What an expansion brings stays near the node that brought it.
    edges += [(node, other, 8.0) for node in plan.expand if node in ids for other in ids if other not in view.ids]
    placed = {node: view.positions[node] for node in ids if node in view.positions}

    def afresh(members: Sequence[str], own: Sequence["Edge"], aspect: float) -> dict[str, Point]:
        found = force_layout(members, own)
        return evened(found, own, aspect) if len(members) <= _MOST_EVENED else found

    if len(placed) == len(ids):
        return placed
    if placed and len(ids) <= _MOST_EVENED and len(ids) - len(placed) <= _MOST_FITTED_IN:
        return grown(placed, [node for node in ids if node not in placed], edges)
    if placed:
        return force_layout(ids, edges, placed, view.pinned)
    if not home:
        return afresh(ids, edges, plan.aspect)
    groups: dict[int, list[str]] = {}
    for node in ids:
        groups.setdefault(home.get(node, len(home)), []).append(node)
    islands = []
    for _, members in sorted(groups.items()):
        inside = set(members)
        own = [edge for edge in edges if edge[0] in inside and edge[1] in inside]
        # Members that no drawn tie joins still belong together.
        own += [(members[0], member, 0.3) for member in members[1:]] if members[0] in home else []
        islands.append(afresh(members, own, 1.15))
    return shelved(islands, plan.aspect, captioned=view.in_islands)
