"""One Undo for changes to the view, which live here, and corrections, which live in the workspace's journal."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from explorer.ui.shell.state import Observable

T = TypeVar("T")

_LONGEST = 100


@dataclass(frozen=True)
class Change:
    """`after_corrections` is how many corrections were in force when it was made, which places it among them."""

    title: str
    undo: Callable[[], object]
    redo: Callable[[], object]
    after_corrections: int


class UndoStack:
    """`corrections` counts those in force; the feature that makes them keeps it true."""

    def __init__(self) -> None:
        self.corrections = 0
        self.done = Observable[tuple[Change, ...]](())
        self.undone = Observable[tuple[Change, ...]](())

    def record(
        self, title: str, undo: Callable[[], object], redo: Callable[[], object], *, joins: bool = False
    ) -> None:
        """With `joins`, a run of changes with one title is undone at once, such as the steps of a slider."""
        done, last = self.done.value[-_LONGEST:], self.next_to_undo()
        if joins and last and last.title == title:
            self.done.set((*done[:-1], replace(last, redo=redo)))
        else:
            self.done.set((*done, Change(title, undo, redo, self.corrections)))
        self.undone.set(())

    def change(self, title: str, observable: Observable[T], value: T, *, joins: bool = False) -> None:
        """Set a value, so that it can be undone."""
        if (before := observable.value) != value:
            self.record(title, lambda: observable.set(before), lambda: observable.set(value), joins=joins)
            observable.set(value)

    def next_to_undo(self) -> Change | None:
        """None if a correction came later, or there is none."""
        return next((last for last in self.done.value[-1:] if last.after_corrections >= self.corrections), None)

    def next_to_redo(self) -> Change | None:
        return next((last for last in self.undone.value[-1:] if last.after_corrections <= self.corrections), None)

    def undo(self) -> Change | None:
        if change := self.next_to_undo():
            self.undone.set((*self.undone.value, change))
            self.done.set(self.done.value[:-1])
            change.undo()
        return change

    def redo(self) -> Change | None:
        if change := self.next_to_redo():
            self.done.set((*self.done.value, change))
            self.undone.set(self.undone.value[:-1])
            change.redo()
        return change

    def clear(self) -> None:
        self.corrections = 0
        self.done.set(())
        self.undone.set(())
