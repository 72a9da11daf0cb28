"""From what the user says of sentences to the steps of one journal entry."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from explorer.edits.anchors import Anchor, Use
from explorer.edits.edit import Edit
from explorer.edits.revisions import Action, Place, Places, Revision
from explorer.errors import InputError
from explorer.model.conflicts import Conflict, Side, Verdict
from explorer.model.evidence import document_form
from explorer.model.facts import Qualifiers
from explorer.model.graph import Node, Quote, Relation, RelationKey
from explorer.store.protocol import Store
from explorer.workspace.quoting import quote_in


class Draft:
    """`nodes` are those that the entry is about. The documents of its quotes follow them."""

    summary: str
    edit: Edit
    """What it became."""

    def __init__(self, store: Store, anchor: Callable[[Node], Anchor], nodes: Sequence[Node] = ()) -> None:
        self._store, self._anchor = store, anchor
        self.anchors = {node.id: anchor(node) for node in nodes}
        self._uses = cache(store.derivation.uses)
        self.revisions: list[Revision] = []

    def name(self, quote: Quote, type: str) -> None:
        self._add("name", quote, type=type)

    def state(self, key: RelationKey, quote: Quote, value: Qualifiers) -> None:
        self._add("state", quote, type=key.type, ends=self._ends(key), negated=key.negated, qualifiers=value)

    def judge(self, action: Action, key: RelationKey, quote: Quote, side: int = 0) -> None:
        """Withdraw or confirm the statement that a quote of this relation makes."""
        assert quote.statement
        forms, ends = (quote.statement.subject, quote.statement.object), self._ends(key)
        fact = {"type": key.type, "negated": key.negated, "qualifiers": quote.qualifiers}
        self._add(action, quote, ends=ends, forms=forms, side=side, **fact)
        # As uses, the ends' forms are found again when a later release spells them otherwise.
        for id in (key.source, key.target):
            anchor = self.anchors[id]
            known = {use.form for use in anchor.uses if use.document == quote.document}
            here = {use.name.form for use in self._uses(id) if use.document == quote.document and use.name.mentions}
            more = (Use(document=quote.document, form=form, main=False) for form in sorted(here - known))
            self.anchors[id] = anchor.model_copy(update={"uses": (*anchor.uses, *more)})

    def _add(self, action: Action, quote: Quote, **details: object) -> None:
        form = document_form(quote.document)
        uses = (Use(document=quote.document, form=form),)
        self.anchors.setdefault(form, Anchor(id=form, name=quote.document, uses=uses, node=form))
        where = {"document": self._position(form), "place": Place.of(quote.start, quote.text)}
        self.revisions.append(Revision.model_validate({"action": action, **where, **details}))

    def _ends(self, key: RelationKey) -> tuple[int, int]:
        return self._position(key.source), self._position(key.target)

    def _position(self, id: str) -> int:
        if id not in self.anchors:
            if not (node := self._store.graph.nodes([id]).get(id)):
                raise InputError("“{name}” has just left the graph.", name=id)
            self.anchors[id] = self._anchor(node)
        return list(self.anchors).index(id)


def located(store: Store, document: str, quote: str | Quote) -> Quote:
    """A `Quote` tells which of several places with the same words is meant."""
    if isinstance(quote, Quote):
        for text in store.evidence.texts([quote.document]):
            if quote.text.strip() and text.text[quote.start : quote.end] == quote.text:
                start = quote.end - len(quote.text.lstrip())
                return text.quote(start, start + len(quote.text.strip()))
        document, quote = quote.document, quote.text
    if not (document and quote):
        raise InputError("Give both a document and a quote from it.")
    return quote_in(store, document, quote)


def settled_conflict(store: Store, edit: Edit) -> Conflict | None:
    """With the sides whose sentences and nodes are still there."""
    assert edit.settled
    sides: dict[int, Side] = {}
    for revision, side in _sides(store, edit):
        earlier = sides.get(revision.side)
        sides[revision.side] = earlier._replace(quotes=(*earlier.quotes, side.quote)) if earlier else side
    standing = {revision.side for revision in edit.revisions if revision.action == "confirm"}
    order = sorted(sides)
    verdict = Verdict(tuple(n for n, side in enumerate(order, 1) if side in standing), edit.value, edit.number)
    id, kind, about = edit.settled.id, edit.settled.kind, edit.settled.about
    return Conflict(id, kind, about, tuple(sides[side] for side in order), verdict) if sides else None


def _sides(store: Store, edit: Edit) -> Iterator[tuple[Revision, Side]]:
    nodes = store.graph.nodes([anchor.node for anchor in edit.nodes])
    dates = {entry.path: entry.date for entry in store.evidence.text_entries()}
    for text in store.evidence.texts({edit.path_of(revision) for revision in edit.revisions}):
        places = Places(text.text)
        for revision in (each for each in edit.revisions if edit.path_of(each) == text.path):
            source, target = (nodes.get(edit.nodes[end].node) for end in revision.ends)
            if source and target and (span := places.find(revision.place)):
                relation = Relation(source.id, revision.type, target.id, revision.negated)
                quote = text.quote(*span)._replace(date=dates.get(text.path))
                yield revision, Side(relation._replace(qualifiers=revision.qualifiers), source, target, (quote,))
