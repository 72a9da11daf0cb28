"""Garbage is collected on the UI thread alone.

Python collects on whichever thread allocates. Freeing a slot there takes one of Qt's locks and then waits for the
interpreter, while the UI thread holds the interpreter and may want that lock: the window would freeze for good.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_CHECK_MILLISECONDS = 100
_NEW_OBJECTS = 20_000
_ROUNDS_TO_MIDDLE, _ROUNDS_TO_FULL = 20, 2_000
"""A full collection stalls the window, so it must be rare."""


class Collector(QTimer):
    """Python's own collections are off until `close`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_CHECK_MILLISECONDS)
        self._rounds, self._was_automatic = 0, gc.isenabled()
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def close(self) -> None:
        self.stop()
        if self._was_automatic:
            gc.enable()

    def _collect(self) -> None:
        if gc.get_count()[0] > _NEW_OBJECTS:
            self._rounds += 1
            gc.collect(sum(self._rounds % rounds == 0 for rounds in (_ROUNDS_TO_MIDDLE, _ROUNDS_TO_FULL)))
