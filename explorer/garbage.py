"""For work that makes very many records. They hold no cycles, and a search for some would take a third of the time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


@contextmanager
def fewer_collections() -> Iterator[None]:
    usual = gc.get_threshold()
    if usual[0] in (0, _OBJECTS_BETWEEN_COLLECTIONS):  # They are switched off, or fewer already.
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
