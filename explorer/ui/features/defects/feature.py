"""The panel is not even loaded until a workspace has functions."""

from explorer.model.graph import Counts
from explorer.ui.locale import tr
from explorer.ui.shell.shell import Shell


def install(shell: Shell) -> None:
    def offer(counts: Counts | None) -> None:
        if counts is None:
            return
        has_code = {"file", "function"} <= counts.node_types.keys()
        if has_code and "defect" not in shell.window.panels:
            from explorer.ui.features.defects.panel import DefectPanel

            shell.add_panel("defect", tr("Defect"), DefectPanel(shell), icon="defect")
        if "defect" in shell.window.panels:
            shell.window.offer_side_panel("defect", has_code)

    offer(shell.state.counts.value)
    shell.state.counts.watch(offer)
