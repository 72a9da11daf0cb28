"""Opening workspaces: the last one, recent ones and the samples."""

import json
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton

from explorer.errors import ExplorerError
from explorer.model.graph import Counts
from explorer.settings import samples_folder
from explorer.ui.features.ingest import jobs
from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.locale import tr, trn
from explorer.ui.shell.dialogs import choose_path
from explorer.ui.shell.locations import is_address, location_name
from explorer.ui.shell.samples import SAMPLE_PROFILES, sample_at, sample_location, sample_title
from explorer.ui.shell.shell import Failed, Shell
from explorer.ui.shell.window import PRODUCT
from explorer.ui.widgets import having, label, menu_text, tooltip
from explorer.ui.widgets.icons import icon
from explorer.ui.widgets.theme import scaled_font

_MOST_RECENT = 10


def start(shell: Shell, location: str | None, failed: Failed | None = None) -> None:
    """Open what was asked for, or else the last workspace, or at first start the samples."""

    def missing(error: ExplorerError) -> None:
        """A workspace that is named on the command line and is not there yet is one click from being made."""
        can_make = location and not is_address(location) and not Path(location).exists()
        shell.show_error(
            error, (tr("Create it"), partial(shell.open, location or "", create=True)) if can_make else None
        )

    if location and not is_address(location):
        location = str(Path(location).expanduser().resolve())
    known = (place for place in recent(shell) if is_address(place) or Path(place).exists())
    open_location(shell, location or next(known, sample_location("due-diligence")), failed or missing)


def open_location(shell: Shell, location: str, failed: Failed | None = None) -> None:
    if sample := sample_at(location):
        folder, options = samples_folder() / sample, {"profile": SAMPLE_PROFILES[sample]}
        build = partial(shell.part(Ingestor).start, [folder], options, jobs.ingest_only)
        shell.open(location, create=True, then=build, failed=failed)
    else:
        shell.open(location, failed=failed)


def recent(shell: Shell) -> list[str]:
    try:
        return [str(place) for place in json.loads(str(shell.settings.value("recent", "[]")))]
    except (ValueError, TypeError):
        return []


def install(shell: Shell) -> None:
    window = shell.window

    def browse() -> None:
        pattern = tr("Workspaces") + " (*.graph);;" + tr("All files") + " (*)"
        choose_path(window, "file", tr("Open a workspace"), lambda paths: shell.open(str(paths[0])), pattern=pattern)

    def fill(menu: QMenu) -> None:
        menu.clear()
        own = [place for place in recent(shell) if not sample_at(place)]
        for group in (own, list(map(sample_location, SAMPLE_PROFILES))):
            for place in group:
                action = menu.addAction(menu_text(location_name(place)), partial(open_location, shell, place))
                action.setToolTip(tooltip(location_name(place) if is_address(place) else place))
                action.setCheckable(place == shell.location)
                action.setChecked(True)
            menu.addSeparator()
        menu.addAction(opening)

    def opened() -> None:
        location = shell.location or ""
        places = list(dict.fromkeys([location, *recent(shell)]))[:_MOST_RECENT]
        shell.settings.setValue("recent", json.dumps(places))
        window.setWindowTitle(f"{location_name(location)} — {PRODUCT}")
        switcher.setText(f" {menu_text(location_name(location), 26)}  ▾")

    def count(counts: Counts | None) -> None:
        parts = counts and (
            trn("{n} document", "{n} documents", counts.documents),
            trn("{n} entity", "{n} entities", counts.entities),
            trn("{n} relation", "{n} relations", sum(counts.relation_types.values())),
        )
        totals.setText(" · ".join(parts or ()))

    opening = shell.add_action(
        "file",
        tr("Open workspace…"),
        browse,
        shortcut=QKeySequence.StandardKey.Open,
        needs_workspace=False,
        separated=True,
    )
    menu = window.menus["file"].addMenu(tr("Recent workspaces"))
    menu.setToolTipsVisible(True)
    menu.aboutToShow.connect(lambda: fill(menu))
    switcher = having(QToolButton(), text=f" {PRODUCT}  ▾", icon=icon("graph"), iconSize=QSize(20, 20))
    switcher.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    switcher.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    switcher.setFont(scaled_font(1.05, QFont.Weight.DemiBold))
    switcher.setToolTip(tr("Recent workspaces"))
    switcher.setMenu(menu)
    # Qt does not see the pointer leave for the menu, and would keep the button lit.
    menu.aboutToHide.connect(lambda: switcher.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    window.bar.start.addWidget(switcher)
    totals = label(kind="small")
    totals.setContentsMargins(8, 0, 10, 0)
    window.status.addWidget(totals)
    shell.workspace_changed.connect(opened)
    shell.state.counts.watch(count)


def sample_choices(shell: Shell) -> list[tuple[str, partial[None]]]:
    return [(sample_title(name), partial(open_location, shell, sample_location(name))) for name in SAMPLE_PROFILES]
