"""The Memo page. Each step of the job is a tab, which its feature adds with `shell.part(Steps).add`."""

from PySide6.QtWidgets import QApplication

from explorer.model.findings import Pin
from explorer.ui.features.corrections.actions import Corrector
from explorer.ui.features.memo.findings import FindingsTab
from explorer.ui.locale import tr
from explorer.ui.shell.pinning import PIN_KEY, Pinnable, offered, pinned_fact
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.tabs import TabbedPage


class Steps(TabbedPage):
    pass


def install(shell: Shell) -> None:
    steps, findings, corrector = Steps(shell), FindingsTab(shell), shell.part(Corrector)
    steps.add("findings", tr("Findings"), findings)
    shell.add_page("memo", steps.page(tr("Memo"), "finding"), "Alt+5")
    shell.session.keep("step", steps.currentIndex, steps.setCurrentIndex)

    def pin(what: Pinnable | None) -> None:
        if what is None:
            shell.show_notice(tr("Click a quote, a fact, a path, an answer or the graph first."))
        elif isinstance(what, Pin):
            corrector.apply("findings.pin", what, once=True)
        else:
            shell.read(what, pin)

    def pin_what_has_the_keyboard() -> None:
        relation = shell.state.selection.value.relation
        pin(offered(QApplication.focusWidget()) or (relation and pinned_fact(relation.key)))

    shell.pin_requested.connect(pin)
    title = tr("Pin to the findings")
    shell.add_action("edit", title, pin_what_has_the_keyboard, shortcut=PIN_KEY, separated=True)
    shell.add_action("file", tr("Write the report…"), findings.write_report, name="report")
