"""A working directory of ours: a workspace file, and beside it the six files that the stock library reads."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.errors import MissingExtraError, WorkspaceError
from explorer.progress import Report
from explorer.store.fast_graphrag.files import WORKSPACE_FILE, fingerprint, finish_replacing, replacing, stock_folder
from explorer.store.protocol import Record
from explorer.store.sqlite import SqliteStore

if TYPE_CHECKING:
    from explorer.store.fast_graphrag.writer import Embed

ARGUMENTS_FILE = "graphrag_arguments.json"
_WRITTEN, _PUBLISHED = ("fast-graphrag", "written"), ("fast-graphrag", "published")


class OwnDirectory(SqliteStore):
    """Reading needs no extra. Writing does, since the library's files must keep up."""

    def __init__(self, directory: Path, *, create: bool, first_records: Sequence[Record] = ()) -> None:
        if not (directory / WORKSPACE_FILE).exists():
            _require_library()
            directory.mkdir(0o700, parents=True, exist_ok=True)
        self.directory = directory.resolve()
        super().__init__(directory / WORKSPACE_FILE, create=create, first_records=first_records)

    @contextmanager
    def writing(self) -> Iterator[None]:
        _require_library()
        with super().writing():
            folder = stock_folder(self.directory)
            if folder and fingerprint(folder) not in (self.records.get(*_WRITTEN) or ()):
                raise WorkspaceError(
                    "Another program has changed the fast-graphrag files in {folder}, and writing would overwrite "
                    "them. Move them to a folder of their own, or delete them; {workspace_file} holds all of ours.",
                    folder=folder,
                    workspace_file=WORKSPACE_FILE,
                )
            yield

    def publish(self, arguments: Mapping[str, object], embed: "Embed | None", report: Report) -> None:
        """Rewrite the library's files if the workspace has changed. `arguments` are those of its `GraphRAG`."""
        from explorer.store.fast_graphrag.writer import write_stock_files

        with self.writing():
            try:
                finish_replacing(self.directory)
                previous = fingerprint(self.directory)
                state = [self.revision(), dict(arguments)]
                if self.records.get(*_PUBLISHED) == [*state, previous]:
                    return
                with replacing(self.directory) as staging:
                    write_stock_files(self, staging, embed, report)
                    (staging / ARGUMENTS_FILE).write_text(json.dumps(arguments, indent=1), encoding="utf-8")
                    written = fingerprint(staging)
                    self.records.put([Record(*_WRITTEN, [previous, written])])
            except OSError as error:
                raise WorkspaceError(
                    "Cannot write the fast-graphrag files in {directory}: {cause}",
                    directory=self.directory,
                    cause=error,
                ) from error
            self.records.put([Record(*_PUBLISHED, [*state, written])])


def _require_library() -> None:
    if not find_spec("fast_graphrag"):
        raise MissingExtraError.of("fast-graphrag (Python 3.11 or 3.12, and a C++ compiler)", "fast-graphrag")
