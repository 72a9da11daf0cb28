"""Union-find."""

from typing import Generic, TypeVar

T = TypeVar("T", str, int)


class Groups(Generic[T]):
    """Things joined so far. A group is known by its least member, whatever the order of joining."""

    def __init__(self) -> None:
        self._parent: dict[T, T] = {}

    def find(self, member: T) -> T:
        while member in self._parent:
            member = self._parent[member]
        return member

    def join(self, a: T, b: T) -> None:
        least, other = sorted((self.find(a), self.find(b)))
        if least != other:
            self._parent[other] = least
