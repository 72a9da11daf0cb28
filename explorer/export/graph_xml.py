"""GraphML and GEXF, for Gephi, yEd, Cytoscape and networkx."""

import io
from collections.abc import Callable
from typing import Any

from explorer.export.content import Content
from explorer.export.tables import node_rows, relation_rows
from explorer.graph.palette import type_color
from explorer.model.graph import Node, Point

_LAID_OUT_UP_TO = 5_000


def graphml(content: Content) -> list[str]:
    import networkx

    def look(node: Node, point: Point | None) -> dict[str, Any]:
        return {"color": type_color(node.type), "size": content.radii[node.id]} | _position(point)

    return _written(networkx.write_graphml, _graph(content, look))


def gexf(content: Content) -> list[str]:
    import networkx

    def look(node: Node, point: Point | None) -> dict[str, Any]:
        color = dict(zip("rgb", bytes.fromhex(type_color(node.type)[1:]), strict=True))
        position = {"position": _position(point) | {"z": 0.0}} if point else {}
        return {"viz": {"color": color | {"a": 1.0}, "size": content.radii[node.id]} | position}

    return _written(networkx.write_gexf, _graph(content, look))


def _position(point: Point | None) -> dict[str, float]:
    """In Gephi, y points up."""
    return {"x": round(float(point[0]), 1), "y": round(-float(point[1]), 1)} if point else {}


def _graph(content: Content, look: Callable[[Node, Point | None], dict[str, Any]]) -> Any:
    import networkx

    graph = networkx.MultiDiGraph()
    positions = content.positions if len(content.nodes) <= _LAID_OUT_UP_TO else content.placed
    for node, row in zip(content.nodes, node_rows(content), strict=True):
        graph.add_node(node.id, **_filled(row._asdict(), "id"), **look(node, positions.get(node.id)))
    for number, edge in enumerate(relation_rows(content)):
        fields = _filled(edge.cells, "source", "target", "source_name", "target_name")
        graph.add_edge(edge.source, edge.target, number, **fields)
    return graph


def _filled(fields: dict[str, Any], *unwanted: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in unwanted and value not in (None, "")}


def _written(write: Callable[[Any, io.BytesIO], None], graph: Any) -> list[str]:
    file = io.BytesIO()
    write(graph, file)
    return [file.getvalue().decode("utf-8")]
