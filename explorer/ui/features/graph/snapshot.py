"""A view as JSON, for saved views and for the next start. Ids and settings only, so no text outlives its document."""

from dataclasses import asdict
from typing import Any

from explorer.model.search import Filter
from explorer.ui.shell.state import Filters, State, View


def snapshot(state: State) -> dict[str, Any]:
    view, filters = state.view.value, state.filters.value
    return {
        "kind": view.kind,
        "layout": view.layout,
        "positions": {node: view.positions.get(node) for node in view.ids},
        "pinned": sorted(view.pinned),
        "hidden": sorted(state.hidden.value),
        "colouring": state.colouring.value,
        "node_types": sorted(filters.node_types),
        "relation_types": sorted(filters.relation_types),
        "least_weight": filters.least_weight,
        "least_confidence": filters.least_confidence,
        "every_tie": filters.every_tie,
        "as_of": filters.as_of,
        "within": asdict(filters.within),
    }


def view_in(saved: dict[str, Any], title: str) -> View:
    positions = {node: (point[0], point[1]) for node, point in saved["positions"].items() if point}
    ids, pinned = tuple(saved["positions"]), frozenset(saved["pinned"])
    return View(saved["kind"], title, saved["layout"], ids, positions=positions, pinned=pinned)


def filters_in(saved: dict[str, Any]) -> Filters:
    within: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in saved["within"].items()}
    off = frozenset(saved["node_types"]), frozenset(saved["relation_types"])
    later = saved.get("least_confidence", 0), saved.get("as_of")
    return Filters(*off, saved["least_weight"], saved["every_tie"], Filter(**within), *later)
