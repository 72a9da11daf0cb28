"""Nothing that the program writes may take the place of a user's document."""

from pathlib import Path

from explorer.errors import InputError
from explorer.ingest.readers.skipping import is_our_file
from explorer.ingest.sources import Sources
from explorer.store.protocol import Store


def refuse_source(store: Store, target: Path) -> None:
    """An earlier export in a followed folder is no document, and may be replaced."""
    from explorer.export.files import check_target

    check_target(target)
    places = (target.resolve(), target.absolute().parent.resolve() / target.name)
    if target.exists() and any(map(Sources(store).covering, places)) and not is_our_file(target):
        raise InputError("{path} is one of the workspace's documents. Write to another file.", path=target)
