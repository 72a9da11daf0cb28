"""Which earlier name `she`, `it` or `the company` stands for."""

from collections import deque
from collections.abc import Sequence

from explorer.lang.en import vocabulary as v
from explorer.lang.en.lexicon import lexicon
from explorer.lang.found import PERSON, Sentence, Span
from explorer.lang.word_lists import listed

_OTHER_GENDER = {"he": "female", "his": "female", "him": "female", "she": "male", "her": "male"}
_ANOTHER = listed("subsidiary supplier vendor contractor regulator lender capital sequel soundtrack story council")
"""These bring in something new, and do not repeat a name."""

_TITLE = len("(a) Prof. ")
_MEMORY = 5
"""A name that has not been a subject or an object for this many sentences is forgotten."""


class Referents:
    def __init__(self) -> None:
        self._recent: deque[tuple[Sequence[Span], Sequence[Span]]] = deque(maxlen=_MEMORY)
        self._block = -1

    def enter(self, sentence: Sentence, names: Sequence[Span]) -> None:
        """A table row starts afresh, and so does a paragraph or a heading that opens with somebody else."""
        is_new, self._block = sentence.block != self._block, sentence.block
        opening = names[0] if names and names[0].type == PERSON and names[0].start - sentence.start < _TITLE else None
        if is_new and (opening or sentence.kind == "row"):
            self._recent.clear()
        if is_new and opening:
            self._recent.appendleft(([opening], ()))

    def remember(self, subjects: Sequence[Sequence[Span]], objects: Sequence[Span]) -> None:
        """Call once for each sentence. Of two names that share a verb, neither is the one that a pronoun means."""
        self._recent.appendleft(([names[0] for names in subjects if len(names) == 1], objects))

    def of_pronoun(self, pronoun: str, subject: Sequence[Span] = ()) -> Sequence[Span]:
        """`subject` is that of the pronoun's own sentence, if one came before it."""
        if pronoun in ("it", "its"):
            subjects, objects = self._recent[0] if self._recent else ((), ())
            things = (span for span in (*subject, *subjects, *(objects if subjects else ())) if span.type != PERSON)
            return tuple(things)[:1]
        if pronoun in _OTHER_GENDER:
            for subjects, objects in ((subject, ()), *self._recent):
                for span in (*subjects, *objects):
                    if _may_be(span, pronoun):
                        return (span,)
        return ()

    def of_object(self, pronoun: str, named: Sequence[Span], subject: Sequence[Span]) -> Sequence[Span]:
        """An object pronoun means something other than its own verb's subject."""
        earlier = [span for group in self._recent[0] for span in group] if self._recent else []
        for span in (*named, *earlier):
            if span not in subject and (_may_be(span, pronoun) or (pronoun == "it" and span.type != PERSON)):
                return (span,)
        return ()

    def of_noun(self, noun: str) -> Sequence[Span]:
        kind = v.NOUNS.get(noun)
        for subjects, objects in self._recent if kind and kind != PERSON and noun not in _ANOTHER else ():
            for span in (*subjects, *objects):
                if span.type == kind:
                    return (span,)
        return ()


def _may_be(span: Span, pronoun: str) -> bool:
    gender = lexicon().given_names.get(span.name.partition(" ")[0]) if " " in span.name else None
    return span.type == PERSON and pronoun in _OTHER_GENDER and gender != _OTHER_GENDER[pronoun]
