"""A node's numbers and addresses, and who else has them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QGuiApplication

from explorer.model.graph import Node
from explorer.model.identifiers import REGISTRATIONS, Identifier
from explorer.ui.locale import tr
from explorer.ui.shell.cards import node_row
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Part, Text, column, section


def particulars(shell: Shell, node: Node, leads: Mapping[Identifier, list[Node]], limit: int) -> list[Part]:
    """Registration numbers come first, and then what is shared."""
    rows: list[Part] = [Card(Text(f"{_label(kind)}: {_written(value)}"), flat=True) for kind, value in node.traits]
    for own in sorted(node.identifiers, key=lambda own: (own.scheme not in REGISTRATIONS, own not in leads))[:limit]:
        copy = partial(QGuiApplication.clipboard().setText, own.value)
        rows.append(line := Card(Text(f"{_label(own.scheme)}: {own.value}", lines=2), on_click=copy, flat=True))
        line.setToolTip(tr("Click to copy"))
        others = leads.get(own, [])[:limit]
        rows += [node_row(shell, n, partial(shell.show_node, n.id), tr("has it too")) for n in others]
    return [section(tr("Identifiers")), column(*rows, spacing=0)] if rows else []


def _written(value: str) -> str:
    return ", ".join(part.title() for part in reversed(value.split("/")) if part != "*")


def _label(kind: str) -> str:
    labels = {
        "born": tr("Born"),
        "region": tr("Region"),
        "inn": tr("INN"),
        "ogrn": tr("OGRN"),
        "company_number": tr("Company number"),
        "uscc": tr("Social credit code"),
        "phone": tr("Phone"),
        "email": tr("Mail"),
        "address": tr("Address"),
    }
    return labels.get(kind, kind.upper())
