"""Files that appear whole or not at all."""

import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from explorer.errors import InputError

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
    """Text is written as UTF-8. No file is replaced until all have been written beside their targets."""
    for path in contents:
        check_target(path)
    drafts = {path: path.resolve().with_name(f".export-{secrets.token_hex(6)}.tmp") for path in contents}
    try:
        for path, pieces in contents.items():
            with drafts[path].open("xb") as file:
                # Half a surrogate pair has no UTF-8; one character takes its place, so offsets hold.
                file.writelines([pieces] if isinstance(pieces, bytes) else (p.encode(errors="replace") for p in pieces))
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _unwritable(path: Path, error: Exception) -> InputError:
    reason = getattr(error, "strerror", None) or error
    return InputError(
        "Cannot write {path}: {reason}. Choose another place, or close the program that has it open.",
        path=path,
        reason=reason,
    )
