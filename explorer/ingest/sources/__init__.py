"""The folders and files that a workspace follows, and the document paths that they own."""

# Path's own tests raise where access is denied or a drive does not answer; those of os.path say no.
# ruff: noqa: PTH110, PTH112, PTH113

import os
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from explorer.errors import InputError
from explorer.store.protocol import Record, Store
from explorer.text import stable_id

_KIND = "source"
BeforeRemoval = Callable[[Collection[str]], None]


@dataclass(frozen=True, slots=True)
class Source:
    """Its documents' paths start with `prefix`. A lone first folder has none; a single file's is its whole path."""

    root: Path
    prefix: str
    is_file: bool = False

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

    def is_missing(self) -> bool:
        """A file deleted from a folder that is still there is not missing: it is gone."""
        return not os.path.isdir(self.root.parent if self.is_file else self.root)


def readable(name: str) -> str:
    """A file name as text that can be stored, whatever the locale and the bytes on disk."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


class Sources:
    def __init__(self, store: Store) -> None:
        self._store = store
        values = (record.value for record in store.records.find(_KIND))
        self._by_prefix = {v["prefix"]: Source(Path(os.fsdecode(v["root"])), v["prefix"], v["is_file"]) for v in values}

    @property
    def all(self) -> list[Source]:
        return list(self._by_prefix.values())

    def owner(self, document_path: str) -> Source | None:
        return self._by_prefix.get(document_path.partition("/")[0]) or self._by_prefix.get("")

    def owned_paths(self, sources: Collection[Source]) -> list[str]:
        return [document.path for document in self._store.evidence.documents() if self.owner(document.path) in sources]

    def covering(self, root: Path) -> Source | None:
        return next((source for source in self.all if root.is_relative_to(source.root)), None)

    def require(self, roots: Sequence[Path]) -> None:
        for root in roots:
            known = self.covering(root)
            if not os.path.exists(root) and (not known or known.is_missing()):
                raise InputError("{path} does not exist. Nothing was changed.", path=root)

    def follow(self, roots: Sequence[Path], before_removal: BeforeRemoval) -> list[Source]:
        """The sources that cover these paths, adding any that are new."""
        outermost = sorted({root for root in roots if not set(root.parents).intersection(roots)})
        for root in outermost:
            if not self.covering(root):
                self.forget([source for source in self.all if source.root.is_relative_to(root)], before_removal)
                self._add(root, alone=len(outermost) == 1)
        return [source for source in self.all if any(root.is_relative_to(source.root) for root in outermost)]

    def forget(self, sources: Collection[Source], before_removal: BeforeRemoval) -> None:
        if sources:
            before_removal(paths := self.owned_paths(sources))
            self._store.evidence.remove(paths)
            self._store.records.delete(_KIND, [stable_id(source.prefix) for source in sources])
            for source in sources:
                del self._by_prefix[source.prefix]

    def _add(self, root: Path, *, alone: bool) -> None:
        if moved := next((source for source in self.all if self._has_moved(source, root)), None):
            prefix = moved.prefix
        elif alone and root.is_dir() and not self.all and not self._store.evidence.documents():
            prefix = ""
        else:
            taken = {*self._by_prefix, *(d.path.partition("/")[0] for d in self._store.evidence.documents())}
            stem, suffix = (root.stem, root.suffix) if root.is_file() else (root.name or "folder", "")
            names = (readable(f"{stem}{suffix}" if n == 1 else f"{stem} ({n}){suffix}") for n in count(1))
            prefix = next(name for name in names if name not in taken)
        source = Source(root, prefix, not root.is_dir())
        value = {"root": str(root), "prefix": prefix, "is_file": source.is_file}
        self._store.records.put([Record(_KIND, stable_id(prefix), value)])
        self._by_prefix[prefix] = source

    def _has_moved(self, source: Source, root: Path) -> bool:
        """Whether a missing folder is now at `root`. Every file must be there, so that nothing is lost by mistake."""
        if source.is_file or not source.is_missing():
            return False
        return all(map(Source(root, source.prefix).has, self.owned_paths([source])))
