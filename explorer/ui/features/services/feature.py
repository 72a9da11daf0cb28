"""Where outside services join the window. Nothing else of them is loaded until it is asked for."""

from explorer.ui.locale import tr
from explorer.ui.shell.shell import Shell


def install(shell: Shell) -> None:
    def show() -> None:
        from explorer.ui.features.services.listing import ServicesDialog

        ServicesDialog(shell, shell.window)

    shell.add_action("tools", tr("Outside services…"), show, name="services", needs_workspace=False)
