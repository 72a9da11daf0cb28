"""Very many records in a tenth of their memory. One file of 50 MB may have millions of statements."""

import marshal
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar, overload

R = TypeVar("R", bound=tuple[Any, ...])

RECORDS_IN_A_PACK = 20_000


def packed(records: Iterable[R]) -> Sequence[R]:
    """A tuple if they are few. Otherwise no more than one pack of them is ever whole."""
    rest = iter(records)
    first = tuple(islice(rest, RECORDS_IN_A_PACK))
    return first if len(first) < RECORDS_IN_A_PACK else _Packed(chain(first, rest))


class _Packed(Sequence[R]):
    """Named tuples of one kind, field by field. Fields that hold records of their own are kept as they are."""

    def __init__(self, records: Iterator[R]) -> None:
        self._packs: list[list[bytes | tuple[Any, ...]]] = []
        self._length = 0
        while own := list(islice(records, RECORDS_IN_A_PACK)):
            self._kind = type(own[0])
            self._packs.append(list(map(_compressed, zip(*own, strict=True))))
            self._length += len(own)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[R]:
        for pack in self._packs:
            yield from map(self._kind, *(marshal.loads(zlib.decompress(c)) if type(c) is bytes else c for c in pack))

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[R]: ...
    def __getitem__(self, index: int | slice) -> R | Sequence[R]:
        """Slow: iterate instead."""
        return tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, tuple | _Packed) and len(other) == len(self)
        return is_alike and all(mine == theirs for mine, theirs in zip(self, other, strict=True))  # type: ignore[call-overload]


def _compressed(column: tuple[Any, ...]) -> bytes | tuple[Any, ...]:
    try:
        return zlib.compress(marshal.dumps(column), 1)
    except ValueError:  # It takes only Python's own types, and so changes none.
        return column
