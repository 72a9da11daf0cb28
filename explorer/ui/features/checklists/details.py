"""What the details say of a part of a document: where it lies, its fields, and the tags that reach it."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from explorer.model.checklist import FIELDS
from explorer.ui.features.checklists.wording import field_title, status_words
from explorer.ui.locale import term, tr
from explorer.ui.shell.cards import node_row
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Part, Text, column, section

if TYPE_CHECKING:
    from explorer.graph.coverage import Placed

_SHORT = ("id", "status", "priority", "bug", "requirement")


def placed_parts(shell: Shell, placed: "Placed", own_tags: Collection[str]) -> list[Part]:
    trail = [node_row(shell, node, partial(shell.show_node, node.id), term(node.type)) for node in placed.trail]
    tags = [
        node_row(shell, tag, partial(shell.show_node, tag.id), "" if tag.id in own_tags else tr("inherited"))
        for tag in placed.tags
    ]
    # A field that is none of the usual is the result in one browser or build.
    short = [
        Card(Text(f"{field_title(name)}: {status_words(value)}", "error" if value == "failed" else ""), flat=True)
        for name, value in placed.node.fields
        if name in _SHORT or name not in FIELDS
    ]
    groups = [(tr("Lies in"), trail), (tr("Tags"), tags), (tr("Fields"), short)]
    groups += [
        (field_title(name), [Card(Text(value, lines=30), flat=True)])
        for name, value in placed.node.fields
        if name in FIELDS and name not in _SHORT
    ]
    return [part for title, rows in groups if rows for part in (section(title), column(*rows, spacing=0))]
