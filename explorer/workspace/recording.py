"""What all corrections share: finding their nodes, and entering them in the journal."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from explorer.edits.anchors import Anchor, anchor_of, main_form
from explorer.edits.edit import Edit, EditKind
from explorer.edits.journal import Journal
from explorer.errors import InputError
from explorer.messages import Message, quoted
from explorer.model.evidence import block_of, tag_form
from explorer.model.graph import Node
from explorer.model.schema import Schema
from explorer.profile import TYPE_PATTERN
from explorer.store.protocol import Store
from explorer.workspace.browse import Browser
from explorer.workspace.indexing import catch_up, refresh_graph, stored_settings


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


class Recorder:
    def __init__(self, store: Store, browser: Browser, person: str = "") -> None:
        self._store, self._browser, self._person = store, browser, person

    @property
    def _schema(self) -> Schema:
        return stored_settings(self._store).all_profiles.relation_types

    def _nodes(self, *names: str) -> list[Node]:
        return list(dict.fromkeys(self._browser.node(name, sure=True) for name in names))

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


def names_of(nodes: Sequence[Node]) -> list[Message]:
    return quoted(node.name for node in nodes)


def relation_words(nodes: Sequence[Node], type: str, negated: bool) -> Message:
    source, target = names_of(nodes)
    if negated:
        return Message("{source} not {type:term} {target}", source=source, type=type, target=target)
    return Message("{source} {type:term} {target}", source=source, type=type, target=target)


def type_name(text: str) -> str:
    name = "_".join(text.lower().split())
    if not re.fullmatch(TYPE_PATTERN, name):
        raise InputError(
            "“{text}” cannot be a type: use up to 40 Latin letters, digits and _, as in works_at.", text=text
        )
    return name
