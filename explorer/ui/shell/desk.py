"""The centre of the window. One page takes it, or two stand side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from explorer.ui.shell.history import History

Command = Literal["find", "zoom_in", "zoom_out", "fit"]
Places = dict[str, Any]
"""The pages in sight, each with its own place."""

NARROWEST_PAGE = 330


@dataclass(frozen=True)
class Page:
    """`commands` answer Find and the zoom keys while it is the current page.

    `place` tells Back where the page is, and `go_to` returns there. A page that `stays` keeps its half of the centre
    when something on it opens another. The button of a page that is not `daily` shows only while the page does.
    """

    title: str
    icon: str
    widget: QWidget
    commands: Mapping[Command, Callable[[], object]] = field(default_factory=dict)
    place: Callable[[], Any] = lambda: None
    go_to: Callable[[Any], object] = lambda place: None
    stays: bool = False
    daily: bool = True


class Desk(QSplitter):
    """`shown` has the keys of the pages in sight, in the order of their buttons."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        self.setObjectName("desk")
        self.pages: dict[str, Page] = {}
        self.shown: tuple[str, ...] = ()
        self._recent: list[str] = []
        self.history = History[Places](self, self._places, self._return_to)

    @property
    def current(self) -> str:
        """The page with the keyboard, or else the one that was last asked for."""
        return self._focused() or next(key for key in self._recent if key in self.shown)

    def add(self, key: str, page: Page) -> None:
        self.pages[key] = page
        self._recent.append(key)
        page.widget.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        page.widget.setMinimumWidth(NARROWEST_PAGE)
        page.widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        page.widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if self.shown:  # A splitter that is on screen shows what it is given, and a page is built when first shown.
            page.widget.hide()
        self.addWidget(page.widget)
        self.shown = self.shown or (key,)

    def open(self, key: str) -> None:
        """Bring a page into sight, in place of the one that is least in use."""
        origin = self._focused()
        if key in self.shown:
            self.arrange([key, *self.shown])
        elif len(self.shown) > 1 or (origin and self.pages[origin].stays):
            self.arrange([key, self.current])
        else:
            self.arrange([key])

    def toggle_split(self) -> None:
        """The current page alone, or beside the one before it."""
        current = self.current
        other = next(key for key in self._recent if key != current)
        self.arrange([current] if len(self.shown) > 1 else [current, other])

    def arrange(self, keys: Sequence[str]) -> None:
        """Show just these pages. The first is the one asked for."""
        shown, had_focus = tuple(key for key in self.pages if key in keys), self._focused()
        with self.history.step():
            self._recent = list(dict.fromkeys([*keys, *self._recent]))
            if shown == self.shown:
                return
            self.shown = shown
            for key in sorted(self.pages, key=shown.__contains__):
                self.pages[key].widget.setVisible(key in shown)
            self.changed.emit()
            self.setSizes([10_000 if key in shown else 0 for key in self.pages])
            if had_focus and had_focus not in shown:
                self.pages[keys[0]].widget.setFocus()

    def command(self, name: Command) -> Callable[[], object] | None:
        """How the current page answers it, or else the page beside it."""
        offered = (self.pages[key].commands.get(name) for key in (self.current, *self.shown))
        return next(filter(None, offered), None)

    def _focused(self) -> str | None:
        focus = self.window().focusWidget()
        return next((key for key in self.shown if focus and self.pages[key].widget.isAncestorOf(focus)), None)

    def _places(self) -> Places:
        return {key: self.pages[key].place() for key in self.shown}

    def _return_to(self, places: Places) -> None:
        self.arrange(list(places))
        for key, place in places.items():
            if place is not None:
                self.pages[key].go_to(place)
