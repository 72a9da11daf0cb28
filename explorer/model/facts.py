"""What a sentence says of two things."""

from typing import Any, Literal, NamedTuple

Origin = Literal["structure", "rules", "learned", "llm", "user"]


class Qualifiers(NamedTuple):
    """When, how much and as what. Each is set only where the sentence states it.

    Dates are ISO and may be partial: "2021", "2021-05" or "2021-05-04". An event's date is its `since`. `share` is
    in percent, `currency` is an ISO 4217 code, and `title` is a post as written.
    """

    since: str | None = None
    until: str | None = None
    ended: bool = False
    share: float | None = None
    amount: float | None = None
    currency: str | None = None
    title: str | None = None

    @property
    def stated(self) -> dict[str, Any]:
        """The fields that are set, by name."""
        return {name: value for name, value in self._asdict().items() if value != self._field_defaults[name]}


class Statement(NamedTuple):
    """One sentence's claim about two forms; the offsets are its quote.

    `strength` is 1 for a stated fact and less for weaker evidence. `confidence`, from 0 to 1, is how sure its
    extractor is. `passage` and `fingerprint` are filled in later. Copies of a sentence share a fingerprint, and
    count once. The user may have `confirmed` it, and `upheld` it in conflicts: those are numbers in the journal.
    """

    subject: str
    type: str
    object: str
    start: int
    end: int
    negated: bool = False
    strength: float = 1.0
    origin: Origin = "rules"
    passage: str = ""
    fingerprint: str = ""
    confidence: float = 1.0
    qualifiers: Qualifiers = Qualifiers()
    confirmed: bool = False
    upheld: tuple[int, ...] = ()
