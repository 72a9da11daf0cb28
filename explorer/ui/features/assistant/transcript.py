"""The scrolling column of a chat's turns."""

from explorer.ui.features.assistant.turn import TurnView
from explorer.ui.widgets import Feed, Part, column

_NEAR_THE_END = 24


class Transcript(Feed):
    """It follows an answer as it grows, unless the reader has scrolled away."""

    def __init__(self) -> None:
        super().__init__()
        self.views: list[TurnView] = []
        self._following: TurnView | None = None
        self._column = column()
        self.verticalScrollBar().rangeChanged.connect(self._follow)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)

    def start(self, *parts: Part) -> None:
        self.views, self._following, self._column = [], None, column(spacing=18)
        self.fill(*parts, self._column)

    def add(self, view: TurnView) -> None:
        self.views.append(view)
        self._following = view
        self._column.addWidget(view)

    def follow(self, view: TurnView) -> None:
        """Also if the reader has scrolled away."""
        self._following = view

    def remove(self, view: TurnView) -> None:
        self.views.remove(view)
        self._following = None
        view.hide()
        view.deleteLater()

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._following = (
            self.views[-1] if self.views and bar.sliderPosition() > bar.maximum() - _NEAR_THE_END else None
        )

    def _follow(self) -> None:
        """A finished answer is read from its beginning, so its sources must not push that out of sight."""
        bar, view = self.verticalScrollBar(), self._following
        if view and view.answer:
            self._column.parentWidget().layout().activate()  # type: ignore[union-attr]
            bar.setValue(max(bar.value(), min(view.y() - 8, bar.maximum())))
        elif view:
            bar.setValue(bar.maximum())
