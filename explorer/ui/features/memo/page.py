"""The Memo page. Each step of the job is a tab, which its feature adds with `shell.part(Steps).add`."""

from PySide6.QtWidgets import QWidget

from explorer.ui.locale import tr
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.tabs import TabbedPage


class Steps(TabbedPage):
    pass


def install(shell: Shell) -> None:
    steps = Steps(shell)
    steps.add("findings", tr("Findings"), QWidget())
    shell.add_page("memo", steps.page(tr("Memo"), "finding"), "Alt+5")
    shell.session.keep("step", steps.currentIndex, steps.setCurrentIndex)
