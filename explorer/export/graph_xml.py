"""GraphML and GEXF, for Gephi, yEd, Cytoscape and networkx."""

import io
from collections.abc import Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from explorer.export.content import Content
from explorer.export.tables import RelationRow, node_rows, relation_rows
from explorer.graph.palette import type_color
from explorer.model.graph import Point

_LAID_OUT_UP_TO = 5_000
_GEXF = "http://gexf.net/1.3"
_GEXF_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


def graphml(content: Content) -> list[str]:
    import networkx

    graph, positions = networkx.MultiDiGraph(), _positions(content)
    for node, row in zip(content.nodes, node_rows(content), strict=True):
        look = {"color": type_color(node.type), "size": content.radii[node.id]} | positions.get(node.id, {})
        graph.add_node(node.id, **_filled(row._asdict(), "id"), **look)
    for number, edge in enumerate(relation_rows(content)):
        graph.add_edge(edge.source, edge.target, number, **_edge_fields(edge))
    file = io.BytesIO()
    networkx.write_graphml(graph, file)
    return [file.getvalue().decode("utf-8")]


def gexf(content: Content) -> list[str]:
    """Version 1.3, since Gephi merges the edges between two nodes unless each has a `kind`. networkx writes none."""
    root = Element("gexf", {"xmlns": _GEXF, "xmlns:viz": f"{_GEXF}/viz", "version": "1.3"})
    SubElement(SubElement(root, "meta"), "creator").text = "GraphRAG Explorer"
    graph = SubElement(root, "graph", mode="static", defaultedgetype="directed")
    edges = list(relation_rows(content))
    node_values = [_filled(row._asdict(), "id") for row in node_rows(content)]
    edge_values = list(map(_edge_fields, edges))
    _declare(graph, "node", node_values)
    _declare(graph, "edge", edge_values)

    parent, positions = SubElement(graph, "nodes"), _positions(content)
    for node, values in zip(content.nodes, node_values, strict=True):
        element = _add(parent, "node", values, id=node.id)
        _add(element, "viz:color", {}, **dict(zip("rgb", bytes.fromhex(type_color(node.type)[1:]), strict=True)), a=1.0)
        _add(element, "viz:size", {}, value=round(content.radii[node.id], 1))
        if node.id in positions:
            _add(element, "viz:position", {}, **positions[node.id], z=0.0)
    parent = SubElement(graph, "edges")
    for number, (edge, values) in enumerate(zip(edges, edge_values, strict=True)):
        kind = f"not {edge.relation}" if edge.negated else edge.relation
        _add(parent, "edge", values, id=number, source=edge.source, target=edge.target, kind=kind)
    indent(root)
    return ['<?xml version="1.0" encoding="UTF-8"?>\n<!-- Made by GraphRAG Explorer -->\n', tostring(root, "unicode")]


def _declare(graph: Element, of: str, rows: Sequence[Mapping[str, Any]]) -> None:
    attributes = SubElement(graph, "attributes", {"class": of})
    types = {name: type(value) for row in rows for name, value in _filled(row, "label", "weight").items()}
    for name, kind in types.items():
        SubElement(attributes, "attribute", id=name, title=name, type=_GEXF_TYPES.get(kind, "string"))


def _add(parent: Element, tag: str, values: Mapping[str, Any], **own: Any) -> Element:
    """The format has a place of its own for a label and a weight."""
    own |= {name: values[name] for name in ("label", "weight") if name in values}
    element = SubElement(parent, tag, {name: str(value) for name, value in own.items()})
    if rest := _filled(values, *own):
        holder = SubElement(element, "attvalues")
        for name, value in rest.items():
            written = str(value).lower() if isinstance(value, bool) else str(value)
            SubElement(holder, "attvalue", {"for": name, "value": written})
    return element


def _positions(content: Content) -> dict[str, dict[str, float]]:
    """In Gephi, y points up."""
    points: Mapping[str, Point] = content.positions if len(content.nodes) <= _LAID_OUT_UP_TO else content.placed
    return {node: {"x": round(float(x), 1), "y": round(-float(y), 1)} for node, (x, y) in points.items()}


def _edge_fields(edge: RelationRow) -> dict[str, Any]:
    return _filled(edge.cells, "source", "target", "source_name", "target_name")


def _filled(fields: Mapping[str, Any], *unwanted: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in unwanted and value not in (None, "")}
