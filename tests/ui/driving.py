"""Driving the window as a user would."""

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from explorer.ui.canvas.widget import Canvas
from explorer.ui.features.graph.page import is_drawn
from explorer.ui.widgets import Card, Text

PATIENCE = 120_000


class Driver:
    def __init__(self, qtbot, shell):
        self.qtbot, self.shell, self.state, self.window = qtbot, shell, shell.state, shell.window
        self.canvas = shell.part(Canvas)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        """Wait until no work is under way and the graph is drawn."""

        def settled():
            self.canvas.land()
            return self.shell.idle and (self.shell.workspace is None or is_drawn(self.shell))

        self.until(settled)

    def open(self, location):
        self.shell.open(str(location))
        self.settle()
        return self

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        how = actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(500, 300), *how))
        event = QDropEvent(QPointF(500, 300), *how)
        QApplication.sendEvent(self.window, event)
        return event.dropAction()

    def dialog(self):
        """The dialog on top, once there is one."""

        def shown():
            return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

        self.until(shown)
        return shown()[-1]

    def panel(self, key):
        self.shell.show_panel(key)
        self.settle()
        return self.window.panels[key]

    def do(self, action):
        assert self.shell.actions[action].isEnabled()
        self.shell.actions[action].trigger()
        self.settle()

    def keys(self, *keys):
        """To whatever has the keyboard. A string is a shortcut, such as "Ctrl+F"."""
        for key in keys:
            QTest.keySequence(self.window.windowHandle(), QKeySequence(key))
            self.settle()

    def type(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def menu(self):
        """The items of the menu that is open, by their text. It is closed."""
        menu = QApplication.activePopupWidget()
        items = {action.text(): action for action in menu.actions() if action.text()}
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        menu.close()
        return items

    def node(self, name):
        return next(node for node in self.state.view.value.nodes.values() if node.name == name)

    def shown(self):
        return {node.name for node in self.canvas.scene.nodes}

    def click(self, widget, *modifiers, at=None):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, *modifiers, pos=at or widget.rect().center())
        self.settle()

    def drag(self, widget, start, end, modifier=Qt.KeyboardModifier.NoModifier):
        left = Qt.MouseButton.LeftButton
        self.qtbot.mousePress(widget, left, modifier, start)
        for point in map(QPointF, (start + (end - start) / 2, end)):
            QApplication.sendEvent(
                widget, QMouseEvent(QEvent.Type.MouseMove, point, point, Qt.MouseButton.NoButton, left, modifier)
            )
        self.qtbot.mouseRelease(widget, left, modifier, end)
        self.settle()

    def click_node(self, name, *modifiers):
        self.click(self.canvas, *modifiers, at=self.canvas.position_of(self.node(name).id).toPoint())

    def press(self, parent, text):
        """Click the visible button with this text."""
        QApplication.processEvents()
        self.click(next(b for b in parent.findChildren(QAbstractButton) if b.text() == text and b.isVisible()))

    def card(self, feed, words):
        """The first card that holds these words."""
        cards = feed.widget().findChildren(Card)
        return next(card for card in cards if any(words in text.text() for text in card.findChildren(Text)))

    def marked_in_source(self):
        view = self.window.panels["source"].view
        return view.text[slice(*view.quote)] if view.boxes_on_screen(view.quote) else ""

    def banner(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""
