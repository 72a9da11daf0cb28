"""Backing up, restoring and salvaging: the menu items and their dialogs."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from explorer.errors import Cancelled, DamagedWorkspaceError, ExplorerError
from explorer.settings import app_folder
from explorer.ui.features.storage import jobs
from explorer.ui.features.storage.place_dialog import PlaceDialog
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import choose_path, confirm
from explorer.ui.shell.locations import is_address, location_name
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.workspace.copying import CopyReport

_DUMP = ".neo4j"


def install(shell: Shell) -> None:
    def choose_backup() -> None:
        here = Path(shell.location or "")
        name = f"{here.stem if here.exists() else 'neo4j'} {datetime.now():%Y-%m-%d %H%M}.graph"
        _choose(shell, "save", tr("Back up the workspace"), partial(back_up, shell), Path.home() / name)

    def choose_restored() -> None:
        # The copy that is made before a Neo4j workspace is upgraded lies in a folder that few would find.
        dumps = list(app_folder("data").glob(f"*{_DUMP}")) if is_address(shell.location or "") else []
        choose_path(
            shell.window,
            "file",
            tr("Restore from a backup"),
            lambda paths: offer_to_restore(shell, paths[0]),
            start=dumps[0].parent if dumps else None,
            pattern=f"{tr('Backups')} (*.graph *{_DUMP})",
        )

    def choose_damaged() -> None:
        _choose(shell, "file", tr("Salvage a damaged workspace"), partial(_as_new, shell, jobs.salvage))

    add = shell.add_action
    add("file", tr("Back up…"), choose_backup, name="back_up", separated=True)
    add("file", tr("Restore from a backup…"), choose_restored, name="restore", needs_workspace=False)
    add("file", tr("Salvage a damaged workspace…"), choose_damaged, name="salvage", needs_workspace=False)


def back_up(shell: Shell, out: Path) -> None:
    def done(_: None) -> None:
        shell.show_notice(tr("Backed up to {file}.", file=out))

    shell.run(jobs.back_up, out, engine="copy", done=done, status=tr("Backing up…"))


def offer_to_restore(shell: Shell, backup: Path) -> None:
    if backup.suffix == _DUMP and not is_address(shell.location or ""):
        _to_a_server(shell, backup)
        return
    if not (location := shell.location):
        _as_new(shell, jobs.restore, backup)
        return
    explanation = tr(
        "{workspace} goes back to how it is in {backup}. What it holds now is first saved in a file of its own.",
        workspace=location_name(location),
        backup=backup.name,
    )
    restore = partial(_fill, shell, jobs.restore, backup, location)
    confirm(shell.window, tr("Restore from a backup"), tr("Restore"), explanation, restore)


def _to_a_server(shell: Shell, dump: Path) -> None:
    def restore(place: jobs.Place) -> None:
        shell.rest("copy")  # Its process may be older than the sign-in.
        _fill(shell, jobs.restore, dump, place.location)

    advice = tr(
        "{backup} goes back to the Neo4j workspace that it was made from. "
        "What that holds now is first saved in a file of its own.",
        backup=dump.name,
    )
    PlaceDialog(shell, tr("Restore from a backup"), tr("Restore"), ("neo4j",), advice, restore)


def _as_new(shell: Shell, job: Callable[..., "CopyReport"], source: Path) -> None:
    suggested = source.with_name(tr("{name} (recovered)", name=source.stem) + ".graph")
    _choose(shell, "save", tr("Save as a new workspace"), lambda to: _fill(shell, job, source, str(to)), suggested)


def _fill(shell: Shell, job: Callable[..., "CopyReport"], source: Path, location: str) -> None:
    def done(report: "CopyReport") -> None:
        words = " ".join([tr("Recovered from {file}.", file=source.name), *map(localised, report.warnings)])
        if location == shell.location and source.suffix == _DUMP:
            # It is in the older format again, which only opening it upgrades.
            shell.open(location, then=partial(shell.show_notice, words))
        elif location == shell.location:
            shell.refresh()
            shell.show_notice(words)
        else:
            shell.show_notice(words, (tr("Open it"), lambda: shell.open(location)))

    def failed(error: ExplorerError) -> None:
        if isinstance(error, Cancelled):
            again = partial(_fill, shell, job, source, location)
            shell.show_notice(
                tr("Stopped. The workspace cannot be used until this is finished."), (tr("Finish"), again)
            )
        elif isinstance(error, DamagedWorkspaceError) and location == shell.location:
            shell.show_error(error, (tr("Save as a new workspace"), partial(_as_new, shell, job, source)))
        else:
            shell.show_error(error)

    shell.run(job, source, location, engine="copy", done=done, failed=failed, status=tr("Recovering…"))


def _choose(
    shell: Shell, kind: Literal["file", "save"], title: str, then: Callable[[Path], object], start: Path | None = None
) -> None:
    pattern = tr("Workspaces (*.graph)")
    choose_path(shell.window, kind, title, lambda paths: then(paths[0]), start=start, pattern=pattern, suffix="graph")
