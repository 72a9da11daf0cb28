"""Keeping the screen in step with the state: scenes, the camera and finished pictures."""

import time
from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import QEasingCurve, QEvent, QRectF, QSize, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from explorer.ui.shell.shell import Shell
from explorer.ui.widgets.theme import colours

if TYPE_CHECKING:
    from explorer.ui.canvas.picture import Picture
    from explorer.ui.canvas.scene import Camera, Emphasis, Points, Scene

_WHOLE_SECONDS = 0.025
_SLICE_SECONDS = 0.005
_GLIDE_MILLISECONDS = 320
_MOST_GLIDING = 500


class Surface(QWidget):
    """A picture that takes long is painted between frames. Meanwhile the last one is shown, moved and scaled."""

    settled = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self.state = shell, shell.state
        self.scene: Scene | None = None
        self.picture: Picture | None = None
        self.camera: Camera
        self.emphasis: Emphasis
        self._next: Picture | None = None
        self._stale = self._building = self._slow = False
        self._wish: tuple[Collection[str], bool] | None = None
        self._framed: Collection[str] | None = None
        self._flight: tuple[Camera, Camera, Points, Points] | None = None
        self._worker = QTimer(self, singleShot=True, interval=0)
        self._worker.timeout.connect(self._paint_on)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MILLISECONDS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._fly)
        self._is_held, self._clicked_at, self._size = False, 0.0, self.size()
        self._reframe = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._reframe.timeout.connect(self._frame_again)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        state = shell.state
        for observable in (state.view, state.filters, state.hidden, state.colouring, state.themes):
            observable.watch(lambda _: self._rebuild())
        for observed in (state.selection, state.highlight):
            observed.watch(lambda _: self._emphasise())
        shell.closing.connect(self._stop)

    @property
    def is_settled(self) -> bool:
        """Whether the screen shows the present state, sharply."""
        return self.picture is not None and not (
            self._building or self._stale or self._next or self._flight or self._reframe.isActive()
        )

    def look_at(self, ids: Collection[str] = (), gently: bool = False) -> None:
        """Frame these nodes, or all. `gently` leaves the camera alone if they are in sight, and never zooms far in."""
        if self._building or not self.scene:
            self._wish = (ids, gently)
            return
        scene, corner = self.scene, complex(self.width(), self.height())
        # Judged by where the nodes are going, not by where they are just now.
        passing, scene.points = scene.points, self._flight[3] if self._flight else scene.points
        wanted, in_sight = self._framing(ids), scene.nodes_within(self.camera, 40 + 70j, corner - (40 + 60j))
        scene.points = passing
        if gently:
            if set(in_sight) >= set(ids) & set(scene.index):
                return
            wanted = wanted.zoomed(min(1, max(self.camera.scale, 0.8) / wanted.scale), corner / 2)
        self._framed = None if gently else ids
        self._take_off(wanted, scene.points)

    def move_camera(self, camera: "Camera") -> None:
        self.land()
        self.camera, self._framed = camera, None
        self.redraw()

    def zoom(self, factor: float) -> None:
        if self.scene:
            self.move_camera(self.camera.zoomed(factor, complex(self.width(), self.height()) / 2))

    def land(self) -> None:
        if self._flight:
            self._glide.stop()
            self._fly(1.0)

    def redraw(self) -> None:
        self._stale = True
        self._worker.start()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._slow:
            self._paint_on()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().canvas))
            if picture := self.picture:
                scale = self.camera.scale / picture.camera.scale
                corner = self.camera.offset - picture.camera.offset * scale
                size = picture.size.toSizeF() * scale
                place = QRectF(round(corner.real), round(corner.imag), size.width(), size.height())
                painter.drawImage(place, picture.image)
                self.paint_over(painter)

    def paint_over(self, painter: QPainter) -> None:
        """For what changes with every move of the mouse."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Qt tells no old size after a change made out of sight.
        growth, self._size = event.size() - self._size, QSize(event.size())
        if not self.scene:
            return
        if self._is_held or time.monotonic() < self._clicked_at + self._reframe.interval() / 1000:
            # The details have opened at a click. Nothing may move under the pointer until a second click is past.
            self._reframe.start()
        elif self._framed is not None:
            self.land()
            self.camera = self._framing(self._framed)
        else:
            shift = complex(growth.width(), growth.height()) / 2
            self.camera = type(self.camera)(self.camera.scale, self.camera.offset + shift)
        self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        if self.scene:
            self.redraw()

    def event(self, event: QEvent) -> bool:
        repainting = QEvent.Type.PaletteChange, QEvent.Type.StyleChange, QEvent.Type.DevicePixelRatioChange
        if event.type() in repainting and getattr(self, "scene", None):
            self.redraw()
        return super().event(event)

    def _frame_again(self) -> None:
        if self._is_held:
            return
        if self._framed is not None:
            self.look_at(self._framed)
        elif chosen := self.state.selection.value.nodes:
            self.look_at(chosen, gently=True)

    def _rebuild(self) -> None:
        state = self.state
        parts = state.view.value, state.filters.value, state.hidden.value, state.colouring.value, state.themes.value

        def build() -> "Scene":
            # Imported here, with NumPy, so that the window is up before they load.
            import explorer.ui.canvas.picture  # noqa: F401
            from explorer.ui.canvas.scene import Scene

            return Scene(*parts)

        self._building = True
        self._shell.call(build, self._adopt, key="scene")

    def _adopt(self, scene: "Scene") -> None:
        self.land()
        old, self.scene, self._building = self.scene, scene, False
        self._drop_unfinished()
        self._emphasise()
        if not (old and old.index.keys() & scene.index.keys()):
            self.camera, self.picture, self._framed = self._framing(()), None, ()
        elif len(scene.nodes) <= _MOST_GLIDING:
            self._take_off(self.camera, scene.points_in(old))
        if wish := self._wish:
            self._wish = None
            self.look_at(*wish)

    def _framing(self, ids: Collection[str]) -> "Camera":
        assert self.scene
        middle, covered = self.height() / 2, self._covered()
        top = max((box.bottom() for box in covered if box.top() < middle), default=60)
        bottom = min((box.top() for box in covered if box.top() >= middle), default=self.height() - 60)
        return self.scene.framing(ids, self.width(), top, max(bottom, top + 100))

    def _covered(self) -> list[QRectF]:
        if layout := self.layout():
            layout.activate()
        overlays = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        return [_covered_by(overlay) for overlay in overlays if overlay.isVisibleTo(self)]

    def _emphasise(self) -> None:
        if self.scene:
            self.emphasis = self.scene.emphasis(self.state.selection.value, self.state.highlight.value)
            self.redraw()

    def _take_off(self, camera: "Camera", points: "Points") -> None:
        assert self.scene
        goal = self._flight[3] if self._flight else self.scene.points
        self._glide.stop()
        self._flight = (self.camera, camera, points, goal)
        if self.picture and self.isVisible() and (camera != self.camera or (points != goal).any()):
            self._fly(0.0)
            self._glide.start()
        else:
            self._fly(1.0)

    def _fly(self, t: float) -> None:
        if self._flight and self.scene:
            start, end, origins, goals = self._flight
            mixed = type(start)(start.scale * (1 - t) + end.scale * t, start.offset * (1 - t) + end.offset * t)
            self.camera, self.scene.points = mixed, origins * (1 - t) + goals * t
            if t >= 1:
                self._flight = None
            self.redraw()

    def _begin(self, ratio: float, covered: list[QRectF]) -> "Picture":
        from explorer.ui.canvas.picture import Picture

        assert self.scene
        return Picture(self.scene, self.emphasis, self.camera, self.size(), ratio, covered)

    def _paint_on(self) -> None:
        fresh = self._next is None
        if self._next is None:
            if not (self._stale and self.scene and self.isVisible()):
                return
            self._next, self._stale = self._begin(self.devicePixelRatioF(), self._covered()), False
        deadline = time.perf_counter() + (_SLICE_SECONDS if self._slow else _WHOLE_SECONDS)
        for _ in self._next.steps:
            if time.perf_counter() > deadline:
                self._slow = True
                self._worker.start()
                return
        self.picture, self._next = self._next, None
        self._slow = not fresh and len(self.picture.scene.nodes) > _MOST_GLIDING
        self.update()
        if self._stale:
            self._worker.start()
        elif self.is_settled:
            self.settled.emit()

    def _drop_unfinished(self) -> None:
        if self._next:
            self._next.steps.close()
        self._next = None

    def _stop(self) -> None:
        self._glide.stop()
        self._worker.stop()
        self._reframe.stop()
        self._drop_unfinished()
        self._stale = False


def _covered_by(overlay: QWidget) -> QRectF:
    mask = overlay.mask().boundingRect().translated(overlay.pos())
    return QRectF(overlay.geometry() if mask.isEmpty() else overlay.geometry() & mask)
