"""One key pins whatever has the keyboard. A widget says what that is with `offer_pin`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QToolButton, QWidget

from explorer.model.findings import Pin
from explorer.ui.locale import tr
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import icon_button, tooltip

if TYPE_CHECKING:
    from explorer.workspace import Workspace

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


def pin_button(shell: Shell, offer: Offer) -> QToolButton:
    made = icon_button("finding", tr("Pin to the findings"), lambda: shell.pin(offer()))
    key = QKeySequence(PIN_KEY).toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(tooltip(f"{made.accessibleName()}  {key}"))
    return offer_pin(made, offer)
