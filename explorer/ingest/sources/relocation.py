"""Finds a source again after its folder, the workspace or the user has come to be somewhere else."""

# ruff: noqa: PTH110, PTH112

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from explorer.errors import InputError
from explorer.ingest.sources import Source, Sources
from explorer.ingest.sources.stamps import Stamp, has_content
from explorer.model.evidence import Document

_FILES_COMPARED = 20


def find_again(sources: Sources, roots: Sequence[Path]) -> None:
    """Point each source at the place where it now is on this machine, if that is certain. `roots` were just given."""
    new = [root for root in roots if not sources.covering(root)]
    for source in sources.on_disk:
        is_settled = not (new or source.is_unclaimed or source.is_foreign or sources.has_moved(source))
        if not is_settled and (
            root := _beside(sources, source, roots) or _among(sources, source, new) or _in_place(sources, source)
        ):
            sources.move(source, root)


def relocate(sources: Sources, source: Source, root: Path) -> None:
    """As the user says, unless it is plainly another folder."""
    if not os.path.exists(root):
        raise InputError("{path} does not exist. Nothing was changed.", path=root)
    if _overlaps_another(sources, source, root):
        raise InputError("{path} overlaps another source of this workspace. Nothing was changed.", path=root)
    files = sources.files_of(source)
    if source.is_file == os.path.isdir(root) or (files and not _share_named(source, root, files)):
        raise InputError("{path} holds none of the files of {old}. Nothing was changed.", path=root, old=source.root)
    sources.move(source, root)


def is_here(sources: Sources, source: Source) -> bool:
    """Whether the files at its root are its own. Another machine's source may just share that path with ours."""
    return not source.is_foreign or bool(_in_place(sources, source))


def _beside(sources: Sources, source: Source, roots: Sequence[Path]) -> Path | None:
    """It was copied or moved along with the workspace, and the user has not asked for the old one."""
    root, files = sources.beside_the_workspace(source), sources.files_of(source)
    if not root or root == source.root or any(map(source.covers, roots)) or _overlaps_another(sources, source, root):
        return None
    was_given = root in roots and _share_named(source, root, files) > 1 / 2
    return root if was_given or _is_copy(source, root, files) else None


def _among(sources: Sources, source: Source, roots: Sequence[Path]) -> Path | None:
    """A copy of a folder that is still where it was is a second source, unless the workspace has moved too."""
    files = sources.files_of(source)
    has_left = not source.is_foreign and not _share_named(source, source.root, files)
    for root in roots if has_left or source.is_foreign or sources.has_moved(source) else ():
        if (source.is_file and root.name != source.root.name) or _overlaps_another(sources, source, root):
            continue
        if (has_left and _share_named(source, root, files) == 1) or _is_copy(source, root, files):
            return root
    return None


def _in_place(sources: Sources, source: Source) -> Path | None:
    """A colleague's folder may have the same file names, so on a server the content must agree as well."""
    files = sources.files_of(source)
    if source.is_foreign and sources.is_shared:
        return source.root if _is_copy(source, source.root, files) else None
    is_unowned = source.is_foreign or source.is_unclaimed
    return source.root if is_unowned and _share_named(source, source.root, files) > 1 / 2 else None


def _is_copy(source: Source, root: Path, files: Sequence[Document]) -> bool:
    there, sample = replace(source, root=root), _sample(files)
    same = sum(has_content(there.file(each.path), Stamp.parse(each.stamp).content) for each in sample)
    return _share_named(source, root, files) > 1 / 2 and 2 * same >= len(sample)


def _share_named(source: Source, root: Path, files: Sequence[Document]) -> float:
    if not files or source.is_file == os.path.isdir(root):
        return 0
    there = replace(source, root=root)
    return sum(there.has(each.path) for each in _sample(files)) / len(_sample(files))


def _sample(files: Sequence[Document]) -> Sequence[Document]:
    return files[:: max(1, len(files) // _FILES_COMPARED)]


def _overlaps_another(sources: Sources, source: Source, root: Path) -> bool:
    others = (other.root for other in sources.all if other != source and not other.is_foreign)
    return any(root.is_relative_to(other) or other.is_relative_to(root) for other in others)
