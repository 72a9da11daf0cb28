"""Starting the window."""

import os
import signal
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEventLoop, QLibraryInfo, QLocale, QTimer, QTranslator
from PySide6.QtWidgets import QApplication

from explorer.errors import ExplorerError, InputError
from explorer.settings import APP_NAME
from explorer.ui.features.graph.page import is_drawn
from explorer.ui.features.workspaces import opening
from explorer.ui.locale import language, set_language
from explorer.ui.shell.engine_process import explained
from explorer.ui.shell.panel import leave_drops_to_the_window
from explorer.ui.shell.shell import Shell, preferences
from explorer.ui.widgets.icons import application_icon
from explorer.ui.widgets.theme import apply_theme

_RESTART = 75

# Modules of `features/` with `install(shell)`. Menus and panels keep this order.
_BEFORE_FIRST_PAINT = ("ingest.ingestor", "workspaces.opening", "graph.page")
_AFTER_FIRST_PAINT = (
    "corrections.actions",
    "export.dialog",
    "search.panel",
    "files.panel",
    "explore.panel",
    "paths.panel",
    "filters.panel",
    "review.panel",
    "find.panel",
    "inspector.panel",
    "tables.panel",
    "checklists.tables",
    "assistant.feature",
    "services.feature",
    "reader.feature",
    "memo.page",
    "dossier.tab",
    "timeline.tab",
    "conflicts.tab",
    "grid.tab",
    "storage.feature",
    "evaluation.panel",
    "defects.feature",
    "appearance.menus",
)


def make_shell() -> Shell:
    """The window with every feature, not yet shown."""
    shell = _begin()
    _complete(shell)
    return shell


def _begin() -> Shell:
    settings = preferences()
    set_language(str(settings.value("language", QLocale.system().name()[:2])))
    apply_theme(str(settings.value("theme", "system")))
    shell = Shell()
    translator = QTranslator(shell)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        QApplication.installTranslator(translator)
        shell.closing.connect(lambda: QApplication.removeTranslator(translator))
    _install(shell, _BEFORE_FIRST_PAINT)
    return shell


def _complete(shell: Shell) -> None:
    _install(shell, _AFTER_FIRST_PAINT)
    shell.window.finish()
    leave_drops_to_the_window(shell.window)


def _install(shell: Shell, features: tuple[str, ...]) -> None:
    for name in features:
        import_module(f"explorer.ui.features.{name}").install(shell)


def _show_at_once(shell: Shell) -> None:
    shell.opening.set(True)
    shell.window.show()
    deadline = time.monotonic() + 0.3
    while not shell.window.windowHandle().isExposed() and time.monotonic() < deadline:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        time.sleep(0.002)
    QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def run(workspace: str | None, screenshot: Path | None) -> int:
    _require_display(screenshot is not None)
    app = QApplication.instance() or QApplication([APP_NAME])
    QApplication.setWindowIcon(application_icon())
    share_the_interpreter()
    while True:
        shell = _begin()
        _show_at_once(shell)
        _complete(shell)
        failures: list[ExplorerError] = []
        shell.restart_requested.connect(lambda: app.exit(_RESTART))
        signal.signal(signal.SIGINT, lambda *_: app.exit(0))
        sys.excepthook = _reporter(shell)
        if screenshot:
            _save_when_drawn(shell, screenshot, failures)
        try:
            opening.start(shell, workspace, failures.append if screenshot else None)
            code = app.exec()
        finally:
            sys.excepthook = sys.__excepthook__
            shell.window.close()
            shell.close()
            shell.window.deleteLater()
        if failures:
            raise failures[0]
        if code != _RESTART:
            return code
        workspace = shell.location


def share_the_interpreter() -> None:
    """Threads that read must hand it back to the window soon."""
    sys.setswitchinterval(0.0002)


def _require_display(may_go_without: bool) -> None:
    """Qt aborts the process when it finds no display."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        if not may_go_without:
            raise InputError("There is no display to open the window on. See --help for the commands that need none.")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"


def _reporter(shell: Shell) -> Callable[[type[BaseException], BaseException, TracebackType | None], None]:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            shell.show_error(explained(error))

    return report


def _save_when_drawn(shell: Shell, file: Path, failures: list[ExplorerError]) -> None:
    def look() -> None:
        if failures or is_drawn(shell):
            timer.stop()
            if not failures and not shell.window.grab().save(str(file), None if file.suffix else "PNG"):
                failures.append(
                    InputError("Cannot save a picture as {file}. Check its folder and its ending.", file=file)
                )
            QApplication.exit(0)

    # A warning is only text, and leaves a graph to draw.
    shell.error_shown.connect(lambda error: failures.append(error) if isinstance(error, ExplorerError) else None)
    timer = QTimer(shell, interval=200)
    timer.timeout.connect(look)
    timer.start()
