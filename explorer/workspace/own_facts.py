"""The corrections that rest on a quote: the user's own nodes and facts, and verdicts on those that were read."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Unpack

from explorer.edits.edit import Edit, EditKind
from explorer.edits.journal import all_edits
from explorer.edits.revisions import Settled
from explorer.errors import InputError
from explorer.lang.tokens import name_key
from explorer.messages import Message
from explorer.model.conflicts import Conflict
from explorer.model.evidence import block_of
from explorer.model.facts import Qualifiers
from explorer.model.graph import NOT_FACTS, Node, Quote, RelationKey
from explorer.model.schema import is_directed
from explorer.model.typed_values import Values, with_values
from explorer.text import words
from explorer.workspace.drafts import Draft, located, settled_conflict
from explorer.workspace.quoting import document_named
from explorer.workspace.recording import Correction, Recorder, relation_words, type_name

_LONGEST_NAME = 200


class OwnFacts(Recorder):
    def add_node(self, document: str, quote: str | Quote, type: str, *, name: str = "") -> Correction:
        """Make an entity of some words in a document. `name` is its dictionary form, where they are not."""
        place, type = located(self._store, document, quote), type_name(type)
        name = " ".join((name.strip() or place.text).split())
        if not words(name) or max(len(name), len(place.text)) > _LONGEST_NAME:
            raise InputError("A name is a few words. Choose just those.")
        if (known := self._entity_named(place, name)) is not None:
            raise InputError(
                "“{name}” is already read as a name here. Change its type, or undo its rejection.", name=name
            )
        with self._revising("node", value=name) as draft:
            draft.summary = Message("Add “{name}” from {path}", name=name, path=place.document)
            draft.name(place, type)
        if not (known := self._entity_named(place, name)):
            with self._journal() as journal:
                journal.undo()
            raise InputError("“{name}” has been rejected. Undo that to bring it back.", name=name)
        return replace(self._correction(draft.edit), nodes=(known,))

    def relate(
        self,
        source: str,
        type: str,
        target: str,
        *,
        negated: bool = False,
        document: str = "",
        quote: str | Quote = "",
        **values: Unpack[Values],
    ) -> Correction:
        """With a quote it is a fact like any other, and takes the place of what was read there of the same relation."""
        nodes, type = self._pair(source, target), type_name(type)
        relation = relation_words(nodes, type, negated)
        if not (document or quote):
            if any(value is not None for value in values.values()):
                raise InputError("A date, a share, a sum or a post needs the quote that gives it.")
            return self._record(
                "relate", Message("Add {relation}", relation=relation), nodes, value=type, negated=negated
            )
        _require_fact(nodes, type)
        place, key = located(self._store, document, quote), RelationKey(nodes[0].id, type, nodes[1].id, negated)
        value = with_values(Qualifiers(), values, type, self._schema.get(type))
        with self._revising("fact", nodes) as draft:
            draft.summary = Message("Add {relation}, from {path}", relation=relation, path=place.document)
            for read in filter(place.overlaps, self._browser.evidence(key)):
                # One sentence may tell of two spells or two loans.
                if read.origin != "user" or read.qualifiers.since == value.since:
                    draft.judge("withdraw", key, read)
            draft.state(key, place, value)
        return self._correction(draft.edit)

    def correct(
        self,
        source: str,
        type: str,
        target: str,
        *,
        negated: bool = False,
        document: str = "",
        quote: str | Quote = "",
        new_type: str = "",
        reverse: bool = False,
        denied: bool | None = None,
        **values: Unpack[Values],
    ) -> Correction:
        """Read a fact's sentences otherwise: all of them, those in a document, or one."""
        nodes, key, said = self._sentences(source, type, target, negated, document, quote)
        new_type, denied = type_name(new_type or type), negated if denied is None else denied
        ends = nodes[::-1] if reverse == (key.source == nodes[0].id) else nodes
        _require_fact(ends, new_type)
        new = RelationKey(ends[0].id, new_type, ends[1].id, denied)
        for name in (name for name, value in values.items() if value is not None):
            if len({getattr(each.qualifiers, name) for each in said} - {None}) > 1:
                raise InputError("Its sentences differ in that. Give the document or the quote to correct.")
        read = [with_values(each.qualifiers, values, new_type, self._schema.get(new_type)) for each in said]
        if new == key and read == [each.qualifiers for each in said]:
            raise InputError("That would change nothing.")
        with self._revising("correct", ends) as draft:
            draft.summary = Message("Correct a fact: {relation}", relation=relation_words(ends, new_type, denied))
            for each in said:
                draft.judge("withdraw", key, each)
            for each, value in zip(said, read, strict=True):
                draft.state(new, each, value)
        return self._correction(draft.edit)

    def confirm(
        self, source: str, type: str, target: str, *, negated: bool = False, document: str = "", quote: str | Quote = ""
    ) -> Correction:
        """Say that a fact's sentences bear it out: all of them, those in a document, or one."""
        nodes, key, said = self._sentences(source, type, target, negated, document, quote)
        with self._revising("confirm", nodes) as draft:
            draft.summary = Message("Confirm {relation}", relation=relation_words(nodes, key.type, negated))
            for each in said:
                draft.judge("confirm", key, each)
        return self._correction(draft.edit)

    def withdraw(
        self, source: str, type: str, target: str, *, negated: bool = False, document: str = "", quote: str | Quote = ""
    ) -> Correction:
        """Take a fact out of one document or sentence. Others that state it still count."""
        nodes, key, said = self._sentences(source, type, target, negated, document, quote)
        with self._revising("correct", nodes) as draft:
            relation = relation_words(nodes, key.type, negated)
            draft.summary = Message("Reject {relation} in {path}", relation=relation, path=said[0].document)
            for each in said:
                draft.judge("withdraw", key, each)
        return self._correction(draft.edit)

    def settle(self, conflict: str, keep: Collection[int] | None = None, *, note: str = "") -> Correction:
        """The sides in `keep`, counted from 1, are confirmed, and the others no longer count. With None all stand."""
        from explorer.workspace.conflicts import conflicts_of

        if not (found := next((each for each in conflicts_of(self._store) if each.id == conflict), None)):
            raise InputError("No open conflict has the id {id}. `conflicts` lists them.", id=conflict)
        sides = dict(enumerate(found.sides, 1))
        kept = set(sides if keep is None else keep)
        if not kept or not kept <= sides.keys():
            raise InputError("Choose the sides to keep, from 1 to {count}.", count=len(sides))
        settled = Settled(id=found.id, kind=found.kind, about=found.about)
        with self._revising("settle", value=note.strip(), settled=settled) as draft:
            draft.summary = Message("Settle a conflict. {about}", about=found.about)
            for number, side in sides.items():
                for key, each in zip(side.keys, side.quotes, strict=True):
                    draft.judge("confirm" if number in kept else "withdraw", key, each, number)
        return self._correction(draft.edit)

    def settled(self) -> list[Conflict]:
        """With their verdicts, the latest first."""
        edits = (edit for edit in reversed(all_edits(self._store)) if edit.settled and not edit.undone)
        return [conflict for edit in edits if (conflict := settled_conflict(self._store, edit))]

    def reopen(self, conflict: str) -> Correction:
        """Undo the verdict on a conflict, wherever it stands in the journal."""
        with self._journal() as journal:
            for edit in reversed(all_edits(self._store)):
                if edit.settled and edit.settled.id == conflict and not edit.undone:
                    edit = journal.switch(edit.model_copy(update={"author": self._person}), undone=True)
                    return self._correction(edit)
            raise InputError("No settled conflict has the id {id}.", id=conflict)

    def _sentences(
        self, source: str, type: str, target: str, negated: bool, document: str, quote: str | Quote
    ) -> tuple[list[Node], RelationKey, list[Quote]]:
        """A fact's ends, its key, and those of its sentences that are meant."""
        nodes, type = self._pair(source, target), type_name(type)
        _require_fact(nodes, type)
        place = located(self._store, document, quote) if quote else None
        path = document_named(self._store, document).path if document else ""
        for ends in (nodes,) if is_directed(type, self._schema) else (nodes, nodes[::-1]):
            key = RelationKey(ends[0].id, type, ends[1].id, negated)
            said = [fact.quote for fact in self._browser.facts([key.source], [type]) if fact.relation.key == key]
            said = [each for each in said if (place.overlaps(each) if place else path in ("", each.document))]
            if isinstance(quote, Quote) and quote.statement:
                said = [each for each in said if each.qualifiers == quote.qualifiers]
            if said:
                return ends, key, said
        relation = relation_words(nodes, type, negated)
        if place or path:
            raise InputError("That place does not state {relation}.", relation=relation)
        raise InputError("No sentence states {relation}.", relation=relation)

    def _entity_named(self, place: Quote, name: str) -> str | None:
        """The node of the name that stands just there, or that its document spells so. It is empty if rejected."""
        [evidence] = self._store.evidence.load([place.document])
        here = {each.form for each in evidence.findings.mentions if (each.start, each.end) == place[2:4]}
        for own in (own for own in evidence.findings.names if own.role == "entity"):
            if own.form in here or name_key(name) in map(name_key, (own.name, *own.spellings)):
                uses = self._store.derivation.names([block_of(own.form)])
                return next(use.node for use in uses if (use.document, use.name.form) == (place.document, own.form))
        return None

    @contextmanager
    def _revising(self, kind: EditKind, nodes: Sequence[Node] = (), **details: Any) -> Iterator[Draft]:
        with self._journal() as journal:
            yield (draft := Draft(self._store, self._anchor, nodes))
            details |= {"summary": draft.summary, "nodes": draft.anchors.values(), "revisions": draft.revisions}
            draft.edit = Edit(kind=kind, number=journal.next_number(), author=self._person, **details)
            journal.apply(draft.edit)


def _require_fact(nodes: Sequence[Node], type: str) -> None:
    if type in NOT_FACTS or {node.role for node in nodes} != {"entity"}:
        raise InputError("A fact says something of two entities, such as that one owns the other.")
