"""An analyst's first minutes in the window, on a workspace that exists."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from window_tools import StallMeter, wait_until

from explorer.ui.app import make_shell, share_the_interpreter
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.features.graph.page import is_drawn
from explorer.ui.shell.shell import Shell

_SAMPLE_MS = 500


def use_window(file: Path, questions: Sequence[str], pictures: Path | None = None) -> Iterator[tuple[str, str, str]]:
    """Each step with the time until the window is idle again, and the longest stall of its event loop."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRAPHRAG_EXPLORER_HOME"] = home
        application, peaks = QApplication([]), [0]
        application.setQuitOnLastWindowClosed(False)
        share_the_interpreter()
        shell = make_shell()
        shell.window.resize(1366, 768)
        shell.window.show()
        sampler = QTimer(interval=_SAMPLE_MS)
        sampler.timeout.connect(lambda: peaks.append(_resident_bytes()))
        sampler.start()
        for number, (name, step) in enumerate(_steps(shell, file, questions).items()):
            began = time.perf_counter()
            with StallMeter() as meter:
                step()
                QApplication.processEvents()
                wait_until(lambda: shell.idle and is_drawn(shell))
            yield (
                f"Window: {name}",
                f"{time.perf_counter() - began:.1f} s",
                f"longest stall {meter}; {peaks[-1] >> 20} MB",
            )
            if pictures:
                QApplication.processEvents()
                shell.window.grab().save(str(pictures / f"{number:02}.png"))
        yield "Window: peak memory, all processes", f"{max(peaks) / 1e9:.2f} GB", ""
        shell.window.close()


def _steps(shell: Shell, file: Path, questions: Sequence[str]) -> dict[str, Callable[[], object]]:
    panels = shell.window.panels

    def hub() -> str:
        return max(shell.state.view.value.nodes.values(), key=lambda node: node.documents).id

    def ask(question: str) -> None:
        shell.show_panel("question")
        panels["question"].ask(question)

    return {
        "opening, to the drawn overview": lambda: shell.open(str(file)),
        "the most widespread entity": lambda: shell.state.select(hub()),
        "its neighbours": lambda: shell.part(Navigator).expand([hub()]),
        "a misspelt name": lambda: shell.read(lambda workspace: workspace.graph.find("Lndon Univrsity"), len),
        "the first question": lambda: ask(questions[0]),
        "the next question": lambda: ask(questions[1]),
        "the files": lambda: shell.show_panel("files"),
        "the filters": lambda: shell.show_panel("filters"),
        "the table of entities": lambda: shell.show_panel("entities"),
        "a search in it": lambda: panels["entities"].search.setText("river"),
        "the table of relations": lambda: shell.show_panel("relations"),
        "the review": lambda: shell.show_panel("review"),
    }


def _resident_bytes() -> int:
    total, own = 0, psutil.Process()
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total
