"""A workspace's files: which they are, where they lie, and who may read them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from explorer.errors import WorkspaceError

PRIVATE = 0o600
SIDE_ENDINGS = ("-wal", "-shm", "-journal", ".lock")

# As Linux and macOS name them. The shared folders of virtual machines have no shared memory either.
_NETWORK_SYSTEMS = re.compile(
    r"nfs\d?|cifs|smb3|smbfs|afpfs|afs|ceph|gpfs|lustre|davfs|webdav|(mac|osx)fuse"
    r"|fuse\.(glusterfs|gvfsd-fuse|rclone|sshfs|vmhgfs-fuse)|9p|drvfs|prl_fs|vboxsf|virtiofs"
)


def side_files(path: Path) -> list[Path]:
    return [Path(f"{path}{ending}") for ending in SIDE_ENDINGS]


@contextmanager
def drafted(target: Path) -> Iterator[Path]:
    """Yields an empty private file that becomes `target` if all goes well. One that a kill left is used again."""
    draft = target.with_name(f".{target.name}.partial")

    def discard() -> None:
        for file in (draft, *side_files(draft)):
            with suppress(FileNotFoundError):
                file.unlink()

    try:
        discard()
        create_private(draft)
        try:
            yield draft
            draft.replace(target)
        finally:
            discard()
    except OSError as error:
        raise WorkspaceError("Cannot write {path}: {cause}.", path=target, cause=error.strerror) from error


def create_private(path: Path) -> None:
    """SQLite gives its side files the mode of this one. A file that is there already stays as it is."""
    # Only a new file is opened: closing a descriptor drops every lock that this process holds on the file.
    with suppress(FileExistsError):
        path.touch(PRIVATE, exist_ok=False)


def is_on_network(path: Path) -> bool:
    """`path` is resolved, which on Windows turns a mapped drive into the name of its share."""
    if path.drive:
        return path.drive.startswith("\\\\")
    mounts = [mount for mount in psutil.disk_partitions(all=True) if path.is_relative_to(mount.mountpoint)]
    # Of two mounts at one place, as with autofs, the later one counts.
    mounts.sort(key=lambda mount: len(mount.mountpoint))
    return bool(mounts and _NETWORK_SYSTEMS.fullmatch(mounts[-1].fstype))
