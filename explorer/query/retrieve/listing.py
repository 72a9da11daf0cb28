"""How ranked passages are listed: copies of a file as one, and undated files last."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from explorer.lang.respelling import respellings
from explorer.lang.tokens import path_tokens
from explorer.model.search import Filter, Hit
from explorer.query.retrieve.intent import content_tokens
from explorer.store.protocol import Store, TextEntry

_MOST_FILTERS = 4


class Listing:
    """It holds for one revision of the workspace."""

    def __init__(self, store: Store) -> None:
        self._store, self.revision = store, store.revision()
        self._entries = {entry.path: entry for entry in store.evidence.text_entries()}
        by_digest: dict[str, list[TextEntry]] = defaultdict(list)
        for entry in self._entries.values():
            by_digest[entry.digest].append(entry)
        self._copies = {digest: same for digest, same in by_digest.items() if len(same) > 1}
        self._names = {e.path: _path_words(e.path) for same in self._copies.values() for e in same}
        self._told_apart_by: dict[str, list[str]] = defaultdict(list)
        """The digests of the copies of which some have this word in their paths, and some do not."""
        for digest, same in self._copies.items():
            names = [self._names[entry.path] for entry in same]
            for word in frozenset.union(*names) - frozenset.intersection(*names):
                self._told_apart_by[word].append(digest)
        self._usual: dict[Filter, tuple[Collection[str], dict[str, list[str]]]] = {}
        self.undated = sum(entry.date is None for entry in self._entries.values())

    def one_of_each(self, question: str, within: Filter) -> Filter | None:
        """Spare copies are kept out of the ranking, where they would crowd other files out of the candidates."""
        if not self._copies:
            return within or None
        if not (usual := self._usual.get(within)):
            inside = self._store.search.documents(within) if within else self._entries
            usual = inside, self._spares(self._copies, inside, set(), within)
            self._usual = {**(self._usual if len(self._usual) < _MOST_FILTERS else {}), within: usual}
        passing, spares = usual
        asked = {*content_tokens(question), *(found.token for found in respellings(question))}
        named = {digest for word in asked for digest in self._told_apart_by.get(word, ())}
        spares = spares | self._spares(named, passing, asked, within)
        return replace(within, without=(*within.without, *chain.from_iterable(spares.values()))) or None

    def _spares(
        self, digests: Iterable[str], passing: Collection[str], asked: set[str], within: Filter
    ) -> dict[str, list[str]]:
        def preference(entry: TextEntry) -> tuple[bool, int, int, str]:
            """The copy that the question names, or else the one that is least likely to be named "copy of"."""
            return within.undated and not entry.date, -len(asked & self._names[entry.path]), len(entry.path), entry.path

        ordered = {d: sorted((e for e in self._copies[d] if e.path in passing), key=preference) for d in digests}
        return {digest: [entry.path for entry in same[1:]] for digest, same in ordered.items()}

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


@lru_cache(maxsize=50_000)
def _path_words(path: str) -> frozenset[str]:
    return frozenset([*path_tokens(path), *(found.token for found in respellings(path))])


def with_copies(within: Filter | None) -> Filter | None:
    """The filter as the user gave it."""
    return (within and replace(within, without=())) or None
