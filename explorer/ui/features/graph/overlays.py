"""What floats over the canvas: the view's heading and the legend."""

from collections import Counter
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from explorer.graph.palette import DENIAL, theme_color, type_color
from explorer.model.as_of import is_undated
from explorer.model.graph import RELATED, Relation
from explorer.text import shortened
from explorer.ui.features.graph.jobs import LARGEST_VIEW
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.locale import number, term, tr, trn
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Filters, Highlight, passes, visible_nodes
from explorer.ui.widgets import Text, button, column, row
from explorer.ui.widgets.theme import colours, scaled_font

_MOST_ENTRIES = 10
_MOST_THEMES = 6
_PAD = 6


class Heading(QFrame):
    """Says what is shown, and how much is not."""

    def __init__(self, shell: Shell, navigator: Navigator) -> None:
        super().__init__()
        state = self._state = shell.state
        self.setProperty("kind", "float")
        self.title, self.tally = Text(kind="strong", lines=1), Text(kind="small", lines=1)
        self.more = button(tr("Show more"), navigator.show_more, "link")
        self.unhide = button("", navigator.unhide_all, "link")
        self.unfilter = button(
            tr("Reset filters"), lambda: shell.undo.change(tr("Reset filters"), state.filters, Filters()), "link"
        )
        self.other_themes = button("", lambda: shell.show_panel("explore"), "link")
        lit = state.highlight
        self._isolate = button(tr("Only these"), lambda: navigator.show_only(lit.value.nodes, lit.value.title), "link")
        self._clear = button(tr("Clear"), lambda: lit.set(Highlight()), "link")
        links = self.more, self.other_themes, self.unhide, self.unfilter, self._isolate, self._clear
        for link in links:
            link.setFont(scaled_font(0.9))
        self.setLayout(layout := column(self.title, row(self.tally, *links, None, spacing=9), spacing=0))
        layout.setContentsMargins(11, 6, 10, 5)
        for observable in (state.view, state.filters, state.hidden, state.highlight, state.counts):
            observable.watch(lambda _: self._show())

    def _show(self) -> None:
        state = self._state
        view, lit, counts = state.view.value, state.highlight.value, state.counts.value
        off, hidden = state.filters.value.node_types, state.hidden.value
        shown = visible_nodes(view, state.filters.value, hidden).values()
        only_entities = all(node.role == "entity" for node in shown)
        total = (counts.entities if only_entities else sum(counts.node_types.values())) if counts else 0
        if counts and off and view.kind == "overview":
            total = sum(counts.node_types.get(kind, 0) for kind in {node.type for node in shown})
        elif counts and view.kind == "structure" and all(node.role != "entity" for node in shown):
            total -= counts.entities
        kinds = {"overview": tr("Overview"), "structure": tr("Structure"), "nodes": ""}
        self.title.setText(shortened(lit.title or view.title or kinds[view.kind], 70))
        part = number(len(shown))
        if lit.nodes:
            self.tally.setText(trn("{n} node highlighted", "{n} nodes highlighted", len(lit.nodes & view.nodes.keys())))
        elif only_entities:
            self.tally.setText(trn("showing {part} of {n} entity", "showing {part} of {n} entities", total, part=part))
        else:
            self.tally.setText(trn("showing {part} of {n} node", "showing {part} of {n} nodes", total, part=part))
        self.more.setVisible(not lit.nodes and view.kind != "nodes" and len(view.ids) < min(total, LARGEST_VIEW))
        left_out = sum(len(view.nodes.keys() & theme.nodes) < 2 for theme in state.themes.value if view.in_islands)
        self.other_themes.setText(trn("{n} theme not shown", "{n} themes not shown", left_out))
        self.other_themes.setVisible(left_out > 0 and not lit.nodes)
        self.unhide.setText(tr("Unhide {count}", count=number(len(hidden))))
        self.unhide.setVisible(bool(hidden))
        self.unfilter.setVisible(replace(state.filters.value, every_tie=False) != Filters())
        for link in (self._isolate, self._clear):
            link.setVisible(bool(lit.nodes) and not lit.nodes >= view.nodes.keys())


class Legend(QWidget):
    """Entries flow in rows. A click on a type switches it off; a click on a theme highlights it."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        state = self._state = shell.state
        self._undo = shell.undo
        self.entries: list[tuple[str, str, str, partial[None] | None]] = []
        self.setFont(scaled_font(0.88))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Legend"))
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.themes_are_captioned = False
        for observable in (state.view, state.filters, state.hidden, state.colouring, state.themes):
            observable.watch(lambda _: self.refill())

    def refill(self) -> None:
        state, view = self._state, self._state.view.value
        filters, hidden = state.filters.value, state.hidden.value
        nodes = visible_nodes(view, filters, hidden)
        lines = state.visible()[1] if filters.as_of else view.relations

        def is_drawn(relation: Relation) -> bool:
            """Asked last, and only until one is found: a view may have 20,000 lines."""
            return passes(relation, nodes, filters) and (filters.every_tie or relation.key not in view.minor)

        self.entries = []
        if state.colouring.value == "type":
            roles = {node.type: node.role for node in nodes.values()}
            for kind, _ in Counter(node.type for node in nodes.values()).most_common(_MOST_ENTRIES):
                self.entries.append((term(kind), type_color(kind), roles[kind], partial(self._switch_off, kind)))
        elif not self.themes_are_captioned:
            shown = [(i, theme, nodes.keys() & theme.nodes) for i, theme in enumerate(state.themes.value)]
            for index, theme, members in sorted(shown, key=lambda entry: -len(entry[2]))[:_MOST_THEMES]:
                if members:
                    keys = frozenset(r.key for r in view.relations if r.source in members and r.target in members)
                    light = partial(state.highlight.set, Highlight(theme.label, frozenset(members), keys))
                    self.entries.append(
                        (shortened(theme.label.partition(" · ")[0], 24), theme_color(index), "entity", light)
                    )
        for text, shape, present in (
            (tr("stated"), "arrow", any(is_drawn(r) for r in lines if r.is_fact and not r.negated)),
            (tr("undated"), "chain", filters.as_of and any(is_drawn(r) for r in lines if is_undated(r))),
            (tr("past"), "dots", any(is_drawn(r) for r in lines if r.qualifiers.ended and not r.negated)),
            (
                tr("named together"),
                "line",
                view.layout != "tree" and any(is_drawn(r) for r in lines if r.type == RELATED),
            ),
            (tr("denied"), "dashes", any(is_drawn(r) for r in lines if r.negated)),
        ):
            if present:
                self.entries.append((text, DENIAL if shape == "dashes" else "", shape, None))
        self.setVisible(bool(self.entries))
        self.updateGeometry()
        self._trim()

    def boxes(self, width: int) -> list[QRect]:
        metrics = self.fontMetrics()
        boxes, x, y, height = list[QRect](), _PAD, _PAD, metrics.height() + 6
        for text, _, _, action in self.entries:
            span = metrics.horizontalAdvance(text) + (30 if action else 42)
            if boxes and x + span > width - _PAD:
                x, y = _PAD, y + height
            boxes.append(QRect(x, y, span, height))
            x += span
        return boxes

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 + _PAD for box in self.boxes(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(100, 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for box, entry in zip(self.boxes(self.width()), self.entries, strict=True):
            if entry[3] and box.contains(event.position().toPoint()):
                entry[3]()
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.entries:
            return
        from explorer.ui.canvas.picture import draw_shape

        pens = Qt.PenStyle
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            boxes = self.boxes(self.width())
            painter.setPen(QColor(colours().border))
            painter.setBrush(QColor(colours().panel))
            painter.drawRoundedRect(QRectF(0.5, 0.5, max(box.right() for box in boxes) + 2, self.height() - 1), 8, 8)
            for box, (text, colour, shape, action) in zip(boxes, self.entries, strict=True):
                ink, x, y = QColor(colour or colours().edge), box.x() + 6, box.center().y() + 1
                if action:
                    painter.setPen(QPen(ink, 1))
                    painter.setBrush(ink)
                    draw_shape(painter, shape, complex(x + 4, y), 4)
                else:
                    ink.setAlphaF(0.45 if shape == "line" else 1)
                    broken = {"dashes": pens.DashLine, "dots": pens.DotLine, "chain": pens.DashDotLine}
                    painter.setPen(QPen(ink, 1.4, broken.get(shape, pens.SolidLine)))
                    painter.drawLine(QPointF(x, y), QPointF(x + 19, y))
                    if shape == "arrow":
                        painter.drawPolyline([QPointF(x + 15, y - 3), QPointF(x + 20, y), QPointF(x + 15, y + 3)])
                painter.setPen(QColor(colours().muted))
                painter.drawText(box.adjusted(20 if action else 32, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._trim()

    def _trim(self) -> None:
        """The rest of its row belongs to the canvas."""
        self.setMask(QRect(0, 0, max((box.right() for box in self.boxes(self.width())), default=0) + 4, 1_000))
        self.update()

    def _switch_off(self, kind: str) -> None:
        filters = self._state.filters.value
        self._undo.change(tr("Filters"), self._state.filters, replace(filters, node_types=filters.node_types | {kind}))
