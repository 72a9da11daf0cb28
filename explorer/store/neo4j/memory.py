"""What search has lately been told. A question makes dozens of look-ups, and each round trip costs milliseconds."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any, TypeVar

from explorer.model.evidence import Passage
from explorer.model.graph import Node
from explorer.store.neo4j.database import Database, State

V = TypeVar("V")
R = TypeVar("R", Node, Passage)

_MOST_KINDS = 30
_MOST_OF_A_KIND = 10_000


class Memory:
    """It is bounded, and is emptied whenever the workspace changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: tuple[State | None, dict[Hashable, dict[str, Any]]] = None, {}

    def of(self, kind: Hashable) -> dict[str, Any]:
        """To read and to add to. None stands for a key that the server has nothing for."""
        state, (known_at, kinds) = self._database.seen_state(), self._known
        if known_at != state or len(kinds) > _MOST_KINDS:
            self._known = state, (kinds := {})
        known = kinds.setdefault(kind, {})
        if len(known) > _MOST_OF_A_KIND:
            known = kinds[kind] = {}
        return known

    def of_snapshot(self, kind: type) -> dict[str, Any]:
        """For records that one look-up brings along for the next. Outside a snapshot they could be stale."""
        return self.of(kind) if self._database.is_in_snapshot else {}

    def records(self, kind: type[R], ids: Collection[str], fetch: Callable[[list[str]], list[R]]) -> dict[str, R]:
        """Those that the snapshot has not met yet are fetched. Unlike `recall`, it keeps no note of a miss."""
        known = self.of_snapshot(kind)
        if new := [id_ for id_ in ids if id_ not in known]:
            known.update({record.id: record for record in fetch(new)})
        return {id_: known[id_] for id_ in ids if id_ in known}

    def recall(
        self, kind: Hashable, keys: Collection[str], fetch: Callable[[list[str]], Mapping[str, V]]
    ) -> dict[str, V]:
        """`fetch` is asked for the keys not seen before. Those that it leaves out are left out here too."""
        known = self.of(kind)
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            known.update(dict.fromkeys(new) | dict(fetch(new)))
        return {key: known[key] for key in keys if known[key] is not None}
