"""Anchors for the journal of release 0.1, which knew a node by its id and forms. They must be made while the
evidence is still as that release stored it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from explorer.edits.anchors import Anchor, Use, anchor_of, anchor_of_part, main_form
from explorer.edits.edit import Edit, split_id
from explorer.model.evidence import NameUse, block_of, tag_form
from explorer.store.protocol import Store

RELEASED_KIND = "edit"


def released_edits(store: Store) -> list[Edit]:
    stored = [record.value for record in store.records.find(RELEASED_KIND)]
    if not stored:
        return []
    graph = _ReleasedGraph(store, [node for edit in stored for node in edit["nodes"]])
    edits = []
    for old in stored:
        nodes = graph.split(old) if old["kind"] == "split" else list(map(graph.anchor, old["nodes"]))
        if old["kind"] == "tag":
            nodes.append(anchor_of(tag_form(old["value"]), old["value"], ()))
        edits.append(Edit.model_validate(old | {"nodes": nodes}))
    return edits


class _ReleasedGraph:
    """Follows the journal's splits in order, since only they give one form to several nodes."""

    def __init__(self, store: Store, nodes: Sequence[Mapping[str, Any]]) -> None:
        self._uses: dict[str, list[NameUse]] = defaultdict(list)
        for use in store.derivation.names({block_of(form) for node in nodes for form in node["forms"]}):
            if use.name.mentions:
                self._uses[use.name.form].append(use)
        self._parts: dict[str, list[NameUse]] = {}
        self._taken: set[NameUse] = set()
        self._absent: dict[str, tuple[Use, ...]] = {}

    def anchor(self, node: Mapping[str, Any]) -> Anchor:
        id, uses = node["id"], self._uses_of(node)
        if not uses:
            # Its documents are away. They are known again if they come back as they were.
            forms = (id,) if node["forms"] else ()
            anchor = Anchor(id=id, uses=self._absent.get(id, ()), forms=forms)
            return anchor.model_copy(update={"node": id} if anchor.is_tag else {"placed": False})
        main = main_form(uses)
        # An abbreviation's form may belong to another node too.
        homes = {use.node for use in uses if use.name.form == main}
        uses = [use for use in uses if use.node in homes]
        name = next(use.name.name for use in uses if use.name.form == main)
        anchor = anchor_of(id, name, uses, has_namesake=not self._taken.isdisjoint(self._uses[main]))
        return anchor.model_copy(update={"node": id if id in homes else max(homes)})

    def split(self, old: Mapping[str, Any]) -> list[Anchor]:
        [whole] = old["nodes"]
        id = split_id(whole["id"], old["number"])
        taken = [u for u in self._uses_of(whole) if u.document in old["documents"] or u.name.form in old["forms"]]
        self._parts = {key: [use for use in uses if use not in taken] for key, uses in self._parts.items()}
        self._parts[id] = taken
        self._taken.update(taken)
        away = sorted(set(old["documents"]) - {use.document for use in taken})
        self._absent[id] = tuple(Use(document=document, form=form) for document in away for form in whole["forms"])
        part = anchor_of_part(id, old["value"], taken, old["forms"])
        return [
            self.anchor(whole),
            part.model_copy(update={"uses": part.uses + self._absent[id], "placed": bool(taken)}),
        ]

    def _uses_of(self, node: Mapping[str, Any]) -> list[NameUse]:
        if node["id"] in self._parts:
            return self._parts[node["id"]]
        return [use for form in node["forms"] for use in self._uses[form] if use not in self._taken]
