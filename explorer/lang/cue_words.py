"""What a language adds to a fact that the model found. Each language's `cues.py` has its `CUES`."""

import re
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple, cast

from explorer.lang.found import Phase, Span
from explorer.lang.protocol import Language
from explorer.lang.wording import Parse, Pattern, Place

SUBJECT, OBJECT = "◆", "◇"
"""Stand for each letter of a fact's two names in the text that the cues read. The subject works, owns or supplies."""


class CueWord(NamedTuple):
    """A group called `cue` narrows the match to the words that state the fact. A `type` with `<` runs backwards."""

    pattern: Pattern
    type: str = ""
    phase: Phase = ""
    asserts: bool = True


def verb(pattern: str, type: str = "", phase: Phase = "") -> CueWord:
    return CueWord(re.compile(pattern, re.IGNORECASE), type, phase)


def noun(pattern: str, type: str = "") -> CueWord:
    return CueWord(re.compile(pattern, re.IGNORECASE), type, asserts=False)


class Cues(NamedTuple):
    by_family: Mapping[str, Sequence[CueWord]]
    unreal: Pattern
    """Denies, plans or wishes what follows it in its clause."""
    failed: Pattern
    """Takes back what stands before it in its clause."""
    clause_start: Pattern
    floor: float = 0
    """The confidence that any fact needs, in a language of which the model saw little."""
    find_verbs: Callable[[Parse], Sequence[Place]] = lambda parse: ()
    is_no_name: Callable[[str, Span], bool] = lambda text, name: False
    """Whether what was taken for a name in this sentence is rather everyday words."""
    is_guessed: Callable[[Span], bool] = lambda name: False
    """Whether the rules had little to go on for its type, as for a firm that is named after a person or a town."""


def cues_of(language: Language) -> Cues:
    return cast(Cues, import_module(f"explorer.lang.{language.code}.cues").CUES)
