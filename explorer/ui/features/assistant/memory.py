"""The graph of what the user has said of themselves, in sight and open to erasing."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from explorer.graph.palette import DENIAL, type_color
from explorer.model.chat import UserFact
from explorer.ui.locale import decimal, tr, trn
from explorer.ui.shell.dialogs import Dialog, confirm
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Dot, Feed, Text, button, column, empty_state, label, row
from explorer.ui.widgets.theme import colours, scaled_font

_MOST_DRAWN, _ROW = 10, 44


class MemoryDialog(Dialog):
    def __init__(self, shell: Shell, erased: Callable[[], object]) -> None:
        super().__init__(shell.window, tr("What is remembered about you"), width=680)
        self._shell, self._erased = shell, erased
        self.facts: list[UserFact] = []
        self.feed = Feed(margin=0)
        self.feed.setMinimumHeight(min(400, shell.window.height() - 260))
        self.erase_all = self.add_button(tr("Erase everything…"), lambda: self._erase(self.facts))
        self.erase_all.setEnabled(False)
        words = tr("It comes from your own messages, and is kept apart from the documents' graph and its exports.")
        self.present(Text(words, "muted"), self.feed)
        shell.workspace_changed.connect(self.reject)
        self._load()

    def _load(self) -> None:
        self.wait_for(self._shell.read(lambda workspace: workspace.chats.facts(), self._show))

    def _show(self, facts: list[UserFact]) -> None:
        self.facts = facts
        self.erase_all.setEnabled(bool(facts))
        advice = tr("In a chat, choose the memory “Facts about me” or “Traits and events”, and say who you are.")
        if facts:
            self.feed.fill(FactGraph(facts[:_MOST_DRAWN]), *map(self._card, facts), keep_place=True)
        else:
            self.feed.fill(40, empty_state("graph", tr("Nothing is remembered"), advice))

    def _card(self, fact: UserFact) -> Card:
        value = Text(fact.value, "strong", lines=1)
        weight = tr("Weight {weight}", weight=decimal(fact.weight, ".2f"))
        about = label(f"{tr('trait') if fact.lasting else tr('event')} · {weight.lower()}", "small")
        erase = button(tr("Erase"), partial(self._erase, [fact]), "link")
        erase.setAccessibleName(tr("Erase {fact}", fact=fact.value))
        head = row(Dot(type_color(fact.type)), label(relation_of(fact), "muted"), value, about, 6, erase, grow=value)
        said = (row(16, Text(tr("“{name}”", name=said.quote), "small", lines=2), spacing=0) for said in fact.said[-1:])
        return Card(column(head, *said, spacing=0))

    def _erase(self, facts: Sequence[UserFact]) -> None:
        ids = [fact.id for fact in facts]

        def done(_: None) -> None:
            self._erased()
            self._load()

        title = trn("Erase {n} fact?", "Erase {n} facts?", len(facts))
        words = tr(
            "Erased for good, and blanked in the chats where it was said: {values}",
            values=", ".join(fact.value for fact in facts[:8]) + "…" * (len(facts) > 8),
        )
        confirm(
            self,
            title,
            tr("Erase"),
            words,
            partial(self._shell.read, lambda workspace: workspace.chats.erase(ids), done),
        )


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


def relation_of(fact: UserFact) -> str:
    words = {
        "named": tr("name"),
        "works_at": tr("employer"),
        "worked_at": tr("past employer"),
        "works_as": tr("job"),
        "works_on": tr("project"),
        "lives_in": tr("home"),
        "comes_from": tr("origin"),
        "studies_at": tr("place of study"),
        "learns": tr("learning"),
        "speaks": tr("language"),
        "uses": tr("tool"),
        "likes": tr("liking"),
        "interested_in": tr("interest"),
        "met": tr("meeting"),
        "attended": tr("event attended"),
        "bought": tr("purchase"),
        "visited": tr("past trip"),
        "will_visit": tr("planned trip"),
    }.get(fact.relation, fact.relation.replace("_", " "))
    return tr("{relation}: not", relation=words) if fact.negated else words
