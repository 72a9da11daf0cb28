"""Backing up, restoring and salvaging: the menu items and their dialogs."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from explorer.errors import Cancelled, DamagedWorkspaceError, ExplorerError
from explorer.ui.features.storage import jobs
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import choose_path, confirm
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.workspace.copying import CopyReport


def install(shell: Shell) -> None:
    def choose_backup() -> None:
        here = Path(shell.location or "")
        name = f"{here.stem if here.exists() else 'neo4j'} {datetime.now():%Y-%m-%d %H%M}.graph"
        _choose(shell, "save", tr("Back up the workspace"), partial(back_up, shell), Path.home() / name)

    def choose_restored() -> None:
        _choose(shell, "file", tr("Restore from a backup"), partial(offer_to_restore, shell))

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


def _as_new(shell: Shell, job: Callable[..., "CopyReport"], source: Path) -> None:
    suggested = source.with_name(tr("{name} (recovered)", name=source.stem) + ".graph")
    _choose(shell, "save", tr("Save as a new workspace"), lambda to: _fill(shell, job, source, str(to)), suggested)


def _fill(shell: Shell, job: Callable[..., "CopyReport"], source: Path, location: str) -> None:
    def done(report: "CopyReport") -> None:
        words = " ".join([tr("Recovered from {file}.", file=source.name), *map(localised, report.warnings)])
        if location == shell.location:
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
