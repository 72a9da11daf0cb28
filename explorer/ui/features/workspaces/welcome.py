"""What stands in for the graph while there is none: an invitation, or the progress of building it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar, QWidget

from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.features.workspaces.opening import sample_choices
from explorer.ui.locale import tr
from explorer.ui.shell.notices import Line, set_fraction
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text, boxed, button, column, row
from explorer.ui.widgets.icons import icon


class Welcome(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        picture.setPixmap(icon("add").pixmap(48, 48))
        about = tr(
            "PDF, Word, Markdown, web pages, spreadsheets and mail, in Russian, English or Chinese. "
            "The graph is built on this computer."
        )
        self.unread = button(tr("No text was found in these files. See why"), lambda: shell.show_panel("files"), "link")
        zone = boxed(
            column(
                picture,
                Text(tr("Drop a folder here"), "title", centred=True),
                Text(about, "muted", centred=True),
                6,
                row(None, button(tr("Browse…"), shell.part(Ingestor).browse, "primary"), None),
                row(None, self.unread, None),
                spacing=10,
                margin=36,
            ),
            "drop",
        )
        zone.setMaximumWidth(540)
        samples = row(
            None, *(button(title, opening, "link") for title, opening in sample_choices(shell)), None, spacing=18
        )
        middle = row(None, zone, None)
        middle.setStretchFactor(zone, 100)
        self.setLayout(column(None, middle, samples, None, spacing=14, margin=24))


class Building(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.title, self._detail = Text(kind="heading", centred=True), Text(kind="muted", lines=1, centred=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(280)
        self.cancel = button(tr("Cancel"), shell.part(Ingestor).cancel)
        parts = self.title, row(None, self._bar, None), self._detail, row(None, self.cancel, None)
        self.setLayout(column(None, *parts, None, spacing=14, margin=24))
        shell.window.activity.changed.connect(self._show)
        self._show(Line())

    def _show(self, line: Line) -> None:
        self._detail.setText(line.text)
        set_fraction(self._bar, line.done, line.total)
