"""Ranks passages by the chance that they belong to the chain of passages that answers a question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain as concatenated

import numpy as np
from numpy.typing import NDArray

from explorer.model.search import Filter
from explorer.query.retrieve import weights
from explorer.query.retrieve.names import Lead, NameFinder
from explorer.query.retrieve.pool import Pool
from explorer.query.retrieve.signals import Reading, softmax, weighed
from explorer.query.retrieve.spotting import scan
from explorer.store.protocol import Store
from explorer.store.search_protocol import Totals, Vector
from explorer.text import is_han

Chain = tuple[int, ...]
"""Rows of the pool, ascending: the order in which passages were found does not matter."""

SEEDS = 30
_BEAM_WIDTHS = (4, 3, 2)
_LEAST_CHANCE = 0.03
_REST_SEEDS = 15
_BRANCHES = 6


class ChainSearch:
    """A beam search. With `graph_only`, passages are reached through names alone, and vectors only cut off.

    `starts` are the chances to begin a chain, by passage id, where another ranking has found them.
    """

    def __init__(
        self,
        store: Store,
        totals: Totals,
        question: str,
        vector: Vector | None,
        within: Filter | None = None,
        *,
        seeds: int = SEEDS,
        least_cosine: float = -1,
        graph_only: bool = False,
        starts: Mapping[str, float] | None = None,
    ) -> None:
        self._store, self._within, self._graph_only = store, within, graph_only
        self._embedded_share = 0 if vector is None or graph_only else totals.embedded / totals.passages
        self._finder = NameFinder(store, totals.passages, within)
        self.words = scan(question)
        self.names = self._finder.in_question(question, self.words)
        self.neighbours = self._finder.next_to(self.names) if starts is None else []
        self._starts = starts
        self.leads: dict[str, list[Lead]] = {}
        self.reached_from: dict[int, Chain] = {}
        self.pool = Pool(store.search, totals, self.words, self.names, vector, within, least_cosine)
        if starts is None:
            self.pool.admit(self._seeds(vector, seeds), 2 * seeds)
        else:
            self.pool.admit(starts, len(starts))
        self.reading = self._read()

    def _seeds(self, vector: Vector | None, seeds: int) -> Iterable[str]:
        store, within, graph_only = self._store, self._within, self._graph_only
        found: list[Iterable[str]] = []
        if not graph_only:
            found += store.search.keyword([self.pool.terms], seeds, within)
            found += [] if vector is None else [store.search.nearest(vector, seeds, within)]
        found += (name.candidates for name in self.names)
        if graph_only:
            found += (sorted(name.holders) for name in self.names)
            common = [node.id for name in self.names if not name.holders for node in name.nodes]
            found += store.search.mentioning(common, seeds, within).values()
        found += (neighbour.candidates for _, neighbour in self.neighbours)
        return concatenated(*found)

    def chances(self, onward: float = 1) -> NDArray[np.float64]:
        """For each row of the pool, which grows meanwhile. `onward` scales the chance that a chain goes on."""
        if not len(self.pool):
            return np.empty(0)
        if self._starts is None:
            total = softmax(weighed(self.reading.first(), weights.FIRST))
        else:
            total = np.array([self._starts[id_] for id_ in self.pool.ids])
        largest_gain = total.copy()
        beam: dict[Chain, float] = {(row,): onward * total[row] for row in _top(total)}
        for width in _BEAM_WIDTHS:
            likeliest = sorted(beam.items(), key=lambda item: (-item[1], item[0]))[:width]
            chains = {chain: chance for chain, chance in likeliest if chance > _LEAST_CHANCE}
            if not chains:
                break
            self.explore(list(chains))
            total, largest_gain = (
                np.pad(values, (0, len(self.pool) - len(values))) for values in (total, largest_gain)
            )
            beam = defaultdict(float)
            for chain, chance in chains.items():
                gains = chance * self._next_step(chain)
                total += gains
                self.reached_from.update(dict.fromkeys((gains > largest_gain).nonzero()[0].tolist(), chain))
                largest_gain = np.maximum(largest_gain, gains)
                for row in _top(gains):
                    beam[tuple(sorted((*chain, row)))] += gains[row]
        return total

    def explore(self, chains: Sequence[Chain]) -> None:
        """Admit the passages that the chains' names lead to, and those that match what each chain leaves open."""
        pool, found = self.pool, []
        if not self._graph_only:
            rests = {tuple(pool.terms[i] for i in self.reading.uncovered(chain).nonzero()[0]): None for chain in chains}
            found += self._store.search.keyword([rest for rest in rests if rest], _REST_SEEDS, self._within)
        leads: list[Lead] = []
        if unread := sorted({pool.ids[row] for chain in chains for row in chain}.difference(self.leads)):
            self.leads |= {id_: [] for id_ in unread}
            self.leads |= self._finder.in_passages(unread)
            leads = [lead for id_ in unread for lead in self.leads[id_] if not self.reading.is_asked(lead)]
            leads.sort(key=lambda lead: -lead.rarity * lead.certainty)
        size = len(pool)
        pool.admit(concatenated(*found, *(lead.about for lead in leads), *(lead.candidates for lead in leads)))
        if unread or len(pool) > size:
            self.reading = self._read()

    def _read(self) -> Reading:
        length = sum(0.5 if is_han(word.token) else 1 for word in self.words)
        neighbours = [neighbour for _, neighbour in self.neighbours]
        return Reading(self.pool, self.names, neighbours, self.leads, self._embedded_share, length)

    def _next_step(self, chain: Chain) -> NDArray[np.float64]:
        """The chance of each row to come next. What is missing from 1 is the chance that the chain is complete."""
        signals = self.reading.following(chain)
        scores = weighed(signals, weights.FOLLOWING)
        scores[list(chain)] = -np.inf
        if self._starts is not None:
            # The other ranking has judged the words already, so only a name leads on.
            links = [signals[name] for name in ("about_linked_name", "shares_name", "names_subject_and_rest")]
            scores[np.sum(links, axis=0) == 0] = -np.inf
        ending = sum(weights.ENDING[name] * value for name, value in self.reading.ending(chain).items())
        return softmax(np.append(scores, ending))[:-1]


def _top(chances: NDArray[np.float64]) -> list[int]:
    return [row for row in np.argsort(-chances, kind="stable")[:_BRANCHES].tolist() if chances[row] > 0]
