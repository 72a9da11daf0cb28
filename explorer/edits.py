"""The journal of a user's corrections. Evidence is never changed: the journal is replayed over it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from explorer.graph.weights import relation_key
from explorer.messages import StoredMessage
from explorer.model.evidence import Claim, Identity, block_of, tag_form
from explorer.model.graph import RelationKey
from explorer.store.protocol import Record, Store
from explorer.text import stable_id

EditKind = Literal["merge", "split", "rename", "retype", "reject", "note", "tag", "relate", "unrelate", "dismiss"]
_KIND = "edit"


class Anchor(BaseModel):
    """A node as it was when corrected. If new documents change its id, its forms still find it."""

    model_config = ConfigDict(frozen=True)

    id: str
    forms: tuple[str, ...] = ()


class Edit(BaseModel):
    """`value` is the new name, type, note, tag or relation type. A split takes the uses in `documents` or `forms`."""

    model_config = ConfigDict(frozen=True)

    kind: EditKind
    summary: StoredMessage
    nodes: tuple[Anchor, ...]
    value: str = ""
    negated: bool = False
    documents: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()
    number: int = 0
    undone: bool = False

    @property
    def blocks(self) -> set[str]:
        ids = [id_ for anchor in self.nodes for id_ in (anchor.id, *anchor.forms)]
        return set(map(block_of, [*ids, tag_form(self.value)] if self.kind == "tag" else ids))

    @property
    def split_id(self) -> str:
        return block_of(self.nodes[0].id) + stable_id("split", self.number, length=8)


class Journal:
    """Changing it marks blocks as pending; the caller holds the writer's lock and derives the graph after."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.edits = [Edit.model_validate(record.value) for record in store.records.find(_KIND)]

    def append(self, edit: Edit) -> Edit:
        self._store.records.delete(_KIND, [_key(old) for old in self.edits if old.undone])
        self.edits = self._applied()
        return self._save(edit.model_copy(update={"number": len(self.edits) + 1}))

    def undo(self) -> Edit | None:
        applied = self._applied()
        return self._save(applied[-1].model_copy(update={"undone": True})) if applied else None

    def redo(self) -> Edit | None:
        undone = [edit for edit in self.edits if edit.undone]
        return self._save(undone[0].model_copy(update={"undone": False})) if undone else None

    def follow_move(self, old_path: str, new_path: str, forms: Mapping[str, str]) -> None:
        """Point the corrections at a moved file. `forms` gives the new form for each that its path changed."""
        for edit in self.edits:
            ids = (id_ for anchor in edit.nodes for id_ in (anchor.id, *anchor.forms))
            if old_path in edit.documents or any(id_ in forms for id_ in (*ids, *edit.forms)):
                nodes = tuple(Anchor(id=forms.get(a.id, a.id), forms=_replaced(a.forms, forms)) for a in edit.nodes)
                documents = _replaced(edit.documents, {old_path: new_path})
                update = {"nodes": nodes, "documents": documents, "forms": _replaced(edit.forms, forms)}
                self._save(edit.model_copy(update=update))

    def linked_blocks(self) -> list[set[str]]:
        return [edit.blocks for edit in self._applied()]

    def correct_identities(self, identities: dict[str, Identity], blocks: Collection[str]) -> None:
        for edit in self._applied():
            if block_of(edit.nodes[0].id) in blocks:
                _apply(edit, [_find(anchor, identities) for anchor in edit.nodes], identities)

    def correct_relations(self) -> tuple[list[Claim], set[RelationKey]]:
        stated: dict[RelationKey, bool] = {}
        merges = [edit for edit in self._applied() if edit.kind == "merge"]
        for edit in self._applied():
            if edit.kind == "tag":
                anchors, kind = [edit.nodes[0], Anchor(id=tag_form(edit.value))], "tagged"
            elif edit.kind in ("relate", "unrelate"):
                anchors, kind = list(edit.nodes), edit.value
            else:
                continue
            later = [merge for merge in merges if merge.number > edit.number]
            if all(ends := [self._locate(anchor, later) for anchor in anchors]):
                stated[relation_key(ends[0], kind, ends[1], edit.negated)] = edit.kind != "unrelate"
        added = [Claim(*key, 1.0, "user", "", "user") for key, holds in stated.items() if holds]
        return added, {key for key, holds in stated.items() if not holds}

    def _applied(self) -> list[Edit]:
        return [edit for edit in self.edits if not edit.undone]

    def _save(self, edit: Edit) -> Edit:
        # Marked first: a crash in between then costs a needless derivation, never a missed one.
        self._store.derivation.mark_pending(edit.blocks)
        self._store.records.put([Record(_KIND, _key(edit), edit.model_dump(mode="json"))])
        self.edits[edit.number - 1 : edit.number] = [edit]
        return edit

    def _locate(self, anchor: Anchor, merges: Sequence[Edit]) -> str:
        """The stored node that an anchor means after these merges, or ""."""
        # A node that the user made, by a split or a tag, has no forms by which to find what it was merged into.
        for index, merge in enumerate(merges):
            merged = any(other.id == anchor.id for other in merge.nodes[1:])
            if merged and (kept := self._locate(merge.nodes[0], merges[index + 1 :])):
                return kept
        if self._store.graph.nodes([anchor.id]):
            return anchor.id
        uses = self._store.derivation.names({block_of(form) for form in anchor.forms})
        return min((use.node for use in uses if use.node and use.name.form in anchor.forms), default="")


def _key(edit: Edit) -> str:
    return f"{edit.number:08}"


def _replaced(values: Iterable[str], changes: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(sorted(changes.get(value, value) for value in values))


def _find(anchor: Anchor, identities: dict[str, Identity]) -> Identity | None:
    if anchor.id in identities:
        return identities[anchor.id]
    holders = (i for i in identities.values() if any(use.name.form in anchor.forms for use in i.uses))
    return min(holders, key=lambda identity: identity.id, default=None)


def _apply(edit: Edit, found: list[Identity | None], identities: dict[str, Identity]) -> None:
    present = list({identity.id: identity for identity in found if identity}.values())
    if not present:
        return
    first, others = present[0], present[1:]
    match edit.kind:
        case "merge":
            _merge(first, others, identities)
        case "split":
            _split(edit, first, identities)
        case "rename":
            first.name = edit.value
        case "retype":
            first.type = edit.value
        case "note":
            first.note = edit.value
        case "reject":
            for identity in present:
                del identities[identity.id]
        case "tag":
            form = tag_form(edit.value)
            identities.setdefault(form, Identity(form, edit.value, "tag", "tag", []))
        case "dismiss":
            ids = {identity.id for identity in present}
            for identity in present:
                identity.lookalikes = tuple(other for other in identity.lookalikes if other not in ids)


def _merge(keep: Identity, others: Iterable[Identity], identities: dict[str, Identity]) -> None:
    for other in others:
        del identities[other.id]
        keep.uses = keep.uses + other.uses
        keep.lookalikes += other.lookalikes
        keep.note = "\n".join(filter(None, (keep.note, other.note)))
        for identity in identities.values():
            if other.id in identity.lookalikes:
                identity.lookalikes += (keep.id,)


def _split(edit: Edit, whole: Identity, identities: dict[str, Identity]) -> None:
    within = tuple(f"{path}/" for path in edit.documents)
    taken = [use for use in whole.uses if f"{use.document}/".startswith(within) or use.name.form in edit.forms]
    if not taken:
        return
    identities[edit.split_id] = Identity(edit.split_id, edit.value, whole.type, whole.role, taken)
    whole.uses = [use for use in whole.uses if use not in taken]
    if not whole.uses:
        del identities[whole.id]
