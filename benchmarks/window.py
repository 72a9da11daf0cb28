"""The window's speed. Run it on an idle machine with a display, real or Xvfb.

    python benchmarks/window.py [--rows frames start large stalls] [--folder DOCUMENTS]

`frames` and `large` use a generated graph of communities. `stalls` ingests DOCUMENTS, by default the samples.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import psutil
from PySide6.QtGui import QBrush, QColor, QPen
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView
from window_tools import StallMeter, generate_workspace, wait_until

from explorer import Workspace
from explorer.settings import samples_folder
from explorer.ui.app import make_shell, share_the_interpreter
from explorer.ui.canvas.scene import Camera
from explorer.ui.canvas.widget import Canvas
from explorer.ui.features.graph import jobs
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.features.graph.page import is_drawn
from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Filters, View

Lines = Iterator[tuple[str, str]]

ROWS = ("frames", "start", "large", "stalls")
FRAMES = 60
STARTS = 7
EXIT_AT_FIRST_PAINT = """
import os, sys
from PySide6.QtWidgets import QApplication, QMainWindow
QMainWindow.paintEvent = lambda *_: os._exit(0)
"""
BARE = """
class Bare(QMainWindow): pass
app, window = QApplication([]), Bare()
window.resize(1440, 900)
window.show()
app.exec()
"""
UNTIL_COMPLETE = """
QMainWindow.paintEvent = lambda *_: None
import explorer.ui.features.workspaces.opening
explorer.ui.features.workspaces.opening.start = lambda *_: os._exit(0)
"""
OURS = "from explorer.cli import main; sys.argv[1:] = []; main()"


class Benchmark:
    def __init__(self, work: Path, folder: Path) -> None:
        self._work, self._folder = work, folder

    @cached_property
    def _crowd(self) -> tuple[Path, list[str]]:
        return self._work / "crowd.graph", generate_workspace(self._work / "crowd.graph", 5_000, 20_000)

    def frames(self) -> Lines:
        """A frame is a move of the camera, a repaint, and whatever else the event loop then has to do."""
        shell = self._window(self._crowd[0])
        self._show_crowd(shell)
        canvas = shell.part(Canvas)
        scene, home, middle = canvas.scene, canvas.camera, complex(canvas.width(), canvas.height()) / 2
        assert scene
        yield (
            "In view",
            f"{len(scene.nodes):,} nodes, {canvas.emphasis.drawn.sum():,} edges, {canvas.width()}×{canvas.height()}",
        )
        moves: dict[str, Callable[[int], Camera]] = {
            "Pan": lambda i: Camera(home.scale, home.offset + (2 + 1j) * abs(i % 30 - 15)),
            "Zoom": lambda i: home.zoomed(1.01 ** abs(i % 30 - 15), middle),
        }

        def ours(camera: Camera) -> None:
            canvas.move_camera(camera)
            canvas.repaint()

        def ours_sharp(camera: Camera) -> None:
            ours(camera)
            wait_until(lambda: canvas.is_settled)

        mine = {name: _frame_ms(ours, move) for name, move in moves.items()}
        sharp = _frame_ms(ours_sharp, moves["Zoom"])
        size, (points, radii) = canvas.size(), scene.on_screen(home)
        shell.window.close()

        items, pen = QGraphicsScene(-5_000, -5_000, 10_000, 10_000), QPen(QColor("#d0d4dc"), 0)
        for a, b in zip(points[scene.sources], points[scene.targets], strict=True):
            items.addLine(a.real, a.imag, b.real, b.imag, pen)
        for point, r, colour in zip(points, radii, scene.colours, strict=True):
            items.addEllipse(point.real - r, point.imag - r, 2 * r, 2 * r, pen, QBrush(QColor(colour)))
        view = QGraphicsView(items)
        view.resize(size)
        view.show()

        def stock(camera: Camera) -> None:
            centre = camera.to_world(middle) * home.scale + home.offset
            view.resetTransform()
            view.scale(camera.scale / home.scale, camera.scale / home.scale)
            view.centerOn(centre.real, centre.imag)
            view.viewport().update()

        for name, move in moves.items():
            theirs = _frame_ms(stock, move)
            yield (
                name,
                f"{mine[name]:.1f} ms a frame; QGraphicsView {theirs:.1f} ms; {theirs / mine[name]:.1f}× as fast",
            )
        yield "From a move to a sharp picture with labels", f"{sharp:.0f} ms"
        view.close()

    def start(self) -> Lines:
        # As in an installed product, both sides start from compiled bytecode, which the first round writes.
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(self._work / "bytecode")}

        def seconds(code: str) -> float:
            began = time.perf_counter()
            subprocess.run([sys.executable, "-c", EXIT_AT_FIRST_PAINT + code], check=True, timeout=120, env=env)
            return time.perf_counter() - began

        runs = [(seconds(BARE), seconds(OURS), seconds(UNTIL_COMPLETE + OURS)) for _ in range(STARTS + 1)][1:]
        bare, ours, complete = map(statistics.median, zip(*runs, strict=True))
        yield "To the first paint", f"{ours:.2f} s; a bare window {bare:.2f} s; {ours / bare:.1f}×"
        yield "To every panel and menu in place", f"{complete:.2f} s; {complete / bare:.1f}×"

    def large(self) -> Lines:
        from explorer.store.sqlite.rows import NODES

        file = self._work / "large.graph"
        subprocess.run(
            [sys.executable, Path(__file__).with_name("window_tools.py"), file, "100000", "300000"], check=True
        )
        memory, began = psutil.Process().memory_info().rss, time.perf_counter()
        shell = self._window(file)
        yield "100,000 entities: to the drawn overview", f"{time.perf_counter() - began:.1f} s, themes included"
        yield (
            "100,000 entities: the window's memory grew by",
            f"{(psutil.Process().memory_info().rss - memory) >> 20} MB",
        )
        shell.window.close()

        with patch.object(NODES, "record", wraps=NODES.record) as decoding, Workspace(file) as workspace:
            themes = jobs.survey(workspace, print).themes
            jobs.arrange(workspace, print, jobs.Plan(View(), Filters(), choose=jobs.OVERVIEW_SIZE), themes)
        read = {NODES.record(*call.args).id for call in decoding.call_args_list}
        yield "100,000 entities: nodes read to open it", f"{len(read):,}"

    def stalls(self) -> Lines:
        shell = self._window(None)
        with StallMeter() as meter:
            shell.open(
                str(self._work / "own.graph"), create=True, then=lambda: shell.part(Ingestor).start([self._folder])
            )
            _settle(shell)
        yield "Longest stall: ingest, to the last vector", str(meter)
        assert shell.workspace
        names = [node.name for node in shell.workspace.graph.top_nodes(10, roles=["entity"])]
        with StallMeter() as meter:
            for name in names:
                shell.window.panels["question"].ask(name)
                _settle(shell)
        yield "Longest stall: 10 searches", str(meter)
        shell.open(str(self._crowd[0]))
        _settle(shell)
        with StallMeter() as meter:
            self._show_crowd(shell)
        yield "Longest stall: layout of 5,000 nodes", str(meter)
        shell.window.close()

    def _window(self, file: Path | None) -> Shell:
        shell = make_shell()
        shell.window.resize(1440, 900)
        shell.window.show()
        wait_until(shell.window.windowHandle().isExposed)
        QApplication.processEvents()
        if file:
            shell.open(str(file))
            _settle(shell)
        return shell

    def _show_crowd(self, shell: Shell) -> None:
        shell.state.filters.set(Filters(every_tie=True))
        shell.part(Navigator).show_only(self._crowd[1], "Everything")
        _settle(shell)


def _settle(shell: Shell) -> None:
    wait_until(lambda: shell.idle and is_drawn(shell))


def _frame_ms(show: Callable[[Camera], None], move: Callable[[int], Camera]) -> float:
    for frame in range(-5, FRAMES):
        if frame == 0:
            began = time.perf_counter()
        show(move(frame))
        QApplication.processEvents()
    return (time.perf_counter() - began) / FRAMES * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--folder", type=Path, default=samples_folder() / "due-diligence")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        os.environ["GRAPHRAG_EXPLORER_HOME"] = work
        application = QApplication([])
        application.setQuitOnLastWindowClosed(False)
        share_the_interpreter()
        benchmark = Benchmark(Path(work), options.folder)
        for row in options.rows:
            for measure, result in getattr(benchmark, row)():
                print(f"{measure}: {result}", flush=True)


if __name__ == "__main__":
    main()
