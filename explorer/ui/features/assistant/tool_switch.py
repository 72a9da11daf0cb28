"""The box that tells of the agent's outside tools. It is there only while an MCP server is on."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QComboBox

from explorer.text import shortened
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import menu_text, tooltip

if TYPE_CHECKING:
    from explorer.services.kinds.mcp import McpServer


class ToolSwitch(QCheckBox):
    def __init__(self, shell: Shell, strategy: QComboBox) -> None:
        super().__init__()
        self._shell, self._strategy = shell, strategy
        self.setChecked(True)
        self.hide()
        strategy.currentIndexChanged.connect(lambda: self.reread())

    def reread(self) -> None:
        if self._strategy.currentData() == "agent":
            self._shell.call(_servers, self._show, failed=lambda _: self._show([]), key="tool switch")
        else:
            self._shell.discard("tool switch")
            self.hide()

    def _show(self, servers: "list[McpServer]") -> None:
        names = shortened(", ".join(server.name for server in servers), 30)
        if any(server.allowed for server in servers):
            self.setText(menu_text(tr("Use outside tools, some without asking ({servers})", servers=names)))
        else:
            self.setText(menu_text(tr("Use outside tools, asking each time ({servers})", servers=names)))
        self.setToolTip(tooltip("\n".join(f"{server.name}: {localised(server.terms)}" for server in servers)))
        self.setVisible(bool(servers))


def _servers() -> "list[McpServer]":
    from explorer.services import Services
    from explorer.services.kinds.mcp import McpServer

    return Services().on(McpServer)
