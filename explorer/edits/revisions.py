"""What the user says of particular sentences. The journal keeps where they stood, and none of their words."""

from itertools import accumulate
from typing import Literal

from pydantic import BaseModel, ConfigDict

from explorer.messages import StoredMessage
from explorer.model.conflicts import ConflictKind
from explorer.model.evidence import Name, block_of
from explorer.model.facts import Qualifiers
from explorer.text import stable_id

Action = Literal["name", "state", "withdraw", "confirm"]


class Place(BaseModel):
    """Some words, whatever their spacing. `total`, the sum of their code points, makes the search for them quick."""

    model_config = ConfigDict(frozen=True)

    start: int
    size: int
    total: int
    digest: str

    @classmethod
    def of(cls, start: int, words: str) -> "Place":
        solid = "".join(words.split())
        return cls(start=start, size=len(solid), total=sum(map(ord, solid)), digest=stable_id(solid))


class Places:
    """Finds them in one text."""

    def __init__(self, text: str) -> None:
        self._offsets = [offset for offset, letter in enumerate(text) if not letter.isspace()]
        self._solid = "".join(text.split())
        self._sums = [0, *accumulate(map(ord, self._solid))]

    def find(self, place: Place) -> tuple[int, int] | None:
        """Of several, the nearest to where it was."""
        windows = zip(self._sums, self._sums[place.size :], strict=False)
        likely = (at for at, (before, after) in enumerate(windows) if after - before == place.total)
        exact = (at for at in likely if stable_id(self._solid[at : at + place.size]) == place.digest)
        spans = ((self._offsets[at], self._offsets[at + place.size - 1] + 1) for at in exact if place.size)
        return min(spans, key=lambda span: abs(span[0] - place.start), default=None)


class Revision(BaseModel):
    """One step on one quote. `document` and the two `ends` are positions among the edit's nodes.

    `type` is a new node's or the fact's. `forms` are the ends of the statement that is withdrawn or confirmed, and
    `side` is its side in a conflict. The last replay tells whether the words were `found`.
    """

    model_config = ConfigDict(frozen=True)

    action: Action
    document: int
    place: Place
    type: str
    ends: tuple[int, ...] = ()
    negated: bool = False
    qualifiers: Qualifiers = Qualifiers()
    forms: tuple[str, ...] = ()
    side: int = 0
    found: bool = True


class Settled(BaseModel):
    """The conflict that an edit answers."""

    model_config = ConfigDict(frozen=True)

    id: str
    kind: ConflictKind
    about: StoredMessage


def pointer(node: str, number: int) -> Name:
    """Stands in a document for an end of that edit's facts, which the document may call "she" or "the Company"."""
    return Name(block_of(node) + stable_id("end", node, number, length=8), "", "", "", "identifier", 0, origin="user")
