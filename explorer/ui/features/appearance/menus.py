"""Theme, language and the Help menu."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QPushButton

from explorer.settings import app_folder
from explorer.ui.features.appearance import jobs
from explorer.ui.locale import LANGUAGES, language, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import form, inform
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.window import PRODUCT
from explorer.ui.widgets import Text
from explorer.ui.widgets.theme import apply_theme

if TYPE_CHECKING:
    from explorer.workspace.doctor import Finding


def set_theme(shell: Shell, choice: str) -> None:
    shell.settings.setValue("theme", choice)
    apply_theme(choice)


def install(shell: Shell) -> None:
    def theme() -> str:
        return str(shell.settings.value("theme", "system"))

    def follow_system() -> None:
        set_theme(shell, theme())

    def set_language(code: str) -> None:
        shell.settings.setValue("language", code)
        if shell.window.activity.lines:
            shell.show_notice(tr("The language changes at the next start."))
        elif code != language():
            shell.restart_requested.emit()

    shell.window.menus["view"].addSeparator()
    themes = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
    _add_choice(shell, tr("Theme"), themes, theme(), partial(set_theme, shell))
    _add_choice(shell, tr("Language"), LANGUAGES, language(), set_language)
    scheme_changed = QApplication.styleHints().colorSchemeChanged
    scheme_changed.connect(follow_system)
    shell.closing.connect(lambda: scheme_changed.disconnect(follow_system))

    add = partial(shell.add_action, "help", needs_workspace=False)
    add(tr("Mouse and keyboard"), partial(_show_controls, shell), shortcut="F1", name="controls")
    add(tr("Check the installation"), partial(_check_installation, shell), name="doctor")
    add(tr("Open the log's folder"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(app_folder("log"))))
    add(tr("About"), partial(_show_about, shell), name="about")


def _add_choice(
    shell: Shell, title: str, choices: Mapping[str, str], current: str, chosen: Callable[[str], None]
) -> None:
    menu, group = shell.window.menus["view"].addMenu(title), QActionGroup(shell)
    for value, text in choices.items():
        action = menu.addAction(text, partial(chosen, value))
        action.setCheckable(True)
        action.setChecked(value == current)
        group.addAction(action)


def _show_controls(shell: Shell) -> None:
    def keys(*sequences: str) -> str:
        return ", ".join(QKeySequence(each).toString(QKeySequence.SequenceFormat.NativeText) for each in sequences)

    rows = (
        (tr("Drag, wheel"), tr("Pan and zoom")),
        (tr("Click"), tr("Show the evidence of a node or a line")),
        (tr("Double-click"), tr("Expand a node")),
        (tr("Shift and click or drag"), tr("Select several nodes")),
        (tr("Drag a node"), tr("Move it and pin it")),
        (tr("Arrow keys"), tr("Step from node to node; with Shift, add to the selection; with Ctrl, pan")),
        (keys("E", "C", "P", "H"), tr("Expand, collapse, pin, hide")),
        (keys("Esc"), tr("Clear the selection, then the highlight")),
        (keys("Ctrl+K"), tr("Find a node")),
        (keys("Ctrl+F"), tr("Find in the document or the table")),
        (keys("Down", "Return"), tr("Go from the question through its hits, and open one")),
        (keys("Ctrl+C", "Ctrl+Shift+C"), tr("Copy from a document; with the reference")),
        (f"{keys('Alt+1', 'Alt+2')} …", tr("Go to a page")),
        (keys("Ctrl+\\"), tr("Side by side")),
        (f"{keys('Ctrl+1', 'Ctrl+2')} …", tr("Go to a panel")),
    )
    inform(shell.window, tr("Mouse and keyboard"), form(*((how, Text(what)) for how, what in rows)))


def _check_installation(shell: Shell) -> None:
    def show(findings: "list[Finding]") -> None:
        rows = [(f"{'✓' if each.ok else '–'} {localised(each.topic)}", localised(each.detail)) for each in findings]
        report = "\n".join(f"{topic}: {detail}" for topic, detail in rows)
        copy = QPushButton(tr("Copy"), autoDefault=False)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(report))
        lines = form(*((topic, Text(detail)) for topic, detail in rows))
        lines.addRow("", copy)
        inform(shell.window, tr("Check the installation"), lines)

    shell.run(jobs.check_installation, engine="files", done=show, status=tr("Checking the installation…"))


def _show_about(shell: Shell) -> None:
    from importlib.metadata import version

    words = tr("Turns a folder of documents into a graph that you can browse, search and quote.")
    inform(shell.window, f"{PRODUCT} {version('graphrag-explorer')}", Text(words))
