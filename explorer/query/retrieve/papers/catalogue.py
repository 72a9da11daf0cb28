"""The documents' cards, indexed by their words, and the order of their passages."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import Literal, NamedTuple

from explorer.lang import ANY, CAPITAL
from explorer.lang.tokens import path_tokens, tokens
from explorer.model.evidence import Document, document_form
from explorer.model.graph import AMENDS
from explorer.model.search import Filter
from explorer.query.retrieve.intent import is_function_word
from explorer.query.retrieve.papers.periods import Period, named_period
from explorer.store.protocol import Store
from explorer.text import words

LEGAL_FORMS = frozenset(tokens(" ".join(ANY.names.legal_forms)))

_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_JOINED_FORM = re.compile(ANY.names.joined_legal_forms)
_NAME = re.compile(rf"\b[{CAPITAL}]\w*(?:[ ,.&-]+(?:of )?[{CAPITAL}]\w*)+")
_OPENING = 1_000
_SHORT, _LONG = 3, 8
_MOST_FILTERS = 32


class Label(NamedTuple):
    """One thing that a document is called by, as its telling tokens."""

    field: Literal["party", "title", "path", "number", "opening"]
    tokens: tuple[str, ...]


class _Without(Collection[str]):
    """A difference of sets that copies neither."""

    def __init__(self, paths: set[str], left_out: Collection[str]) -> None:
        self._paths, self._left_out = paths, paths.intersection(left_out)

    def __contains__(self, path: object) -> bool:
        return path in self._paths and path not in self._left_out

    def __iter__(self) -> Iterator[str]:
        return filterfalse(self._left_out.__contains__, self._paths)

    def __len__(self) -> int:
        return len(self._paths) - len(self._left_out)


class Catalogue:
    """Made for one state of the ledger. Cards that have not changed keep their labels from the `earlier` one."""

    def __init__(self, store: Store, ledger: Mapping[str, Document], earlier: "Catalogue | None" = None) -> None:
        self._store, self.ledger = store, ledger
        self.labels: dict[str, list[Label]] = dict(earlier.labels) if earlier else {}
        self.bearers: dict[str, tuple[str, ...]] = dict(earlier.bearers) if earlier else {}
        self._order: dict[str, Sequence[str]] = {}
        self._allowed: dict[Filter, set[str]] = {}
        self._periods: dict[str, Period] = {}
        before = earlier.ledger if earlier else {}
        new = [path for path, own in ledger.items() if own is not (was := before.get(path)) and own != was]
        self._drop({*(before.keys() - ledger.keys()), *filter(before.__contains__, new)})
        self._add(new)

    def _drop(self, paths: set[str]) -> None:
        for token in {token for path in paths for label in self.labels.pop(path) for token in label.tokens}:
            if others := tuple(filterfalse(paths.__contains__, self.bearers.pop(token))):
                self.bearers[token] = others

    def _add(self, paths: Sequence[str]) -> None:
        openings, bearers = self._openings(paths), defaultdict[str, list[str]](list)
        for path in paths:
            self.labels[path] = _labels(self.ledger[path]) + openings.get(path, [])
            for token in {token for label in self.labels[path] for token in label.tokens}:
                bearers[token].append(path)
        for token, own in bearers.items():
            self.bearers[token] = (*self.bearers.get(token, ()), *own)

    def _openings(self, paths: Sequence[str]) -> dict[str, list[Label]]:
        """The names at the head of each contract that has a side missing from its card."""
        paths = [path for path in paths if self.ledger[path].kind == "contract" and len(self.ledger[path].parties) < 2]
        ids = [id_ for own in self.passages(paths).values() for id_ in own[:_SHORT]]
        texts: dict[str, str] = defaultdict(str)
        for passage in sorted(self._store.evidence.passages(ids).values(), key=lambda passage: passage.start):
            texts[passage.document] += f"{passage.text}\n"
        return {
            path: [Label("opening", own) for own in map(_telling, _NAME.findall(text, 0, _OPENING)) if own]
            for path, text in texts.items()
        }

    def rarity(self, token: str) -> float:
        """Above 0 even for a word on every card."""
        return math.log((len(self.ledger) + 1.5) / (len(self.bearers.get(token, ())) + 0.5))

    def period(self, path: str) -> Period:
        if path not in self._periods:
            self._periods[path] = named_period(self.ledger[path])
        return self._periods[path]

    def is_periodic(self, path: str) -> bool:
        return self.ledger[path].kind == "report" or bool(self.period(path).year)

    def recency(self, path: str) -> tuple[int, int, str]:
        date, (year, quarter) = self.ledger[path].date or "", self.period(path)
        return year or int(date[:4] or 0), quarter or 4, date

    @cached_property
    def reports(self) -> list[str]:
        return [path for path, document in self.ledger.items() if document.kind == "report"]

    @cached_property
    def parties(self) -> dict[str, dict[str, list[str]]]:
        """The documents of each party, by its initial and then its name."""
        found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path, document in self.ledger.items():
            for party in document.parties:
                name = " ".join(word for word in words(party.name) if word not in ANY.names.legal_forms)
                found[name[:1]][name].append(path)
        return found

    @cached_property
    def amendments(self) -> dict[str, list[str]]:
        """By the document that they change, the newest first."""
        ties = [tie for tie in self._store.graph.relations_of_type([AMENDS]) if not tie.negated]
        paths = {document_form(path): path for path in self.ledger} if ties else {}
        found = defaultdict(list)
        for tie in (tie for tie in ties if tie.source in paths and tie.target in paths):
            found[paths[tie.target]].append(paths[tie.source])
        return {path: sorted(own, key=self.recency, reverse=True) for path, own in found.items()}

    def allowed(self, within: Filter | None) -> Collection[str]:
        if not within:
            return self.ledger
        # The copies that are left out differ from question to question, so they are no part of what is remembered.
        wider = replace(within, without=())
        if (found := self._allowed.get(wider)) is None:
            found = (
                self._store.search.documents(wider) if wider else {e.path for e in self._store.evidence.text_entries()}
            )
            self._allowed = {**(self._allowed if len(self._allowed) < _MOST_FILTERS else {}), wider: found}
        return _Without(found, within.without) if within.without else found

    def passages(self, paths: Collection[str]) -> dict[str, Sequence[str]]:
        """The ids of each document's passages, as they follow each other."""
        if new := [path for path in paths if path not in self._order]:
            self._order |= dict.fromkeys(new, ()) | self._store.search.passages_of(new)
        return {path: self._order[path] for path in paths}

    def depths(self, paths: Collection[str]) -> dict[str, float]:
        """0 for a note, which is about one thing, and 1 for a paper that has to be searched inside."""
        sizes = {path: len(ids) for path, ids in self.passages(paths).items()}
        return {path: min(1, max(0, (size - _SHORT) / (_LONG - _SHORT))) for path, size in sizes.items()}


def _labels(document: Document) -> list[Label]:
    labels = [Label("party", _telling(party.name)) for party in document.parties]
    labels += [Label("title", _telling(document.title)), Label("number", tuple(tokens(document.number or "")))]
    labels += (Label("path", _telling_in_path(part)) for part in document.path.split("/"))
    return [label for label in dict.fromkeys(labels) if label.tokens]


@lru_cache(maxsize=200_000)
def _telling(name: str) -> tuple[str, ...]:
    return tuple(t for t in tokens(_JOINED_FORM.sub("", name)) if t not in LEGAL_FORMS and not is_function_word(t))


@lru_cache(maxsize=200_000)
def _telling_in_path(part: str) -> tuple[str, ...]:
    own = path_tokens(part if part.isascii() else _ASIDE.sub(lambda aside: aside[0] * aside[0].isupper(), part))
    return tuple(token for token in own if token not in LEGAL_FORMS and not is_function_word(token))
