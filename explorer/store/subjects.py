"""What a passage is about, judged from the passage alone. Every store indexes the same subjects."""

import re
from itertools import islice
from typing import NamedTuple

from explorer.lang import ANY
from explorer.lang.tokens import name_key
from explorer.model.evidence import Passage

LONGEST_SUBJECT = 12
"""In tokens, for one taken from the text."""

_BRACKETS = re.compile(r"\s*[(（][^()（）]*[)）]")
_CLAUSE_END = re.compile(rf"[,:;(（，：。\n]|\.\s|\s[—–-]\s|{ANY.grammar.copula}")
_OPENING_CHARACTERS, _OPENING_CLAUSES = 120, 3


class Subjects(NamedTuple):
    """Phrases. The `loose` ones are less certain."""

    main: tuple[str, ...] = ()
    loose: tuple[str, ...] = ()


def subjects_of(passage: Passage) -> Subjects:
    """Its own heading and its document's title or, if it has neither, the words before the first verb or stop.

    "Mercury (planet)" is also about Mercury, and "Salem, Oregon" loosely about Salem.
    """
    main: list[str] = []
    loose: list[str] = []
    headings = passage.heading.split(" › ") if passage.heading else []
    for index, heading in enumerate(headings):
        bare = _BRACKETS.sub("", heading)
        (main if index in (0, len(headings) - 1) else loose).extend((heading, bare))
        loose.append(bare.partition(",")[0])
    for end in islice(_CLAUSE_END.finditer(passage.text, 0, _OPENING_CHARACTERS), _OPENING_CLAUSES):
        (loose if headings or end[0] in ",，" else main).append(passage.text[: end.start()])
    keys = {text: name_key(text) for text in dict.fromkeys(main + loose)}
    usable = {text for text, key in keys.items() if key and (text in passage.heading or _is_short(key))}
    main_keys = dict.fromkeys(keys[text] for text in main if text in usable)
    loose_keys = dict.fromkeys(keys[text] for text in loose if text in usable and keys[text] not in main_keys)
    return Subjects(tuple(main_keys), tuple(loose_keys))


def _is_short(key: str) -> bool:
    return key.count(" ") < LONGEST_SUBJECT
