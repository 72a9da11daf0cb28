"""One key pins whatever has the keyboard. A widget says what that is with `offer_pin`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QToolButton, QWidget

from explorer.model.findings import Pin
from explorer.model.graph import Quote, RelationKey
from explorer.model.paper import quotation
from explorer.ui.locale import language, tr
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import icon_button, tooltip
from explorer.ui.widgets.icons import icon

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.pins import Pins

W = TypeVar("W", bound=QWidget)
Pinnable: TypeAlias = Pin | Callable[["Workspace"], Pin]
"""A function is for what must first be read, and runs on a thread."""
Offer = Callable[[], Pinnable | None]

PIN_KEY = "Ctrl+B"


def offer_pin(widget: W, offer: Offer) -> W:
    """For as long as it, or a part of it with no offer of its own, has the keyboard. None passes to its parent."""
    widget.pin_offer = offer  # type: ignore[attr-defined]
    return widget


def offered(widget: QWidget | None) -> Pinnable | None:
    while widget:
        if (offer := getattr(widget, "pin_offer", None)) and (pin := offer()):
            return pin  # type: ignore[no-any-return]
        widget = widget.parentWidget()
    return None


def pin_key() -> str:
    return QKeySequence(PIN_KEY).toString(QKeySequence.SequenceFormat.NativeText)


def pin_button(shell: Shell, offer: Offer) -> QToolButton:
    made = icon_button("finding", tr("Pin to the findings"), lambda: shell.pin(offer()))
    made.setToolTip(tooltip(f"{made.accessibleName()}  {pin_key()}"))
    return offer_pin(made, offer)


def pin_action(shell: Shell, parent: QObject, offer: Offer) -> QAction:
    """For a context menu or a toolbar. It only tells of the key, which belongs to the window."""
    words = tr("Pin to the findings")
    action = QAction(icon("finding"), f"{words}\t{pin_key()}", parent, iconVisibleInMenu=False)
    action.setToolTip(tooltip(f"{words}  {pin_key()}"))
    action.triggered.connect(lambda: shell.pin(offer()))
    return action


def worded(make: Callable[["Pins"], Pin]) -> Pinnable:
    """In the window's language."""
    return lambda workspace: make(workspace.findings.pins(language()))


def pinned_fact(key: RelationKey, *quotes: Quote) -> Pinnable:
    return worded(lambda pins: pins.fact(key, quotes))


def pinned_quotes(*quotes: Quote) -> Pin | None:
    return Pin("quote", "", tuple(map(quotation, quotes))) if quotes else None
