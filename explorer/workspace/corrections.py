"""A user's corrections to the graph. Nodes are given by id or by name."""

from collections.abc import Collection, Sequence

from explorer.edits.anchors import anchor_of, anchor_of_part
from explorer.edits.edit import Edit, split_id
from explorer.edits.journal import Journal, all_edits
from explorer.errors import InputError
from explorer.graph.weights import relation_key
from explorer.messages import Message, quoted
from explorer.model.evidence import document_form
from explorer.model.graph import PARTY_TO, Node, Relation
from explorer.model.schema import is_directed
from explorer.text import fold
from explorer.workspace.card_corrections import checked
from explorer.workspace.own_facts import OwnFacts
from explorer.workspace.recording import Correction as Correction
from explorer.workspace.recording import names_of, relation_words, type_name
from explorer.workspace.review import likely_merges

_SURE = 0.95
_MOST_NAMED = 3


class Corrections(OwnFacts):
    def merge(self, keep: str, *others: str) -> Correction:
        nodes = self._nodes(keep, *others)
        if len(nodes) < 2:
            raise InputError("A merge needs two different nodes.")
        _require_mergeable(nodes)
        return self._record(
            "merge", Message("Merge {names} into {kept}", names=names_of(nodes[1:]), kept=names_of(nodes[:1])), nodes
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
            "rename", Message("Rename {names} to “{name}”", names=names_of(nodes), name=name), nodes, value=name
        )

    def retype(self, node: str, type: str) -> Correction:
        nodes, type = self._nodes(node), type_name(type)
        return self._record(
            "retype", Message("Give {names} the type {type:term}", names=names_of(nodes), type=type), nodes, value=type
        )

    def reject(self, node: str, *others: str) -> Correction:
        nodes = self._nodes(node, *others)
        return self._record("reject", Message("Reject {names}", names=names_of(nodes)), nodes)

    def note(self, node: str, text: str) -> Correction:
        nodes = self._nodes(node)
        return self._record("note", Message("Change the note on {names}", names=names_of(nodes)), nodes, value=text)

    def tag(self, node: str | Collection[str], tag: str) -> Correction:
        """One node or many, in one step."""
        tag = _not_blank(tag.lstrip("#"), Message("A tag cannot be empty."))
        if not (nodes := self._nodes(*([node] if isinstance(node, str) else node))):
            raise InputError("Choose a node to tag.")
        summary = Message("Tag {names} with #{tag}", names=names_of(nodes), tag=tag)
        if len(nodes) > _MOST_NAMED:
            summary = Message("Tag nodes with #{tag}: {count:,}", tag=tag, count=len(nodes))
        return self._record("tag", summary, nodes, value=tag)

    def unrelate(self, source: str, type: str, target: str, *, negated: bool = False) -> Correction:
        nodes, type = self._pair(source, target), type_name(type)
        words = relation_words(nodes, type, negated)
        between = {relation.key for relation in self._store.graph.relations_among([node.id for node in nodes])}
        for ends in (nodes,) if is_directed(type, self._schema) else (nodes, nodes[::-1]):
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
        """Facts that only the model found, the least sure first. Answer with `confirm` or `unrelate`."""
        stated = self._store.graph.relations_of_type(())
        facts = (fact for fact in stated if fact.origin == "learned" and fact.confidence < _SURE)
        return sorted(facts, key=lambda fact: (fact.confidence, fact.key))[:limit]

    def dismiss(self, first: str, second: str) -> Correction:
        nodes = self._pair(first, second)
        return self._record("dismiss", Message("Keep {names} apart", names=names_of(nodes)), nodes)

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
            if old.revisions:
                raise InputError("This was said of particular words. Discard it, and make it again from the new ones.")
            if len(found) != len(old.missing):
                raise InputError("Give one node for each of {names}.", names=quoted(self._correction(old).missing))
            given = dict(zip(old.missing, map(self._anchor, found), strict=True))
            anchors = tuple(given.get(index, anchor) for index, anchor in enumerate(old.nodes))
            ids = [anchor.node for anchor in anchors if anchor.node]
            if len(set(ids)) < len(ids):
                raise InputError("Give two different nodes.")
            if old.kind == "merge":
                _require_mergeable(list(self._browser.nodes(ids).values()))
            summary = Message("{correction}, now for {names}", correction=old.summary, names=names_of(found))
            update = {"summary": summary, "nodes": anchors, "number": journal.next_number(), "author": self._person}
            journal.apply(edit := old.model_copy(update=update))
            journal.remove([old])
        return self._correction(edit)

    def discard(self, number: int) -> Correction:
        """Undo an unplaced correction, wherever it stands in the journal."""
        with self._journal() as journal:
            edit = _unplaced(journal, number).model_copy(update={"author": self._person})
            return self._correction(journal.switch(edit, undone=True))

    def _document(self, path: str) -> Node:
        for node in self._store.graph.nodes([document_form(path)]).values():
            return node
        raise InputError("No document with text has the path {path}. `status` lists them.", path=path)


def _unplaced(journal: Journal, number: int) -> Edit:
    edit = journal.get(number)
    if not edit or edit.undone or not edit.missing:
        raise InputError("No unplaced correction has the number {number}.", number=number)
    return edit


def _require_mergeable(nodes: Sequence[Node]) -> None:
    if {node.role for node in nodes} not in ({"entity"}, {"tag"}):
        raise InputError("Only entities can be merged with entities, and tags with tags.")


def _not_blank(text: str, fault: Message) -> str:
    if not text.strip():
        raise InputError(fault)
    return " ".join(text.split())
