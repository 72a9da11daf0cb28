"""The known names in a question or a passage, and the passages that each one leads to.

A name is known if it is an entity's, or the subject of a passage. It is matched against the whole workspace now and
not when a file is read, so a file's index entries never depend on other files.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from explorer.lang.tokens import name_key
from explorer.model.evidence import Passage
from explorer.model.graph import Node
from explorer.model.search import Filter
from explorer.query.retrieve.listing import with_copies
from explorer.query.retrieve.spotting import (
    Phrase,
    Word,
    longest_first,
    passage_phrases,
    question_phrases,
)
from explorer.store.protocol import Store
from explorer.store.search_protocol import Holders, NodeMention, Sought
from explorer.store.subjects import subjects_of
from explorer.text import is_han

MOST_HOLDERS = 150
"""A name in more passages than this ties none of them together."""

RARE = 30
"""Every passage that holds a name this rare is a candidate."""

_MOST_ABOUT = 20
_NAMESAKES = 3
_EDGES_EACH = 10
_MOST_QUESTION_NAMES = 24
# An unmarked word is taken for a name only if a fair share of its uses are as a subject.
_USES_PER_SUBJECT = 12
_NO_HOLDERS = Holders(0, ())

_key = lru_cache(maxsize=50_000)(name_key)


@dataclass(slots=True)
class Lead:
    """A name. `about` are passages with one of its `keys` as their subject, and `holders` those that mention it.

    `certainty` is lower for a common noun or a part of a longer name. `rarity` runs from 0 to 1.
    """

    label: str
    key: str
    start: int = 0
    end: int = 0
    nodes: tuple[Node, ...] = ()
    certainty: float = 1.0
    keys: tuple[str, ...] = ()
    rarity: float = 0.0
    about: list[str] = field(default_factory=list)
    holders: Collection[str] = ()

    @property
    def candidates(self) -> list[str]:
        return [*self.about, *(sorted(self.holders) if len(self.holders) <= RARE else ())]


def inverse_frequency(holders: int, passages: int) -> float:
    return math.log1p((max(0, passages - holders) + 0.5) / (holders + 0.5))


class NameFinder:
    """Serves one question. Keys that a later step will need join an earlier look-up, to save trips to a server."""

    def __init__(self, store: Store, passages: int, within: Filter | None) -> None:
        self._store, self._index, self._passages, self._within = store, store.search, passages, within
        self._about: dict[str, Sequence[str]] = {}
        self._holders: dict[str, Holders] = {}
        self._mentioning: dict[str, Sequence[str]] = {}

    def in_question(self, question: str, words: list[Word]) -> list[Lead]:
        phrases = question_phrases(words)
        keys = {phrase.key for phrase in phrases}
        entities = self._index.entities_named(keys, _NAMESAKES)
        nodes = [node for own in entities.values() for node in own]
        self._look_up(keys.union(*map(_full_names, nodes)), entities, nodes)
        known = [s for s in phrases if self._is_subject(s) or self._is_entity(s, entities.get(s.key, ()))]
        titles = longest_first([phrase for phrase in known if self._about[phrase.key]])
        leads: dict[str, Lead] = {}
        for key, start, end, marked in sorted({*longest_first(known), *titles}):
            lead = Lead(question[start:end], key, start, end, tuple(entities.get(key, ())), 1 if marked else 0.5)
            leads.setdefault(key, lead)
        found = self._complete(_doubt_inner(list(leads.values())))
        found.sort(key=lambda lead: -lead.rarity * lead.certainty)
        return found[:_MOST_QUESTION_NAMES]

    def next_to(self, names: Sequence[Lead]) -> list[tuple[Lead, Lead]]:
        """The entities one edge away from these, each after the name that led to it.

        Its `certainty` is the edge's weight against the heaviest edge of that name. Denied facts lead on too.
        """
        origin = {node.id: name for name in names for node in name.nodes if node.documents <= MOST_HOLDERS}
        relations = self._store.graph.relations(origin, _EDGES_EACH) if origin else []
        # What a spare copy states, the copy that is kept states too.
        if (within := with_copies(self._within)) and relations:
            evidence = self._store.graph.evidence([relation.key for relation in relations], 1, within)
            relations = [relation for relation in relations if relation.key in evidence or relation.origin == "user"]
        heaviest: dict[str, float] = {}
        reached: dict[str, tuple[Lead, float]] = {}
        for relation in relations:
            near = relation.source if relation.source in origin else relation.target
            share = relation.weight / max(heaviest.setdefault(near, relation.weight), 1)
            if (far := relation.other_end(near)) not in origin:
                reached.setdefault(far, (origin[near], share))
        nodes = self._store.graph.nodes(reached) if reached else {}
        pairs = [
            (name, Lead(node.name, _key(node.name), nodes=(node,), certainty=share * name.certainty))
            for far, (name, share) in reached.items()
            if (node := nodes.get(far)) and node.role == "entity"
        ]
        self._complete([lead for _, lead in pairs])
        return pairs

    def in_passages(self, ids: Collection[str]) -> dict[str, list[Lead]]:
        mentions = self._index.mentions_in(ids)
        passages = self._store.evidence.passages(ids).values()
        runs = {passage.id: passage_phrases(passage.text) for passage in passages}
        nodes = {node.id: node for own in mentions.values() for _, _, node in own if node}.values()
        subjects = {p.id: [key for keys in subjects_of(p) for key in keys] for p in passages}
        certain = {_key(node.name) for node in nodes}.union(*subjects.values())
        keys = certain.union((run[0] for own in runs.values() for run in own), *map(_full_names, nodes))
        self._look_up(keys, certain, nodes)
        phrases = {id_: [Phrase(*run) for run in own if self._about[run[0]]] for id_, own in runs.items()}
        found = {p.id: self._in_passage(p, mentions.get(p.id, ()), phrases[p.id], subjects[p.id]) for p in passages}
        self._complete([lead for leads in found.values() for lead in leads])
        return found

    def _in_passage(
        self, passage: Passage, mentions: Sequence[NodeMention], phrases: list[Phrase], subjects: list[str]
    ) -> list[Lead]:
        leads: list[Lead] = []
        rejected = set()
        for start, end, node in mentions:
            start, end = max(0, start - passage.start), end - passage.start
            if node is None:
                rejected.add(name_key(passage.text[start:end]))
            else:
                leads.append(Lead(node.name, _key(node.name), start, end, (node,), _certainty(node)))
        spans = {(lead.start, lead.end): lead for lead in leads}
        for key, start, end, _ in longest_first(list(filter(self._is_subject, phrases))):
            if same := spans.get((start, end)):
                same.keys, same.certainty = (key,), 1
            else:
                leads.append(Lead(passage.text[start:end], key, start, end))
        leads = _doubt_inner(leads)
        title = passage.heading.rpartition(" › ")[2]
        leads += (Lead(title or key, key) for key in subjects)
        first: dict[str, Lead] = {}
        for lead in leads:
            if lead.key and lead.key not in rejected:
                earlier = first.setdefault(lead.key, lead)
                earlier.certainty = max(earlier.certainty, lead.certainty)
        return list(first.values())

    def _is_subject(self, phrase: Phrase) -> bool:
        about = self._about[phrase.key]
        return bool(about) and (phrase.marked or self._total(phrase.key) <= _USES_PER_SUBJECT * len(about))

    def _is_entity(self, phrase: Phrase, nodes: Sequence[Node]) -> bool:
        uses = sum(node.mentions for node in nodes)
        return bool(nodes) and (phrase.marked or self._total(phrase.key) <= 3 * uses)

    def _total(self, key: str) -> int:
        return self._holders[key].total

    def _complete(self, leads: list[Lead]) -> list[Lead]:
        """Looks up where the leads go. An entity is followed under all its names, so merges count."""
        for lead in leads:
            aliases = (key for node in lead.nodes for key in _full_names(node))
            lead.keys = tuple(dict.fromkeys((lead.key, *lead.keys, *aliases)))
        keys = (key for lead in leads for key in lead.keys)
        self._look_up(keys, (lead.key for lead in leads), (node for lead in leads for node in lead.nodes))
        for lead in leads:
            total, ids = self._holders[lead.key]
            holders = set(ids).union(*(self._mentioning.get(node.id, ()) for node in lead.nodes))
            total = max(total, len(holders), *(node.documents for node in lead.nodes))
            lead.holders = holders if total <= MOST_HOLDERS else ()
            lead.rarity = inverse_frequency(total, self._passages) / math.log1p(self._passages)
            lead.about = list(dict.fromkeys(id_ for key in lead.keys for id_ in self._about[key]))
        return leads

    def _look_up(self, phrases: Iterable[str], names: Iterable[str], nodes: Iterable[Node]) -> None:
        # The phrase already finds an entity that is always written the same way.
        varied = {node.id for node in nodes if node.aliases and node.documents <= MOST_HOLDERS}
        new = Sought(
            set(phrases).difference(self._about),
            set(names).difference(self._holders),
            varied.difference(self._mentioning),
        )
        if any(new):
            about, holders, mentioning = self._index.reach(new, _MOST_ABOUT, MOST_HOLDERS, self._within)
            self._about |= dict.fromkeys(new.phrases, ()) | about
            self._holders |= dict.fromkeys((*new.names, *about), _NO_HOLDERS) | holders
            self._mentioning |= dict.fromkeys(new.nodes, ()) | mentioning


def _certainty(node: Node) -> float:
    return 0.5 if node.name.islower() or (node.type == "concept" and is_han(node.name)) else 1


def _full_names(node: Node) -> list[str]:
    """A bare surname is left out: a passage with that for its subject is seldom about this person."""
    return [key for key in map(_key, (node.name, *node.aliases)) if " " in key or node.type != "person"]


def _doubt_inner(leads: list[Lead]) -> list[Lead]:
    reach = -1
    for lead in sorted(leads, key=lambda lead: (lead.start, -lead.end)):
        if lead.end <= reach:
            lead.certainty = min(lead.certainty, 0.6)
        reach = max(reach, lead.end)
    return leads
