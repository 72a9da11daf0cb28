"""A user's corrections to the graph. Nodes are given by id or by name."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.edits import Anchor, Edit, EditKind, Journal
from explorer.errors import InputError
from explorer.graph.weights import relation_key
from explorer.model.graph import Node
from explorer.profile import TYPE_PATTERN
from explorer.store.protocol import Store
from explorer.text import fold
from explorer.workspace.browse import Browser
from explorer.workspace.indexing import refresh_graph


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
        return self._record("merge", f"Merge {_names(nodes[1:])} into {_names(nodes[:1])}", nodes)

    def split(
        self, node: str, *, documents: Collection[str] = (), aliases: Collection[str] = (), name: str = ""
    ) -> Correction:
        """Make a node of its own for the namesake in some documents, or for the one that goes by some spellings."""
        [whole] = self._nodes(node)
        uses = [use for use in self._store.derivation.uses(whole.id) if use.name.mentions]
        spelled = set(map(fold, aliases))
        if unknown := set(documents) - {use.document for use in uses}:
            raise InputError(f"“{whole.name}” is not named in {', '.join(sorted(unknown))}.")
        forms = {use.name.form for use in uses if spelled & set(map(fold, (use.name.name, *use.name.spellings)))}
        taken = [use for use in uses if use.document in documents or use.name.form in forms]
        if not 0 < len(taken) < len(uses):
            raise InputError(f"Choose some, but not all, of the documents or spellings of “{whole.name}”.")
        name = " ".join(name.split()) or max(sorted(use.name.name for use in taken), key=len)
        parts = {"documents": tuple(sorted(documents)), "forms": tuple(sorted(forms))}
        return self._record("split", f"Split “{name}” from “{whole.name}”", [whole], value=name, **parts)

    def rename(self, node: str, name: str) -> Correction:
        nodes, name = self._nodes(node), _not_blank(name, "name")
        return self._record("rename", f"Rename {_names(nodes)} to “{name}”", nodes, value=name)

    def retype(self, node: str, type: str) -> Correction:
        nodes, type = self._nodes(node), _type_name(type)
        return self._record("retype", f"Give {_names(nodes)} the type {type}", nodes, value=type)

    def reject(self, node: str, *others: str) -> Correction:
        nodes = self._nodes(node, *others)
        return self._record("reject", f"Reject {_names(nodes)}", nodes)

    def note(self, node: str, text: str) -> Correction:
        nodes = self._nodes(node)
        return self._record("note", f"Change the note on {_names(nodes)}", nodes, value=text)

    def tag(self, node: str, tag: str) -> Correction:
        nodes, tag = self._nodes(node), _not_blank(tag.lstrip("#"), "tag")
        return self._record("tag", f"Tag {_names(nodes)} with #{tag}", nodes, value=tag)

    def relate(self, source: str, type: str, target: str, *, negated: bool = False) -> Correction:
        nodes, type = self._pair(source, target), _type_name(type)
        summary = f"Add “{nodes[0].name}” {'not ' * negated}{type} “{nodes[1].name}”"
        return self._record("relate", summary, nodes, value=type, negated=negated)

    def unrelate(self, source: str, type: str, target: str, *, negated: bool = False) -> Correction:
        nodes, type = self._pair(source, target), _type_name(type)
        words = f"“{nodes[0].name}” {'not ' * negated}{type} “{nodes[1].name}”"
        between = self._store.graph.relations_among([node.id for node in nodes])
        if relation_key(nodes[0].id, type, nodes[1].id, negated) not in {relation.key for relation in between}:
            raise InputError(f"There is no relation {words}.")
        return self._record("unrelate", f"Reject {words}", nodes, value=type, negated=negated)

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
        return self._record("dismiss", f"Keep {_names(nodes)} apart", nodes)

    def undo(self) -> Correction:
        return self._change(Journal.undo, "There is nothing to undo.")

    def redo(self) -> Correction:
        return self._change(Journal.redo, "There is nothing to redo.")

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


def _names(nodes: Sequence[Node]) -> str:
    return ", ".join(f"“{node.name}”" for node in nodes)


def _not_blank(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"A {what} cannot be empty.")
    return " ".join(text.split())


def _type_name(text: str) -> str:
    name = "_".join(text.lower().split())
    if not re.fullmatch(TYPE_PATTERN, name):
        raise InputError(f"“{text}” cannot be a type: use up to 40 Latin letters, digits and _, as in works_at.")
    return name
