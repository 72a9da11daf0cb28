"""The Memo page. Each step of the job is a tab, which its feature adds with `shell.part(Steps).add`."""

from functools import partial

from PySide6.QtWidgets import QApplication

from explorer.model.findings import Pin
from explorer.ui.canvas.widget import Canvas
from explorer.ui.features.corrections.actions import Corrector
from explorer.ui.features.memo.findings import FindingsTab
from explorer.ui.locale import tr
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.pinning import PIN_KEY, Pinnable, offer_pin, offered, pin_action, pinned_fact, worded
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.tabs import TabbedPage


class Steps(TabbedPage):
    pass


def _on_the_canvas(shell: Shell) -> Pinnable | None:
    """The selected line; or else a picture of the selected nodes, of the highlight, or of all that is drawn."""
    state = shell.state
    view, selection, lit, filters = state.view.value, state.selection.value, state.highlight.value, state.filters.value
    if selection.relation:
        return pinned_fact(selection.relation.key)
    nodes, relations = state.visible()
    is_choice = len(selection.nodes) > 1
    wanted = selection.nodes if is_choice else lit.nodes
    ids = [node.id for node in nodes if node.id in wanted or not wanted]
    every_tie = filters.every_tie or view.layout == "tree"
    keys = [r.key for r in relations if {r.source, r.target} <= set(ids) and (every_tie or r.key not in view.minor)]
    title = tr("Selection") if is_choice else lit.title or view.title or location_name(shell.location or "")
    return worded(lambda pins: pins.view(title, ids, keys, view.positions, filters.as_of)) if ids else None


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
    offer_pin(shell.part(Canvas), partial(_on_the_canvas, shell))
    title = tr("Pin to the findings")
    shell.add_action("edit", title, pin_what_has_the_keyboard, shortcut=PIN_KEY, separated=True)
    shell.actions["finding"] = pin_action(shell, shell.window, partial(_on_the_canvas, shell))
    shell.add_action("file", tr("Write the report…"), findings.write_report, name="report")
