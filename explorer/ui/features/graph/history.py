"""Where the user has been, for Back and Forward."""

from dataclasses import dataclass

from explorer.ui.shell.state import Highlight, Selection, State, View

_LONGEST = 60


@dataclass(frozen=True)
class Place:
    view: View
    hidden: frozenset[str]
    selection: Selection
    highlight: Highlight


class History:
    def __init__(self, state: State) -> None:
        self._state = state
        self.behind: list[Place] = []
        self.ahead: list[Place] = []

    def remember(self) -> None:
        """Call it before leaving the present place."""
        if self._state.view.value.nodes:
            self.behind, self.ahead = [*self.behind[-_LONGEST:], self._here()], []

    def step(self, *, forward: bool) -> Place | None:
        """The place to go to, if there is one that way."""
        source, other = (self.ahead, self.behind) if forward else (self.behind, self.ahead)
        if not source:
            return None
        other.append(self._here())
        return source.pop()

    def _here(self) -> Place:
        state = self._state
        return Place(state.view.value, state.hidden.value, state.selection.value, state.highlight.value)
