"""A user's corrections to the graph. Nodes are given by id or by name."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from explorer.edits.anchors import Anchor, anchor_of, anchor_of_part, main_form
from explorer.edits.edit import Edit, EditKind, split_id
from explorer.edits.journal import Journal, all_edits
from explorer.errors import InputError
from explorer.graph.weights import relation_key
from explorer.messages import Message, quoted
from explorer.model.evidence import block_of, document_form, tag_form
from explorer.model.graph import PARTY_TO, Node, Relation
from explorer.model.schema import is_directed
from explorer.profile import TYPE_PATTERN
from explorer.store.protocol import Store
from explorer.text import fold
from explorer.workspace.browse import Browser
from explorer.workspace.card_corrections import checked
from explorer.workspace.indexing import catch_up, refresh_graph, stored_settings
from explorer.workspace.review import likely_merges

_SURE = 0.95
_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Correction:
    """`nodes` are the ids that it touched; for a split, the new node is the last.

    `missing` names those that the documents no longer have. It is `own` if this user may undo it.
    """

    kind: EditKind
    summary: str
    nodes: tuple[str, ...]
    undone: bool
    number: int
    missing: tuple[str, ...]
    own: bool


class Corrections:
    def __init__(self, store: Store, browser: Browser, person: str = "") -> None:
        self._store, self._browser, self._person = store, browser, person

    def merge(self, keep: str, *others: str) -> Correction:
        nodes = self._nodes(keep, *others)
        if len(nodes) < 2:
            raise InputError("A merge needs two different nodes.")
        _require_mergeable(nodes)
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
        summary = Message("Split “{name}” from “{whole}”", name=name, whole=whole.name)
        with self._journal() as journal:
            number = journal.next_number()
            rest = anchor_of(whole.id, whole.name, sorted(set(uses) - set(taken)), has_namesake=True)
            nodes = rest, anchor_of_part(split_id(whole.id, number), name, taken, forms)
            edit = Edit(kind="split", summary=summary, nodes=nodes, value=name, number=number, author=self._person)
            journal.apply(edit)
        return self._correction(edit)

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

    def tag(self, node: str | Collection[str], tag: str) -> Correction:
        """One node or many, in one step."""
        tag = _not_blank(tag.lstrip("#"), Message("A tag cannot be empty."))
        if not (nodes := self._nodes(*([node] if isinstance(node, str) else node))):
            raise InputError("Choose a node to tag.")
        summary = Message("Tag {names} with #{tag}", names=_names(nodes), tag=tag)
        if len(nodes) > _MOST_NAMED:
            summary = Message("Tag nodes with #{tag}: {count:,}", tag=tag, count=len(nodes))
        return self._record("tag", summary, nodes, value=tag)

    def relate(self, source: str, type: str, target: str, *, negated: bool = False) -> Correction:
        nodes, type = self._pair(source, target), _type_name(type)
        summary = Message("Add {relation}", relation=_relation(nodes, type, negated))
        return self._record("relate", summary, nodes, value=type, negated=negated)

    def unrelate(self, source: str, type: str, target: str, *, negated: bool = False) -> Correction:
        nodes, type = self._pair(source, target), _type_name(type)
        words = _relation(nodes, type, negated)
        between = {relation.key for relation in self._store.graph.relations_among([node.id for node in nodes])}
        schema = stored_settings(self._store).all_profiles.relation_types
        for ends in (nodes,) if is_directed(type, schema) else (nodes, nodes[::-1]):
            if relation_key(ends[0].id, type, ends[1].id, negated) in between:
                return self._record(
                    "unrelate", Message("Reject {names}", names=words), ends, value=type, negated=negated
                )
        raise InputError("There is no relation {relation}.", relation=words)

    def card(
        self,
        document: str,
        *,
        title: str | None = None,
        kind: str | None = None,
        date: str | None = None,
        number: str | None = None,
    ) -> Correction:
        """Set values on the card of the document at this path. An empty one is cleared, and None stays as it is."""
        values = checked({"title": title, "kind": kind, "date": date, "number": number})
        summary = Message("Correct the card of {path}", path=document)
        return self._record("card", summary, [self._document(document)], card=values)

    def party(self, document: str, node: str, *, remove: bool = False) -> Correction:
        """Make an entity a party to the document at this path, or no longer one."""
        [party] = self._nodes(node)
        if party.role != "entity":
            raise InputError("Only an entity can be a party.")
        return (self.unrelate if remove else self.relate)(party.id, PARTY_TO, self._document(document).id)

    def suggestions(self, limit: int = 100) -> list[tuple[Node, Node]]:
        """Pairs that may be one thing, the more important node first. Answer with `merge` or `dismiss`."""
        return likely_merges(self._store, limit)

    def doubtful(self, limit: int = 100) -> list[Relation]:
        """Facts that only the model found, the least sure first. `relate` confirms one, and `unrelate` drops it."""
        stated = self._store.graph.relations_of_type(())
        facts = (fact for fact in stated if fact.origin == "learned" and fact.confidence < _SURE)
        return sorted(facts, key=lambda fact: (fact.confidence, fact.key))[:limit]

    def dismiss(self, first: str, second: str) -> Correction:
        nodes = self._pair(first, second)
        return self._record("dismiss", Message("Keep {names} apart", names=_names(nodes)), nodes)

    def undo(self) -> Correction:
        with self._journal() as journal:
            if not (edit := journal.undo()):
                raise InputError("There is nothing to undo.")
        return self._correction(edit)

    def redo(self) -> Correction:
        with self._journal() as journal:
            if not (edit := journal.redo()):
                raise InputError("There is nothing to redo.")
        return self._correction(edit)

    def history(self) -> list[Correction]:
        """Everyone's, oldest first. Those that are undone come last."""
        return sorted(map(self._correction, all_edits(self._store)), key=lambda correction: correction.undone)

    def unplaced(self) -> list[Correction]:
        """Those whose nodes the documents no longer name. Answer with `place` or `discard`, or let them wait."""
        return [correction for correction in self.history() if correction.missing and not correction.undone]

    def place(self, number: int, *nodes: str) -> Correction:
        """Make an unplaced correction again, with these nodes for its `missing` ones."""
        found = [self._browser.node(name, sure=True) for name in nodes]
        with self._journal() as journal:
            old = _unplaced(journal, number)
            if old.kind == "split":
                raise InputError("A split cannot be placed. Discard it, and split the node again.")
            if len(found) != len(old.missing):
                raise InputError("Give one node for each of {names}.", names=quoted(self._correction(old).missing))
            given = dict(zip(old.missing, map(self._anchor, found), strict=True))
            anchors = tuple(given.get(index, anchor) for index, anchor in enumerate(old.nodes))
            ids = [anchor.node for anchor in anchors if anchor.node]
            if len(set(ids)) < len(ids):
                raise InputError("Give two different nodes.")
            if old.kind == "merge":
                _require_mergeable(list(self._browser.nodes(ids).values()))
            summary = Message("{correction}, now for {names}", correction=old.summary, names=_names(found))
            update = {"summary": summary, "nodes": anchors, "number": journal.next_number(), "author": self._person}
            journal.apply(edit := old.model_copy(update=update))
            journal.remove([old])
        return self._correction(edit)

    def discard(self, number: int) -> Correction:
        """Undo an unplaced correction, wherever it stands in the journal."""
        with self._journal() as journal:
            edit = _unplaced(journal, number).model_copy(update={"author": self._person})
            return self._correction(journal.switch(edit, undone=True))

    def _nodes(self, *names: str) -> list[Node]:
        return list(dict.fromkeys(self._browser.node(name, sure=True) for name in names))

    def _document(self, path: str) -> Node:
        for node in self._store.graph.nodes([document_form(path)]).values():
            return node
        raise InputError("No document with text has the path {path}. `status` lists them.", path=path)

    def _pair(self, first: str, second: str) -> list[Node]:
        if len(nodes := self._nodes(first, second)) < 2:
            raise InputError("Give two different nodes.")
        return nodes

    def _record(self, kind: EditKind, summary: str, nodes: Sequence[Node], **details: Any) -> Correction:
        with self._journal() as journal:
            anchors = tuple(map(self._anchor, nodes))
            if kind == "tag":
                anchors += (anchor_of(tag_form(details["value"]), details["value"], ()),)
            number = journal.next_number()
            journal.apply(
                edit := Edit(kind=kind, summary=summary, nodes=anchors, number=number, author=self._person, **details)
            )
        return self._correction(edit)

    def _anchor(self, node: Node) -> Anchor:
        uses = self._store.derivation.uses(node.id)
        if not uses and node.role != "tag":
            raise InputError("“{name}” has just left the graph.", name=node.name)
        main = main_form(uses) if node.role == "entity" else ""
        alike = self._store.derivation.names([block_of(main)]) if main else ()
        has_namesake = any(use.name.form == main and use.node != node.id for use in alike)
        return anchor_of(node.id, node.name, uses, has_namesake=has_namesake)

    @contextmanager
    def _journal(self) -> Iterator[Journal]:
        with self._store.writing():
            catch_up(self._store)
            yield Journal(self._store, self._person)
            refresh_graph(self._store)

    def _correction(self, edit: Edit) -> Correction:
        ids = tuple(anchor.node or anchor.id for anchor in (edit.nodes[:-1] if edit.kind == "tag" else edit.nodes))
        missing = tuple(edit.nodes[index].name for index in edit.missing)
        return Correction(edit.kind, edit.summary, ids, edit.undone, edit.number, missing, edit.is_of(self._person))


def _unplaced(journal: Journal, number: int) -> Edit:
    edit = journal.get(number)
    if not edit or edit.undone or not edit.missing:
        raise InputError("No unplaced correction has the number {number}.", number=number)
    return edit


def _require_mergeable(nodes: Sequence[Node]) -> None:
    if {node.role for node in nodes} not in ({"entity"}, {"tag"}):
        raise InputError("Only entities can be merged with entities, and tags with tags.")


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
