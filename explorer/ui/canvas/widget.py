"""The canvas: what the mouse, the touchpad and the keyboard do on the graph."""

import time
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from explorer.model.graph import Node, Relation, Theme
from explorer.text import shortened
from explorer.ui.canvas.surface import Surface
from explorer.ui.locale import relation_label, term, tr
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Highlight, Selection
from explorer.ui.widgets import tooltip
from explorer.ui.widgets.theme import colours, translucent

_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_DIRECTIONS: dict[int, complex] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1j, Qt.Key.Key_Down: 1j}


class Canvas(Surface):
    opened = Signal(object)
    """A node was double-clicked, or a theme's caption clicked."""
    dragged = Signal(object)
    menu_requested = Signal(QPoint)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._hovered: Node | Relation | Theme | None = None
        self._pressed: Node | Relation | Theme | None = None
        self._origin: complex | None = None
        self._last = 0j
        self._by_keyboard = False
        self._drag: Literal["", "pan", "nodes", "band"] = ""
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Graph"))
        self.setMinimumSize(320, 200)

    def position_of(self, node_id: str) -> QPointF:
        assert self.scene
        point = self.scene.on_screen(self.camera)[0][self.scene.index[node_id]]
        return QPointF(point.real, point.imag)

    def thing_at(self, position: QPointF) -> Node | Relation | Theme | None:
        scene, point = self.scene, _complex(position)
        if not scene:
            return None
        if (node := scene.node_at(self.camera, point)) is not None:
            return scene.nodes[node]
        if self.picture and self.picture.scene is scene and self.picture.camera == self.camera:
            for box, kind, what in self.picture.labels:
                if box.contains(position):
                    return (
                        what if isinstance(what, Theme) else (scene.nodes if kind == "node" else scene.relations)[what]
                    )
        edge = scene.edge_at(self.camera, point, self.emphasis.drawn)
        return None if edge is None else scene.relations[edge]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.scene and event.button() != Qt.MouseButton.RightButton:
            self.land()
            self._is_held = True
            self._origin = self._last = _complex(event.position())
            self._pressed = self.thing_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = _complex(event.position())
        if self._origin is None or not self.scene:
            self._hover(self.thing_at(event.position()))
            return
        if not self._drag:
            if abs(point - self._origin) < 4:
                return
            self._begin_drag(bool(event.modifiers() & _ADDING))
        if self._drag == "pan":
            self.move_camera(replace(self.camera, offset=self.camera.offset + point - self._last))
        elif self._drag == "nodes":
            self.scene.points = self.scene.points + self.emphasis.selected * (point - self._last) / self.camera.scale
            self.redraw()
        self._last = point
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        origin, drag, scene = self._origin, self._drag, self.scene
        self._origin, self._drag = None, ""
        self._is_held, self._clicked_at = False, time.monotonic()
        self.unsetCursor()
        if origin is None or not scene:
            return
        chosen = self.state.selection.value.nodes
        if drag == "band":
            self.state.select(*chosen, *scene.nodes_within(self.camera, origin, self._last))
        elif drag == "nodes":
            points = {node: complex(scene.points[scene.index[node]]) for node in chosen if node in scene.index}
            self.dragged.emit({node: (point.real, point.imag) for node, point in points.items()})
        elif not drag and event.button() == Qt.MouseButton.LeftButton:
            self._click(self._pressed, bool(event.modifiers() & _ADDING))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if isinstance(thing := self.thing_at(event.position()), Node):
            self.state.select(thing.id)
            self.opened.emit(thing)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        thing = self.thing_at(QPointF(event.pos())) if event.reason() == QContextMenuEvent.Reason.Mouse else None
        if isinstance(thing, Relation) or (
            isinstance(thing, Node) and thing.id not in self.state.selection.value.nodes
        ):
            self._click(thing, adding=False)
        self.menu_requested.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms a network and scrolls a tree. Two fingers on a touchpad pan. With Ctrl, either zooms."""
        if not self.scene:
            return
        is_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if (is_touchpad or self.scene.is_tree) and not event.modifiers() & _ADDING:
            shift = _complex(QPointF(event.pixelDelta() if is_touchpad else event.angleDelta()))
            self.move_camera(replace(self.camera, offset=self.camera.offset + shift))
        else:
            self.move_camera(self.camera.zoomed(1.0015 ** event.angleDelta().y(), _complex(event.position())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        scene, chosen = self.scene, self.state.selection.value.nodes
        direction = _DIRECTIONS.get(event.key())
        if event.key() == Qt.Key.Key_Escape:
            self._click(None, adding=False)
        elif not (direction and scene and scene.nodes):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.move_camera(replace(self.camera, offset=self.camera.offset - 80 * direction))
        else:
            current = scene.index.get(chosen[-1]) if chosen else None
            node = scene.nodes[0 if current is None else scene.node_towards(current, direction)].id
            kept = chosen if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else ()
            self.state.select(*(other for other in kept if other != node), node)
            self.look_at([node], gently=True)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._by_keyboard = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._describe(self.thing_at(QPointF(event.pos())))), self)
            return True
        is_pinch = (
            isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        )
        if is_pinch and isinstance(event, QNativeGestureEvent) and self.scene:
            self.move_camera(self.camera.zoomed(1 + event.value(), _complex(event.position())))
            return True
        return super().event(event)

    def paint_over(self, painter: QPainter) -> None:
        from explorer.ui.canvas.picture import draw_shape

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.hasFocus() and self._by_keyboard:
            painter.setPen(QPen(translucent(colours().link, 0.6), 2))
            painter.drawRect(self.rect())
        if self._drag == "band" and self._origin is not None:
            painter.setPen(QColor(colours().link))
            painter.setBrush(translucent(colours().link, 0.1))
            corners = (QPointF(point.real, point.imag) for point in (self._origin, self._last))
            painter.drawRect(QRectF(next(corners), next(corners)).normalized())
        elif isinstance(self._hovered, Node) and self.scene and self._hovered.id in self.scene.index:
            node = self.scene.index[self._hovered.id]
            points, radii = self.scene.on_screen(self.camera)
            painter.setPen(QPen(translucent(self.scene.colours[node], 0.45), 4))
            draw_shape(painter, self._hovered.role, points[node], radii[node] + 2.5)

    def _begin_drag(self, adding: bool) -> None:
        self._hover(None)
        if isinstance(self._pressed, Node):
            self._drag, self._framed = "nodes", None
            if self._pressed.id not in self.state.selection.value.nodes:
                self.state.select(self._pressed.id)
        else:
            self._drag = "band" if adding else "pan"
        self.setCursor(Qt.CursorShape.CrossCursor if self._drag == "band" else Qt.CursorShape.ClosedHandCursor)

    def _click(self, thing: Node | Relation | Theme | None, adding: bool) -> None:
        if isinstance(thing, Theme):
            self.opened.emit(thing)
        elif isinstance(thing, Relation):
            self.state.selection.set(Selection(relation=thing))
        elif thing:
            (self.state.toggle if adding else self.state.select)(thing.id)
        elif not adding and self.state.selection.value:
            self.state.select()
        elif not adding:
            self.state.highlight.set(Highlight())

    def _hover(self, thing: Node | Relation | Theme | None) -> None:
        if thing is not self._hovered:
            self._hovered = thing
            self.setCursor(Qt.CursorShape.PointingHandCursor if thing else Qt.CursorShape.ArrowCursor)
            self.update()

    def _describe(self, thing: Node | Relation | Theme | None) -> str:
        if isinstance(thing, Node):
            return f"{shortened(thing.name, 300)}\n{term(thing.type)}"
        if isinstance(thing, Relation) and self.scene:
            source, target = (self.scene.nodes[self.scene.index[end]].name for end in (thing.source, thing.target))
            return f"{shortened(source, 80)} — {relation_label(thing)} — {shortened(target, 80)}"
        return tr("Open this theme") if thing else ""


def _complex(point: QPointF) -> complex:
    return complex(point.x(), point.y())
