"""Rows and columns."""

from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

Part = QWidget | QLayout | int | None
"""In `row` and `column`, a number is a gap and None is stretch."""
Margin = int | tuple[int, int, int, int]
"""One for every side, or the left, top, right and bottom."""
W = TypeVar("W", bound=QWidget)


def row(*parts: Part, spacing: int = 6, margin: Margin = 0, grow: Part = None) -> QBoxLayout:
    """`grow` is the part that takes the spare room."""
    return _filled(QHBoxLayout(), parts, spacing, margin, grow)


def column(*parts: Part, spacing: int = 6, margin: Margin = 0, grow: Part = None) -> QBoxLayout:
    """A part that scrolls takes the spare room, as does `grow`."""
    return _filled(QVBoxLayout(), parts, spacing, margin, grow)


def boxed(layout: QLayout, kind: str = "", name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setProperty("kind", kind)
    frame.setLayout(layout)
    return frame


def centred(layout: QLayout, widest: int = 780) -> QBoxLayout:
    """On a wide page it stays a column that can be read."""
    middle = having(boxed(layout), maximumWidth=widest)
    whole = row(None, middle, None, spacing=0)
    whole.setStretchFactor(middle, 10_000)
    return whole


def having(widget: W, **properties: object) -> W:
    """Sets inherited Qt properties, which PySide's constructors accept but its type stubs do not."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def restyle(widget: QWidget, kind: str) -> None:
    widget.setProperty("kind", kind)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def _filled(layout: QBoxLayout, parts: Sequence[Part], spacing: int, margin: Margin, grow: Part) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow or isinstance(part, QScrollArea)))
    return layout
