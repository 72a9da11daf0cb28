"""Every file that matches a query, as against the few passages that best answer a question."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal, NamedTuple, get_args

from explorer.errors import InputError
from explorer.model.evidence import Document
from explorer.model.graph import Quote

Facet = Literal["kind", "year", "party", "folder", "tag"]
FACETS: tuple[Facet, ...] = get_args(Facet)


class QueryError(InputError):
    """A malformed query. The fault lies from `start` to `end` of it."""

    start: int
    end: int


class Match(NamedTuple):
    """`quote` is the sentence around the words from `start` to `end`. Offsets are into the document's text."""

    start: int
    end: int
    quote: Quote
    hidden: bool = False

    @property
    def words(self) -> str:
        return self.quote.text[self.start - self.quote.start : self.end - self.quote.start]


@dataclass(frozen=True, slots=True)
class FileMatches:
    """`count` is the number of places, and `matches` are the first of them. A file that only lacks words has none.

    `tags` are those of the passages that match. It is `undated` if a date filter could not judge it.
    """

    document: Document
    count: int
    matches: tuple[Match, ...] = ()
    tags: tuple[str, ...] = ()
    copies: tuple[str, ...] = ()
    undated: bool = False

    @property
    def path(self) -> str:
        return self.document.path

    def values(self, facet: Facet) -> tuple[str, ...]:
        """One empty value if it has none."""
        document = self.document
        values = {
            "kind": [document.kind or ""],
            "year": [(document.date or "")[:4]],
            "party": [party.name for party in document.parties],
            "folder": ["/".join(PurePosixPath(document.path).parts[:-1])],
            "tag": list(self.tags),
        }
        return tuple(dict.fromkeys(values[facet])) or ("",)


@dataclass(frozen=True, slots=True)
class FindResult:
    """`documents` has the files with the most matches first, and the undated ones last. `searched` counts files too.

    `forms` are the words that matched, with how often. `unread` are files whose text, or a part of it, is unknown.
    """

    query: str
    documents: tuple[FileMatches, ...]
    searched: int
    forms: Mapping[str, int]
    unread: tuple[Document, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def total(self) -> int:
        """Files, copies included."""
        return len(self.documents)

    @property
    def count(self) -> int:
        return sum(file.count for file in self.documents)

    @property
    def facets(self) -> dict[Facet, dict[str, int]]:
        return facets_of(self.documents)


def facets_of(files: Iterable[FileMatches]) -> dict[Facet, dict[str, int]]:
    """How many files have each value: years in order, and others the commonest first. The empty value comes last."""
    files, facets = list(files), {}
    for facet in FACETS:
        counts = Counter(value for file in files for value in file.values(facet))
        order = sorted(counts, key=lambda value: (not value, 0 if facet == "year" else -counts[value], value))
        facets[facet] = {value: counts[value] for value in order}
    return facets
