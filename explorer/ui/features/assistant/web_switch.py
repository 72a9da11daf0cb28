"""The box that lets a question go on to the web. It is there only while a search service is on."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QCheckBox, QComboBox

from explorer.model.web import WEB_STRATEGIES
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text, tooltip

if TYPE_CHECKING:
    from explorer.services.search import SearchEngine


class WebSwitch(QCheckBox):
    """It starts unticked in every workspace, and is ticked only together with a strategy that can search."""

    def __init__(self, shell: Shell, strategy: QComboBox) -> None:
        super().__init__(tr("Search the web too"))
        self.whereabouts = Text(kind="strong", lines=1)
        self._shell, self._strategy = shell, strategy
        self.hide()
        self.toggled.connect(self._suit_strategy)
        strategy.currentIndexChanged.connect(lambda: self.setChecked(self.isChecked() and self._is_suited()))
        shell.workspace_changed.connect(lambda: self.setChecked(False))

    def reread(self) -> None:
        self._shell.call(_engine, self._show, failed=lambda _: self._show(None), key="web switch")

    def _show(self, engine: "SearchEngine | None") -> None:
        terms = tooltip(localised(engine.terms)) if engine else ""
        self.setChecked(self.isChecked() and terms == self.toolTip())
        self.setToolTip(terms)
        self.setVisible(engine is not None)
        if engine:
            host = QUrl(engine.place).host()
            self.whereabouts.setText(tr("Search queries go to {host}", host=host))

    def _is_suited(self) -> bool:
        return self._strategy.currentData() in WEB_STRATEGIES

    def _suit_strategy(self, ticked: bool) -> None:
        if ticked and not self._is_suited():
            self._strategy.setCurrentIndex(self._strategy.findData(WEB_STRATEGIES[0]))


def _engine() -> "SearchEngine | None":
    from explorer.services import Services
    from explorer.services.search import SearchEngine

    return next(iter(Services().on(SearchEngine)), None)
