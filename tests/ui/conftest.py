"""Every window has a home of its own, and must leave no thread, process or widget behind."""

import multiprocessing
import shutil
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from explorer.ui.app import make_shell
from explorer.ui.locale import set_language
from explorer.ui.shell.shell import preferences
from tests.ui.driving import Driver
from tests.ui.engines import fork_children
from tests.ui.papers import desk, papers_graph  # noqa: F401


@pytest.fixture
def fresh_engines():
    """With it, engines start as they do for a user."""


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch, request):
    """Opens a window with no workspace, and returns its `Driver`. Keywords are preferences, such as language."""
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / "home"))
    if "fresh_engines" not in request.fixturenames:
        fork_children(monkeypatch)
    threads, children = set(threading.enumerate()), set(multiprocessing.active_children())
    widgets, shells = set(QApplication.topLevelWidgets()), []

    def launch(size=(1400, 860), **chosen):
        settings = preferences()
        for name, value in ({"language": "en"} | chosen).items():
            settings.setValue(name, value)
        settings.sync()
        shell = make_shell()
        shells.append(shell)
        if size:
            shell.window.setWindowState(Qt.WindowState.WindowNoState)
            shell.window.resize(*size)
        with qtbot.waitActive(shell.window):
            shell.window.show()
            shell.window.activateWindow()
        return Driver(qtbot, shell)

    yield launch
    for shell in shells:
        shell.window.close()
        shell.close()
        shell.window.deleteLater()
        shell.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    set_language("en")
    assert not [t for t in set(threading.enumerate()) - threads if t.name.startswith(("read", "engine"))]
    assert set(multiprocessing.active_children()) <= children
    assert not [widget for widget in set(QApplication.topLevelWidgets()) - widgets if widget.isVisible()]
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.inherits("QMainWindow")]


@pytest.fixture
def russian():
    set_language("ru")
    yield
    set_language("en")


@pytest.fixture
def opened(launch, samples_graph, tmp_path):
    """A window on its own copy of the samples."""
    return launch().open(shutil.copy(samples_graph, tmp_path / "samples.graph"))
