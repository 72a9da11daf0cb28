"""The folders and files that a workspace follows, and the document paths that they own."""

# Path's own tests raise where access is denied or a drive does not answer; those of os.path say no.
# ruff: noqa: PTH110, PTH112, PTH113, PTH121

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from explorer.errors import InputError
from explorer.model.evidence import Document
from explorer.settings import installation_id
from explorer.store.protocol import Record, Store
from explorer.text import stable_id

_KIND = "source"
BeforeRemoval = Callable[[Collection[str]], None]


@dataclass(frozen=True, slots=True)
class Source:
    """Its documents' paths start with `prefix`. A lone first folder has none; a single file's is its whole path.

    It `is_foreign` if only other machines have followed it: `root` is then its place on one of them. One that release
    0.1 added `is_unclaimed`, since that named no machine.

    The pages of a web `site` are kept in the workspace. Its `root` is just its prefix, and so covers no file.
    """

    root: Path
    prefix: str
    is_file: bool = False
    is_foreign: bool = False
    is_unclaimed: bool = False
    site: str = ""

    def document_path(self, file: Path) -> str:
        return readable("/".join(filter(None, (self.prefix, *file.relative_to(self.root).parts))))

    def file(self, document_path: str) -> Path:
        """For a member, the file that holds it. A name is found whether its accents are composed or apart."""
        file = self.root
        for part in filter(None, document_path.removeprefix(self.prefix).split("/")):
            if os.path.isfile(file):
                break
            spellings = [file / os.fsdecode(name.encode()) for name in (part, unicodedata.normalize("NFD", part))]
            file = next(filter(os.path.lexists, spellings), spellings[0])
        return file

    def path_within(self, document_path: str) -> str:
        """A member's path inside its file; empty for the file itself."""
        depth = self.document_path(self.file(document_path)).count("/") + 1
        return "/".join(document_path.split("/")[depth:])

    def has(self, document_path: str) -> bool:
        return os.path.isfile(self.file(document_path))

    def covers(self, path: Path) -> bool:
        return not self.is_foreign and _is_within(path, self.root)

    def is_missing(self) -> bool:
        """A file deleted from a folder that holds others is not missing: it is gone."""
        if not self.is_file:
            return not os.path.isdir(self.root)
        try:
            return not os.path.lexists(self.root) and not any(self.root.parent.iterdir())
        except OSError:
            return True


def readable(name: str) -> str:
    """A file name as text that can be stored, whatever the locale and the bytes on disk."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


class Sources:
    """`home` is the folder that the workspace lies in, and None for one on a server."""

    def __init__(self, store: Store, home: Path | None = None) -> None:
        self._store, self._home, self._machine = store, home, installation_id()
        self._records = {record.value["prefix"]: record.value for record in store.records.find(_KIND)}
        self._by_prefix = {prefix: self._source(record) for prefix, record in self._records.items()}

    @property
    def is_shared(self) -> bool:
        return self._home is None

    @property
    def all(self) -> list[Source]:
        return list(self._by_prefix.values())

    @property
    def on_disk(self) -> list[Source]:
        return [source for source in self.all if not source.site]

    def owner(self, document_path: str) -> Source | None:
        return self._by_prefix.get(document_path.partition("/")[0]) or self._by_prefix.get("")

    def owned_paths(self, sources: Collection[Source]) -> list[str]:
        return [document.path for document in self._store.evidence.documents() if self.owner(document.path) in sources]

    def files_of(self, source: Source) -> list[Document]:
        """As they were when first asked for. Members are left out."""
        return self._files[source.prefix]

    @cached_property
    def _files(self) -> defaultdict[str, list[Document]]:
        files = defaultdict(list)
        for document in self._store.evidence.documents():
            if not document.container and (source := self.owner(document.path)):
                files[source.prefix].append(document)
        return files

    def at(self, root: Path) -> Source:
        """This machine's source before another's with the same path."""
        # A path from Windows is a relative one elsewhere.
        matching = [source for source in self.all if root in (source.root, source.root.absolute())]
        matching.sort(key=lambda source: (bool(source.site), source.is_foreign))
        if not matching:
            known = ", ".join(str(source.root) for source in self.all) or "none"
            raise InputError("{root} is not a source of this workspace. Its sources: {known}.", root=root, known=known)
        return matching[0]

    def covering(self, path: Path) -> Source | None:
        return next((source for source in self.all if source.covers(path)), None)

    def has_moved(self, source: Source) -> bool:
        """Whether the workspace was somewhere else when it last placed this source."""
        return bool(self._home) and self._records[source.prefix].get("home") != str(self._home)

    def beside_the_workspace(self, source: Source) -> Path | None:
        """Where the source is if it has moved along with the workspace."""
        usual = source.root.name if source.is_unclaimed and source.is_missing() else None
        relative = self._records[source.prefix].get("relative", usual)
        return Path(os.path.realpath(self._home / relative)) if self._home and relative else None

    def require(self, roots: Sequence[Path]) -> None:
        for root in roots:
            known = self.covering(root)
            if not os.path.exists(root) and (not known or known.is_missing()):
                raise InputError("{path} does not exist. Nothing was changed.", path=root)

    def follow(self, roots: Sequence[Path], before_removal: BeforeRemoval) -> list[Source]:
        """The sources that cover these paths, adding any that are new; with no paths, all of them."""
        outermost = sorted({root for root in roots if not set(root.parents).intersection(roots)})
        for root in outermost:
            if not self.covering(root):
                self._absorb(root, before_removal)
                self._add(root, alone=len(outermost) == 1)
        chosen = [source for source in self.on_disk if not roots or any(map(source.covers, outermost))]
        for source in chosen:
            if not (source.is_file or source.is_foreign or source.is_missing()):
                self._absorb(source.root, before_removal)
        return [source for source in chosen if source.prefix in self._by_prefix]

    def follow_site(self, site: str) -> Source:
        if not (source := next((source for source in self.all if source.site == site), None)):
            # The first folder may hold a copy of the site that is yet to be read.
            is_taken = (first := self._by_prefix.get("")) and os.path.lexists(first.root / site)
            prefix = self._free_prefix(site, "", [site] if is_taken else [])
            self._put({"root": prefix, "prefix": prefix, "is_file": False, "site": site})
            source = self._by_prefix[prefix]
        return source

    def forget(self, sources: Collection[Source], before_removal: BeforeRemoval) -> None:
        if sources:
            before_removal(paths := self.owned_paths(sources))
            self._store.evidence.remove(paths)
            self._store.records.delete(_KIND, [stable_id(source.prefix) for source in sources])
            for source in sources:
                del self._by_prefix[source.prefix], self._records[source.prefix]

    def move(self, source: Source, root: Path) -> None:
        """Its documents keep their paths, and other machines their own roots."""
        roots = self._records.get(source.prefix, {}).get("roots", {}) | {self._machine: str(root)}
        record = {"root": str(root), "prefix": source.prefix, "is_file": source.is_file, "roots": roots}
        if self._home:
            # Release 0.1 did not note where the workspace was, so it may be a copy whose folder is yet to be named.
            record["home"] = "" if source.is_unclaimed and root == source.root else str(self._home)
            with suppress(ValueError):  # On Windows, another drive has no relative path.
                record["relative"] = Path(os.path.relpath(root, self._home)).as_posix()
        self._put(record)

    def _put(self, record: dict[str, Any]) -> None:
        self._store.records.put([Record(_KIND, stable_id(prefix := record["prefix"]), record)])
        self._records[prefix], self._by_prefix[prefix] = record, self._source(record)

    def _source(self, record: dict[str, Any]) -> Source:
        if site := record.get("site"):
            return Source(Path(record["prefix"]), record["prefix"], site=site)
        roots = record.get("roots", {})
        source = Source(
            Path(os.fsdecode(roots.get(self._machine, record["root"]))), record["prefix"], record["is_file"]
        )
        return replace(source, is_foreign=self._machine not in roots) if roots else replace(source, is_unclaimed=True)

    def _absorb(self, root: Path, before_removal: BeforeRemoval) -> None:
        """Sources inside a folder give way to it. One whose files are away, as on an unplugged drive, waits."""
        inside = [s for s in self.all if not s.is_foreign and root in s.root.parents]
        present = [s for s in inside if not (paths := self.owned_paths([s])) or any(map(s.has, paths))]
        self.forget(present, before_removal)

    def _add(self, root: Path, *, alone: bool) -> None:
        is_first = alone and root.is_dir() and not self.on_disk and self._tops() <= self._by_prefix.keys()
        if is_first and not any(os.path.lexists(root / site.prefix) for site in self.all):
            prefix = ""
        else:
            prefix = self._free_prefix(*(root.stem, root.suffix) if root.is_file() else (root.name or "folder", ""))
        self.move(Source(root, prefix, not root.is_dir()), root)

    def _free_prefix(self, stem: str, suffix: str, also_taken: Collection[str] = ()) -> str:
        taken = {*self._by_prefix, *self._tops(), *also_taken}
        names = (readable(f"{stem}{suffix}" if n == 1 else f"{stem} ({n}){suffix}") for n in count(1))
        return next(name for name in names if name not in taken)

    def _tops(self) -> set[str]:
        return {document.path.partition("/")[0] for document in self._store.evidence.documents()}


def _is_within(path: Path, root: Path) -> bool:
    """macOS and Windows take several spellings for one folder, in either case and with accents composed or apart."""
    if path.is_relative_to(root):
        return True
    for above in (path, *path.parents):
        if _folded(above) == _folded(root):
            with suppress(OSError):
                return os.path.samefile(above, root)
    return False


def _folded(path: Path) -> str:
    return unicodedata.normalize("NFC", str(path)).casefold()
