"""What the graph's page gives to the findings."""

from explorer.ui.locale import tr
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.pinning import Pinnable, pinned_fact, worded
from explorer.ui.shell.shell import Shell


def on_the_canvas(shell: Shell) -> Pinnable | None:
    """The selected line; or else a picture of the selected nodes, of the highlight, or of all that is drawn."""
    state = shell.state
    view, selection, lit, filters = state.view.value, state.selection.value, state.highlight.value, state.filters.value
    if selection.relation:
        return pinned_fact(selection.relation.key)
    nodes, relations = state.visible()
    is_choice = len(selection.nodes) > 1
    wanted = set(selection.nodes if is_choice else lit.nodes)
    ids = [node.id for node in nodes if node.id in wanted or not wanted]
    among = set(ids)
    every_tie = filters.every_tie or view.layout == "tree"
    keys = [r.key for r in relations if {r.source, r.target} <= among and (every_tie or r.key not in view.minor)]
    title = tr("Selection") if is_choice else lit.title or view.title or location_name(shell.location or "")
    return worded(lambda pins: pins.view(title, ids, keys, view.positions, filters.as_of)) if ids else None
