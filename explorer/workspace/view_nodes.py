"""Keeps saved and pinned views on their nodes when a move, or a new way to read names, gives those other ids."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from explorer.edits.anchors import Use, anchor_of
from explorer.edits.spots import Spots, found_again
from explorer.model.evidence import block_of, is_id
from explorer.store.protocol import Record, Store

VIEW_KIND, PIN_KIND = "view", "finding"
_MOVED = "view-node"


class ViewedNodes:
    """The views' part in a change of documents."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.ids = {id for record in _views(store) for id in _ids_in(record.value)}

    def set_aside(self, spots: Spots) -> dict[str, Use]:
        uses = self._uses[spots.path].items()
        return {id: use.model_copy(update={"spot": spot}) for id, use in uses if (spot := spots.spot(use.form))}

    def carry(self, uses: Mapping[str, Use], successor: Spots | None, parts: Sequence[Spots]) -> None:
        found = {id: now[0] for id, use in uses.items() if (now := found_again(use, successor, parts))}
        if found:
            self._store.records.put([Record(_MOVED, id, [use.document, use.form]) for id, use in found.items()])

    @cached_property
    def _uses(self) -> defaultdict[str, dict[str, Use]]:
        """By document and node."""
        of_node, uses = defaultdict(list), defaultdict[str, dict[str, Use]](dict)
        for name_use in self._store.derivation.names(set(map(block_of, self.ids))) if self.ids else ():
            of_node[name_use.node].append(name_use)
        for id in self.ids:
            for use in anchor_of(id, "", of_node[id]).uses:
                if use.main:
                    uses[use.document][id] = use
        return uses


def follow_viewed_nodes(store: Store) -> None:
    """Once the graph is derived. An entity that still has its id has not moved, whatever became of one of its uses."""
    if not (moved := {record.key: tuple(record.value) for record in store.records.find(_MOVED)}):
        return
    uses = store.derivation.names({block_of(form) for _, form in moved.values()})
    nodes = {(use.document, use.name.form): use.node for use in uses}
    stayed = {id for id, node in store.graph.nodes(moved).items() if node.role == "entity"}
    ids = {old: new for old, place in moved.items() if old not in stayed and (new := nodes.get(place))}
    store.records.put([view._replace(value=_with_ids(view.value, ids)) for view in _views(store)])
    store.records.delete(_MOVED, moved)


def _views(store: Store) -> list[Record]:
    pinned = (record for record in store.records.find(PIN_KIND) if "drawing" in record.value["pin"])
    return [*store.records.find(VIEW_KIND), *pinned]


def _ids_in(value: Any) -> set[str]:
    if isinstance(value, dict):
        return _ids_in([*value, *value.values()])
    if isinstance(value, list):
        return {id for item in value for id in _ids_in(item)}
    return {value} if isinstance(value, str) and is_id(value) else set()


def _with_ids(value: Any, ids: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {ids.get(key, key): _with_ids(item, ids) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_ids(item, ids) for item in value]
    return ids.get(value, value) if isinstance(value, str) else value
