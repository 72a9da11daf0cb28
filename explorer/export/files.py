"""Files that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from explorer.errors import InputError

_DRAFT = ".export-"
_WORKSPACE_HEADER = b"SQLite format 3\0"


def check_target(path: Path) -> None:
    try:
        if not path.parent.is_dir():
            raise InputError("Cannot write {path}: there is no folder {folder}.", path=path, folder=path.parent)
        if path.is_dir():
            raise InputError("Cannot write {path}: it is a folder. Give the name of a file.", path=path)
        if path.exists():
            if not path.is_file():
                raise InputError("Cannot write {path}: it is not an ordinary file.", path=path)
            with path.open("rb") as file:
                if file.read(len(_WORKSPACE_HEADER)) == _WORKSPACE_HEADER:
                    raise InputError(
                        "{path} is a workspace or another database. Export to a different file.", path=path
                    )
    except (OSError, ValueError) as error:
        raise _unwritable(path, error) from error


def write_files(contents: Mapping[Path, Iterable[str] | bytes]) -> None:
    """Text is written as UTF-8. No file is replaced until all have been written beside their targets.

    A new file is its owner's alone, like the workspace, and an earlier one keeps its mode.
    """
    for path in contents:
        check_target(path)
    drafts: dict[Path, Path] = {}
    try:
        for path, pieces in contents.items():
            drafts[path] = _draft(path.resolve(), pieces)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _draft(target: Path, pieces: Iterable[str] | bytes) -> Path:
    """The slow part goes to a file with no name, which a killed process cannot leave behind."""
    for old in target.parent.glob(f"{_DRAFT}*.tmp"):
        if (writer := old.name.removeprefix(_DRAFT).partition("-")[0]).isdigit() and not psutil.pid_exists(int(writer)):
            old.unlink(missing_ok=True)
    with tempfile.TemporaryFile(dir=target.parent, prefix=_DRAFT) as nameless:
        # Half a surrogate pair has no UTF-8; one character takes its place, so offsets hold.
        nameless.writelines([pieces] if isinstance(pieces, bytes) else (p.encode(errors="replace") for p in pieces))
        nameless.seek(0)
        handle, name = tempfile.mkstemp(".tmp", f"{_DRAFT}{os.getpid()}-", target.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                shutil.copyfileobj(nameless, file)
            with suppress(OSError):
                shutil.copymode(target, name)
        except BaseException:
            Path(name).unlink()
            raise
    return Path(name)


def _unwritable(path: Path, error: Exception) -> InputError:
    reason = getattr(error, "strerror", None) or error
    return InputError(
        "Cannot write {path}: {reason}. Choose another place, or close the program that has it open.",
        path=path,
        reason=reason,
    )
