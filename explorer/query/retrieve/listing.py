"""How ranked passages are listed: copies of a file as one, and undated files last."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from explorer.lang.respelling import respellings
from explorer.lang.tokens import path_tokens
from explorer.model.search import Filter, Hit
from explorer.query.retrieve.intent import content_tokens
from explorer.store.protocol import Store, TextEntry


class Listing:
    """It holds for one revision of the workspace."""

    def __init__(self, store: Store) -> None:
        self._store, self.revision = store, store.revision()
        self._entries = {entry.path: entry for entry in store.evidence.text_entries()}
        by_digest: dict[str, list[TextEntry]] = defaultdict(list)
        for entry in self._entries.values():
            by_digest[entry.digest].append(entry)
        self._copies = {digest: same for digest, same in by_digest.items() if len(same) > 1}
        self._names = {e.path: frozenset(_path_words(e.path)) for same in self._copies.values() for e in same}
        self.undated = sum(entry.date is None for entry in self._entries.values())

    def one_of_each(self, question: str, within: Filter) -> Filter | None:
        """Spare copies are kept out of the ranking, where they would crowd other files out of the candidates."""
        if not self._copies:
            return within or None
        passing = self._store.search.documents(within) if within else self._entries
        asked = {*content_tokens(question), *(found.token for found in respellings(question))}

        def preference(entry: TextEntry) -> tuple[bool, int, int, str]:
            """The copy that the question names, or else the one that is least likely to be named "copy of"."""
            return within.undated and not entry.date, -len(asked & self._names[entry.path]), len(entry.path), entry.path

        ordered = (sorted((e for e in same if e.path in passing), key=preference) for same in self._copies.values())
        return replace(within, without=(*within.without, *(e.path for same in ordered for e in same[1:]))) or None

    def then_undated(self, dated: Sequence[Hit], wider: Sequence[Hit], k: int) -> list[Hit]:
        """Undated files that rank among the best of all get up to half of the places, and any that are left over."""
        undated = [replace(hit, undated=True) for hit in wider if self._entry(hit).date is None]
        undated = undated[: max(k // 2, k - len(dated))]
        return [*dated[: k - len(undated)], *undated]

    def described(self, hits: Sequence[Hit]) -> list[Hit]:
        listed: dict[tuple[str, int], Hit] = {}
        for hit in hits:
            path, date, digest = self._entry(hit)
            copies = tuple(entry.path for entry in self._copies.get(digest, ()) if entry.path != path)
            listed.setdefault((digest, hit.passage.start), replace(hit, date=date, copies=copies))
        return list(listed.values())

    def _entry(self, hit: Hit) -> TextEntry:
        """A server may have gained the document since; the search is then run again."""
        path = hit.passage.document
        return self._entries.get(path) or TextEntry(path, None, path)


def _path_words(path: str) -> list[str]:
    return [*path_tokens(path), *(found.token for found in respellings(path))]


def with_copies(within: Filter | None) -> Filter | None:
    """The filter as the user gave it."""
    return (within and replace(within, without=())) or None
