"""The menu items and the panel."""

from typing import TYPE_CHECKING

from explorer.errors import Cancelled, ExplorerError
from explorer.ui.features.storage import backups, jobs
from explorer.ui.features.storage.cypher_panel import CypherPanel
from explorer.ui.features.storage.jobs import Place
from explorer.ui.features.storage.place_dialog import PlaceDialog
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.desk import Page
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.workspace.copying import CopyReport


def install(shell: Shell) -> None:
    def choose() -> None:
        PlaceDialog(
            shell,
            tr("Neo4j or fast-graphrag workspace"),
            tr("Open"),
            ("neo4j", "fast-graphrag"),
            tr("If there is no workspace there yet, an empty one is made."),
            lambda place: shell.open(place.location, create=True, store=place.store),
        )

    def choose_target() -> None:
        PlaceDialog(
            shell,
            tr("Copy the workspace"),
            tr("Make the copy"),
            ("neo4j", "fast-graphrag", "sqlite"),
            tr("The copy has the same documents, vectors, corrections and chats. It goes to a new or empty place."),
            lambda place: start_copy(shell, place),
        )

    add = shell.add_action
    add("file", tr("Neo4j or fast-graphrag workspace…"), choose, name="store", needs_workspace=False, separated=True)
    add("file", tr("Copy workspace to…"), choose_target, name="copy")
    backups.install(shell)
    shell.window.menus["tools"].addSeparator()
    shell.add_page("cypher", Page("Cypher", "table", CypherPanel(shell), stays=True, daily=False))


def start_copy(shell: Shell, place: Place) -> None:
    def done(report: "CopyReport") -> None:
        words = " ".join(
            [tr("Copied to {place}.", place=location_name(place.location)), *map(localised, report.warnings)]
        )
        shell.show_notice(words, (tr("Open the copy"), lambda: shell.open(place.location)))

    def failed(error: ExplorerError) -> None:
        again = tr("Copy again"), lambda: start_copy(shell, place)
        if isinstance(error, Cancelled):
            shell.show_notice(tr("Stopped. An unfinished copy cannot be opened."), again)
        else:
            shell.show_error(error, again)

    shell.run(jobs.copy, place, engine="copy", done=done, failed=failed, status=tr("Copying…"))
