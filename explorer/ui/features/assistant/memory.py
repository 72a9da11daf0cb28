"""The graph of what the user has said of themselves, in sight and open to erasing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QTabWidget, QWidget
from shiboken6 import isValid

from explorer.graph.palette import DENIAL, type_color
from explorer.model.chat import MemoryChange, UserFact
from explorer.ui.features.assistant import jobs
from explorer.ui.features.assistant.changes import ChangeCard
from explorer.ui.features.assistant.picker import ConnectionPicker
from explorer.ui.features.assistant.wording import relation_of
from explorer.ui.locale import decimal, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, confirm
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Dot, Feed, Text, button, column, empty_state, having, label, link_row, row
from explorer.ui.widgets.theme import colours, scaled_font

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.workspace import Workspace

_MOST_DRAWN, _ROW, _CHANGES_AT_FIRST = 10, 44, 30


class MemoryDialog(Dialog):
    """The reflective memory's changes have a tab of their own, once there are any."""

    def __init__(self, shell: Shell, changed: Callable[[], object]) -> None:
        super().__init__(shell.window, tr("What is remembered about you"), width=680)
        self._shell, self._changed, self._most = shell, changed, _CHANGES_AT_FIRST
        self.facts: list[UserFact] = []
        self.feed, self.log = Feed(margin=0), Feed(margin=0)
        self.tabs = QTabWidget(tabBarAutoHide=True)
        self.tabs.addTab(self.feed, tr("Remembered"))
        self.tabs.setMinimumHeight(min(400, shell.window.height() - 260))
        self.erase_all = self.add_button(tr("Erase everything…"), lambda: self._erase(self.facts, everything=True))
        self.erase_all.setEnabled(False)
        self.reflect = self.add_button(tr("Tidy up…"), self._offer_reflection)
        self.outcome = Text(kind="small")
        for part in (self.reflect, self.outcome):
            part.hide()
        words = tr("It comes from your own messages, and is kept apart from the documents' graph and its exports.")
        self.present(Text(words, "muted"), self.tabs, self.outcome)
        shell.workspace_changed.connect(self.reject)
        self._load()

    def _load(self) -> None:
        self.wait_for(self._shell.read(lambda each: (each.chats.facts(), each.chats.changes()), self._show))

    def _reload(self, _: object = None) -> None:
        self._changed()
        if isValid(self):
            self._load()

    def _show(self, remembered: tuple[list[UserFact], list[MemoryChange]]) -> None:
        facts, changes = remembered
        self.facts = facts
        self.erase_all.setEnabled(bool(facts or changes))
        self.reflect.setVisible(bool(changes))
        advice = tr("In a chat, choose the memory “Facts about me” or “Traits and events”, and say who you are.")
        if facts:
            drawn = [fact for fact in facts if not fact.is_note][:_MOST_DRAWN]
            self.feed.fill(FactGraph(drawn) if drawn else 4, *map(self._card, facts), keep_place=True)
        else:
            self.feed.fill(40, empty_state("graph", tr("Nothing is remembered"), advice))
        more = link_row(tr("Show earlier changes"), self._show_more) if len(changes) > self._most else 0
        self.log.fill(4, *map(self._change_card, reversed(changes[-self._most :])), more, keep_place=True)
        if changes and self.tabs.count() == 1:
            self.tabs.addTab(self.log, tr("Changes of the memory"))
        elif not changes:
            self.tabs.removeTab(1)

    def _show_more(self) -> None:
        self._most *= 3
        self._load()

    def _card(self, fact: UserFact) -> Card:
        dot, kind, erase = Dot(type_color(fact.type)), label(relation_of(fact), "muted"), self._erase_button([fact])
        if fact.is_note:
            return Card(column(row(dot, kind, None, erase), row(16, Text(fact.value), spacing=0), spacing=0))
        value = Text(fact.value, "strong", lines=1)
        weight = tr("Weight {weight}", weight=decimal(fact.weight, ".2f"))
        about = label(f"{tr('trait') if fact.lasting else tr('event')} · {weight.lower()}", "small")
        said = (row(16, Text(tr("“{name}”", name=said.quote), "small", lines=2), spacing=0) for said in fact.said[-1:])
        return Card(column(row(dot, kind, value, about, 6, erase, grow=value), *said, spacing=0))

    def _change_card(self, change: MemoryChange) -> Card:
        """What is no longer remembered is still held here, and can be erased."""
        present = {fact.id for fact in self.facts}
        gone = change.after if change.undone else change.before
        former = [fact for fact in gone if fact.id not in present and change.action != "joined"]
        erase = self._erase_button(former) if former else 0
        return ChangeCard(self._shell, change, self._reload, label(change.time[:10], "small"), erase)

    def _erase_button(self, facts: Sequence[UserFact]) -> QWidget:
        erase = button(tr("Erase"), partial(self._erase, facts), "link")
        return having(erase, accessibleName=tr("Erase {fact}", fact=facts[0].value))

    def _erase(self, facts: Sequence[UserFact], *, everything: bool = False) -> None:
        def erase(workspace: "Workspace") -> None:
            workspace.chats.erase_all() if everything else workspace.chats.erase([fact.id for fact in facts])

        title = tr("Erase everything?") if everything else trn("Erase {n} fact?", "Erase {n} facts?", len(facts))
        values = ", ".join(fact.value for fact in facts[:8]) + "…" * (len(facts) > 8 or everything)
        words = tr("Erased for good, and blanked in the chats where it was said: {values}", values=values)
        confirm(self, title, tr("Erase"), words, partial(self._shell.read, erase, self._reload))

    def _offer_reflection(self) -> None:
        dialog, picker = Dialog(self, tr("Tidy up the memory"), tr("Send")), ConnectionPicker(self._shell)
        words = tr("What is remembered goes to this model, which joins related notes and retires outdated ones.")
        picker.changed.connect(lambda: dialog.confirm.setEnabled(picker.connection is not None))
        dialog.confirm.setEnabled(picker.connection is not None)
        dialog.present(Text(words), picker, accepted=lambda: self._reflect(picker.connection))

    def _reflect(self, llm: "Connection | None") -> None:
        def tell(words: str, *, busy: bool = False) -> None:
            if isValid(self):
                self.outcome.setText(words)
                self.outcome.show()
                self.reflect.setEnabled(not busy)

        def done(changes: list[MemoryChange]) -> None:
            tell(tr("Changes made: {count}", count=len(changes)))
            self._reload()
            if changes and isValid(self):
                self.tabs.setCurrentIndex(1)

        tell(tr("Waiting for the model…"), busy=True)
        job = self._shell.run(jobs.reflect, llm, engine=jobs.ENGINE, done=done, failed=lambda e: tell(localised(e)))
        self.finished.connect(job.cancel)


class FactGraph(QWidget):
    """The user in the middle and the facts on both sides. A heavier fact has a thicker line."""

    def __init__(self, facts: Sequence[UserFact]) -> None:
        super().__init__()
        self._facts = facts
        self.setFixedHeight(max(2, (len(facts) + 1) // 2) * _ROW + 24)
        self.setAccessibleName(", ".join(f"{relation_of(fact)} {fact.value}" for fact in facts))

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = QRectF(self.rect()).center()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for side, facts in ((1, self._facts[0::2]), (-1, self._facts[1::2])):
                for place, fact in enumerate(facts):
                    offset = QPointF(side * self.width() * 0.29, (place - (len(facts) - 1) / 2) * _ROW)
                    self._draw(painter, fact, middle, middle + offset, side)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().accent))
            painter.drawEllipse(middle, 21, 21)
            painter.setPen(QColor("white"))
            painter.setFont(scaled_font(1, QFont.Weight.DemiBold))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, tr("You"))

    def _draw(self, painter: QPainter, fact: UserFact, middle: QPointF, end: QPointF, side: int) -> None:
        knee = QPointF(middle.x() + side * 70, end.y())
        line = QPainterPath(middle)
        line.cubicTo(middle + QPointF(side * 42, 0), knee - QPointF(side * 34, 0), knee)
        line.lineTo(end)
        pen = QPen(QColor(DENIAL if fact.negated else colours().edge), 0.5 + fact.weight)
        pen.setStyle(Qt.PenStyle.SolidLine if fact.lasting else Qt.PenStyle.DashLine)
        painter.strokePath(line, pen)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(type_color(fact.type)))
        painter.drawEllipse(end, 7, 7)
        above = QRectF(knee - QPointF(0, 22), end - QPointF(side * 10, 2)).normalized()
        _write(painter, above, relation_of(fact), scaled_font(0.88), colours().muted, Qt.AlignmentFlag.AlignHCenter)
        beside = QRectF(end + QPointF(side * 13, -12), QPointF(self.width() * (side > 0), end.y() + 12)).normalized()
        flush = Qt.AlignmentFlag.AlignLeft if side > 0 else Qt.AlignmentFlag.AlignRight
        _write(painter, beside, fact.value, scaled_font(), colours().text, flush)


def _write(painter: QPainter, box: QRectF, text: str, font: QFont, ink: str, flush: Qt.AlignmentFlag) -> None:
    painter.setFont(font)
    painter.setPen(QColor(ink))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, flush | Qt.AlignmentFlag.AlignVCenter, shown)
