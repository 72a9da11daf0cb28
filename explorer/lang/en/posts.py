"""Job titles: "Senior Vice President and Chief Accounting Officer" is a post, and no word of it is a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.lang.en.forms import FUNCTIONS, RANKS
from explorer.lang.en.tokens import Line, is_common
from explorer.lang.en.vocabulary import LEGAL_FORMS
from explorer.lang.word_lists import listed

_HEADS = listed("""officer president director chairman chairwoman chairperson chair manager counsel secretary treasurer
    controller comptroller vp evp svp ceo cfo coo cto cio cmo executive partner""")
_TASKS = listed("""advisory compensation governance leadership nominating nomination remuneration steering supervisory
    joint and""")
_BOARDS = listed("directors trustees managers")
_LONGEST = 8
_CHIEF = re.compile(r"[CFnjg,a;]{0,7}")


class Post(NamedTuple):
    """Words `first` up to `head`, inclusive, and then its department up to `end`."""

    first: int
    head: int
    end: int


def posts_in(line: Line) -> Iterator[Post]:
    words = [word.lower().removeprefix("ex-").removeprefix("co-") for word in line.words]
    if _HEADS.isdisjoint(words):
        return
    reached = 0
    for head, word in enumerate(words):
        following = line.word(head + 1).lower()
        is_modifier = following in _HEADS or (word in RANKS and (following in RANKS or following in FUNCTIONS))
        if word not in _HEADS or head < reached or is_modifier or following in ("of's", "committee", "council"):
            continue
        first = _start(line, words, head, reached)
        if word not in ("executive", "partner", "counsel", "chair") or first < head:
            reached = _department_end(line, words, head)
            yield Post(first, head, reached)


def board_end(line: Line, first: int) -> int:
    """Where "Board of Directors" ends, or `first` if it does not start there. Every company has one."""
    words = [word.lower() for word in line.words[first : first + 3]]
    if words[:2] not in (["board", "of"], ["boards", "of"]):
        return first
    if words[-1] in _BOARDS:
        return first + 3
    return first if LEGAL_FORMS.isdisjoint(line.words[first : first + _LONGEST]) else first + 1


def is_inner_body(name: str) -> bool:
    """ "Audit Committee" and "Customer Service" name another thing in every company."""
    *kind, head = name.lower().split()
    is_unit = head in ("committee", "board", "team", "council", "service", "division") or head in FUNCTIONS
    return is_unit and all(word in RANKS | FUNCTIONS | _TASKS for word in kind) and kind[:1] != ["general"]


def _start(line: Line, words: list[str], head: int, floor: int) -> int:
    first = head
    if words[head] == "officer" and "chief" in words[max(floor, head - _LONGEST) : head]:
        chief = max(index for index in range(head) if words[index] == "chief")
        if _CHIEF.fullmatch(line.tags, chief + 1, head) and _HEADS.isdisjoint(set(words[chief:head]) - {"executive"}):
            first = chief
    while first > floor and (words[first - 1] in RANKS or words[first - 1] in FUNCTIONS):
        # The last word of "Norvik Group" or "Calder International" belongs to the name.
        ends_a_name = first > 1 and line.tags[first - 2 : first] == "CC" and not is_common(words[first - 2])
        if (ends_a_name and words[first - 1] not in ("chief", "vice", "senior", "executive")) or words[
            first - 1
        ] == "it":
            break
        first -= 1
    return first


def _department_end(line: Line, words: list[str], head: int) -> int:
    """Takes in ", Human Resources" or "of Sales and Marketing"."""
    end = index = head + 1
    if line.word(index) not in (",", "of", "for", "-", "–") or line.word(index + 1).lower() not in FUNCTIONS:
        return end
    is_whole = True
    for index in range(head + 2, min(head + 2 + _LONGEST, len(words))):
        if words[index] in _HEADS or words[index] in ("chief", "vice"):
            is_whole = words[index - 1] in ("and", "&") or words[index - 2] in ("and", "&")
            break
        if words[index] in FUNCTIONS:
            end = index + 1
        elif words[index] not in ("and", "&"):
            is_whole = line.tags[index] != "C" or end < index
            break
    return end if is_whole else head + 1
