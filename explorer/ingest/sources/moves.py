"""A document's identity: which new document, if any, an old one has become. It is told by the text, not the path."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from rapidfuzz.distance import Postfix

from explorer.lang.fingerprints import fingerprinted_sentences

_LEAST_SHARE = 0.5
_MOST_SHARERS = 50
"""A sentence in more documents than this is boilerplate, and suggests no pair."""


@dataclass(frozen=True, slots=True)
class Sketch:
    """`sentences` has the size of each by its fingerprint. `content` is the hash of the file, if known."""

    path: str
    content: str
    sentences: dict[str, int]

    @classmethod
    def of(cls, path: str, content: str, text: str) -> Self:
        return cls(path, content, {each.fingerprint: each.size for each in fingerprinted_sentences(text)})

    @property
    def size(self) -> int:
        return sum(self.sentences.values())

    def shared(self, other: "Sketch") -> int:
        return sum(self.sentences[sentence] for sentence in self.sentences.keys() & other.sentences.keys())


@dataclass(slots=True)
class Heirs:
    """The paths of the document's next version, and of documents cut from it, such as a mailbox's messages."""

    successor: str = ""
    parts: list[str] = field(default_factory=list)


def find_heirs(old: Mapping[str, Sketch], new: Mapping[str, Sketch], rewritten: Mapping[str, str]) -> dict[str, Heirs]:
    """The heirs of the `old` documents that have any, by their keys; `new` ones come by path.

    The most alike are paired first, if at least half of the old text is there. `rewritten` gives the key of the
    document that each path held: one that went nowhere else is taken to be edited in place, however much.
    """
    heirs: defaultdict[str, Heirs] = defaultdict(Heirs)
    free = dict(new)

    def pair(key: str, path: str) -> None:
        if path in free and not (key in heirs and heirs[key].successor):
            heirs[key].successor = path
            del free[path]

    # Most files are just read again, and then need no comparing.
    for key, was in old.items():
        if was.path in free and _is_same(was, free[was.path]):
            pair(key, was.path)
    unpaired = {key: was for key, was in old.items() if key not in heirs}
    shares = {(key, path): unpaired[key].shared(free[path]) for key, path in _suggested_pairs(unpaired, free)}

    def likeness(key: str, path: str) -> tuple[bool, float, int, str, str]:
        was, now = old[key], new[path]
        same_ending = Postfix.similarity(was.path, path)
        return _is_same(was, now), shares[key, path] / max(was.size, now.size, 1), same_ending, path, key

    for key, path in sorted(shares, key=lambda pair: likeness(*pair), reverse=True):
        is_member = path.startswith(f"{old[key].path}/")
        if not is_member and (_is_same(old[key], new[path]) or shares[key, path] >= _LEAST_SHARE * old[key].size > 0):
            pair(key, path)
    for path, key in rewritten.items():
        pair(key, path)

    homes = {old[key].path: key for key in old} | {found.successor: key for key, found in heirs.items()}
    cut_from = {
        path: key for key, path in sorted(shares, key=shares.__getitem__) if _is_cut(shares[key, path], new[path])
    }
    for path in free:
        containers = (path[:end] for end in range(len(path)) if path[end] == "/")
        key = next((homes[container] for container in containers if container in homes), "")
        if key := key or cut_from.get(path, ""):
            heirs[key].parts.append(path)
    return dict(heirs)


def _is_cut(shared: int, part: Sketch) -> bool:
    return shared >= _LEAST_SHARE * part.size > 0


def _is_same(was: Sketch, now: Sketch) -> bool:
    return bool(was.content and was.content == now.content) or bool(was.sentences and was.sentences == now.sentences)


def _suggested_pairs(old: Mapping[str, Sketch], new: Mapping[str, Sketch]) -> Iterator[tuple[str, str]]:
    def marks(sketch: Sketch) -> list[str]:
        """Of many identical files, each finds its own by its name."""
        name = sketch.path.rpartition("/")[2]
        return [*sketch.sentences, f"path {sketch.path}", f"file {sketch.content}", f"name {sketch.content} {name}"]

    holders = defaultdict(list)
    for key, was in old.items():
        for mark in marks(was):
            holders[mark].append(key)
    for path, now in new.items():
        rare = (keys for mark in marks(now) if len(keys := holders.get(mark, [])) <= _MOST_SHARERS)
        yield from ((key, path) for key in {key for keys in rare for key in keys})
