"""What the window was showing of each workspace, kept from one start to the next.

It is kept beside the preferences and not in the workspace, which others may share or be sent.
"""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSaveFile

from explorer.settings import app_folder
from explorer.text import stable_id

_log = logging.getLogger(__name__)


class Session:
    def __init__(self) -> None:
        self._parts: dict[str, tuple[Callable[[], Any], Callable[[Any], object]]] = {}
        self._file: Path | None = None
        self._saved: dict[str, Any] = {}

    def keep(self, name: str, save: Callable[[], Any], restore: Callable[[Any], object]) -> None:
        """`save` returns what JSON holds, but no text of a document. None means that there is nothing to restore."""
        self._parts[name] = save, restore

    def resume(self, location: str) -> None:
        self._file, self._saved = app_folder("config") / "sessions" / f"{stable_id(location)}.json", {}
        if not self._file.exists():
            return
        try:
            saved = json.loads(self._file.read_bytes())
            for name, (_, restore) in self._parts.items():
                if saved.get(name) is not None:
                    restore(saved[name])
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            _log.warning("The saved session in %s cannot be read", self._file, exc_info=True)

    def save(self) -> None:
        present = {name: save() for name, (save, _) in self._parts.items()} if self._file else {}
        if self._file and present != self._saved:
            try:
                self._file.parent.mkdir(exist_ok=True)
            except OSError:
                _log.warning("The session cannot be saved in %s", self._file, exc_info=True)
                return
            file = QSaveFile(str(self._file))
            if file.open(QSaveFile.OpenModeFlag.WriteOnly):
                file.write(json.dumps(present).encode())
                self._saved = present if file.commit() else {}
