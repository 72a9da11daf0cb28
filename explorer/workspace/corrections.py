"""A user's corrections to the graph. Nodes are given by id or by name."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.edits import Anchor, Edit, EditKind, Journal
from explorer.errors import InputError
from explorer.graph.weights import relation_key
from explorer.messages import Message, quoted
from explorer.model.graph import Node
from explorer.model.schema import is_directed
from explorer.profile import TYPE_PATTERN
from explorer.store.protocol import Store
from explorer.text import fold
from explorer.workspace.browse import Browser
from explorer.workspace.indexing import refresh_graph, stored_settings


@dataclass(frozen=True, slots=True)
class Correction:
    """`nodes` are the ids that it touched; for a split, the new node is the last."""

    kind: EditKind
    summary: str
    nodes: tuple[str, ...]
    undone: bool = False


class Corrections:
    def __init__(self, store: Store, browser: Browser) -> None:
        self._store, self._browser = store, browser

    def merge(self, keep: str, *others: str) -> Correction:
        nodes = self._nodes(keep, *others)
        if len(nodes) < 2:
            raise InputError("A merge needs two different nodes.")
        if len({node.role for node in nodes}) > 1 or nodes[0].role not in ("entity", "tag"):
            raise InputError("Only entities can be merged with entities, and tags with tags.")
        return self._record(
            "merge", Message("Merge {names} into {kept}", names=_names(nodes[1:]), kept=_names(nodes[:1])), nodes
        )

    def split(
        self, node: str, *, documents: Collection[str] = (), aliases: Collection[str] = (), name: str = ""
    ) -> Correction:
        """Make a node of its own for the namesake in some documents, or for the one that goes by some spellings."""
        [whole] = self._nodes(node)
        uses = [use for use in self._store.derivation.uses(whole.id) if use.name.mentions]
        spelled = set(map(fold, aliases))
        if unknown := set(documents) - {use.document for use in uses}:
            raise InputError("“{name}” is not named in {documents}.", name=whole.name, documents=sorted(unknown))
        forms = {use.name.form for use in uses if spelled & set(map(fold, (use.name.name, *use.name.spellings)))}
        taken = [use for use in uses if use.document in documents or use.name.form in forms]
        if not 0 < len(taken) < len(uses):
            raise InputError("Choose some, but not all, of the documents or spellings of “{name}”.", name=whole.name)
        name = " ".join(name.split()) or max(sorted(use.name.name for use in taken), key=len)
        parts = {"documents": tuple(sorted(documents)), "forms": tuple(sorted(forms))}
        return self._record(
            "split", Message("Split “{name}” from “{whole}”", name=name, whole=whole.name), [whole], value=name, **parts
        )

    def rename(self, node: str, name: str) -> Correction:
        nodes, name = self._nodes(node), _not_blank(name, Message("A name cannot be empty."))
        return self._record(
            "rename", Message("Rename {names} to “{name}”", names=_names(nodes), name=name), nodes, value=name
        )

    def retype(self, node: str, type: str) -> Correction:
        nodes, type = self._nodes(node), _type_name(type)
        return self._record(
            "retype", Message("Give {names} the type {type:term}", names=_names(nodes), type=type), nodes, value=type
        )

    def reject(self, node: str, *others: str) -> Correction:
        nodes = self._nodes(node, *others)
        return self._record("reject", Message("Reject {names}", names=_names(nodes)), nodes)

    def note(self, node: str, text: str) -> Correction:
        nodes = self._nodes(node)
        return self._record("note", Message("Change the note on {names}", names=_names(nodes)), nodes, value=text)

    def tag(self, node: str, tag: str) -> Correction:
        nodes, tag = self._nodes(node), _not_blank(tag.lstrip("#"), Message("A tag cannot be empty."))
        return self._record("tag", Message("Tag {names} with #{tag}", names=_names(nodes), tag=tag), nodes, value=tag)

    def relate(self, source: str, type: str, target: str, *, negated: bool = False) -> Correction:
        nodes, type = self._pair(source, target), _type_name(type)
        summary = Message("Add {relation}", relation=_relation(nodes, type, negated))
        return self._record("relate", summary, nodes, value=type, negated=negated)

    def unrelate(self, source: str, type: str, target: str, *, negated: bool = False) -> Correction:
        nodes, type = self._pair(source, target), _type_name(type)
        words = _relation(nodes, type, negated)
        between = {relation.key for relation in self._store.graph.relations_among([node.id for node in nodes])}
        schema = stored_settings(self._store).profile.relation_types
        for ends in (nodes,) if is_directed(type, schema) else (nodes, nodes[::-1]):
            if relation_key(ends[0].id, type, ends[1].id, negated) in between:
                return self._record(
                    "unrelate", Message("Reject {names}", names=words), ends, value=type, negated=negated
                )
        raise InputError("There is no relation {relation}.", relation=words)

    def suggestions(self, limit: int = 100) -> list[tuple[Node, Node]]:
        """Pairs that may be one thing, the more important node first. Answer with `merge` or `dismiss`."""
        doubtful = self._store.graph.nodes_with_lookalikes(2 * limit)
        others = self._store.graph.nodes({other for node in doubtful for other in node.lookalikes})
        pairs = (
            sorted((node, others[other]), key=lambda n: (-n.importance, n.id))
            for node in doubtful
            for other in node.lookalikes
            if other in others
        )
        return list(dict.fromkeys((first, second) for first, second in pairs))[:limit]

    def dismiss(self, first: str, second: str) -> Correction:
        nodes = self._pair(first, second)
        return self._record("dismiss", Message("Keep {names} apart", names=_names(nodes)), nodes)

    def undo(self) -> Correction:
        return self._change(Journal.undo, Message("There is nothing to undo."))

    def redo(self) -> Correction:
        return self._change(Journal.redo, Message("There is nothing to redo."))

    def history(self) -> list[Correction]:
        """Oldest first. Those that can be redone come last."""
        return [_correction(edit) for edit in Journal(self._store).edits]

    def _nodes(self, *names: str) -> list[Node]:
        return list(dict.fromkeys(self._browser.node(name, sure=True) for name in names))

    def _pair(self, first: str, second: str) -> list[Node]:
        if len(nodes := self._nodes(first, second)) < 2:
            raise InputError("Give two different nodes.")
        return nodes

    def _record(self, kind: EditKind, summary: str, nodes: Sequence[Node], **details: Any) -> Correction:
        edit = Edit(kind=kind, summary=summary, nodes=tuple(map(self._anchor, nodes)), **details)
        return self._change(lambda journal: journal.append(edit))

    def _anchor(self, node: Node) -> Anchor:
        forms = {use.name.form for use in self._store.derivation.uses(node.id)}
        # A node made by a split shares its forms with its namesake, so only its id tells them apart.
        return Anchor(id=node.id, forms=tuple(sorted(forms)) if node.id in forms else ())

    def _change(self, change: Callable[[Journal], Edit | None], nothing_to_do: str = "") -> Correction:
        with self._store.writing():
            if not (edit := change(Journal(self._store))):
                raise InputError(nothing_to_do)
            refresh_graph(self._store)
        return _correction(edit)


def _correction(edit: Edit) -> Correction:
    made = (edit.split_id,) if edit.kind == "split" else ()
    return Correction(edit.kind, edit.summary, (*(anchor.id for anchor in edit.nodes), *made), edit.undone)


def _names(nodes: Sequence[Node]) -> list[Message]:
    return quoted(node.name for node in nodes)


def _relation(nodes: Sequence[Node], type: str, negated: bool) -> Message:
    source, target = _names(nodes)
    if negated:
        return Message("{source} not {type:term} {target}", source=source, type=type, target=target)
    return Message("{source} {type:term} {target}", source=source, type=type, target=target)


def _not_blank(text: str, fault: Message) -> str:
    if not text.strip():
        raise InputError(fault)
    return " ".join(text.split())


def _type_name(text: str) -> str:
    name = "_".join(text.lower().split())
    if not re.fullmatch(TYPE_PATTERN, name):
        raise InputError(
            "“{text}” cannot be a type: use up to 40 Latin letters, digits and _, as in works_at.", text=text
        )
    return name
