"""Keeps a fast-graphrag working directory's own files in step with the workspace."""

from explorer.errors import InputError
from explorer.messages import Message
from explorer.profile import Profile
from explorer.progress import Report
from explorer.store.fast_graphrag import OwnDirectory, StockDirectory
from explorer.store.protocol import Store
from explorer.workspace.embedding import stored_embedder


def publish(store: Store, profile: Profile, report: Report) -> list[str]:
    """Does nothing for other stores. Returns warnings."""
    if not isinstance(store, OwnDirectory):
        return []
    from explorer.store.fast_graphrag.writer import Embed

    arguments = {
        "domain": profile.domain,
        "example_queries": "\n".join(profile.example_questions),
        "entity_types": [kind.upper() for kind in dict.fromkeys([*profile.entity_types, *profile.entities])],
    }
    embedder = stored_embedder(store)
    store.publish(arguments, Embed(embedder.name, embedder.embed) if embedder else None, report)
    warning = Message("fast-graphrag searches by vectors only, so it will find nothing until they are added.")
    return [] if embedder else [warning]


def refuse_new_sources(store: Store) -> None:
    if isinstance(store, StockDirectory):
        raise InputError(
            "{path} was built by fast-graphrag itself and is never modified. "
            "To add documents, first copy it to a workspace of your own.",
            path=store.directory,
        )
