"""Which earlier turns of a chat may go with the next question."""

from collections.abc import Sequence

from explorer.gate import Gate
from explorer.model.chat import Turn


def withheld_turns(turns: Sequence[Turn], gate: Gate) -> tuple[str, ...]:
    """The ids of turns that drew on text which may not leave now, and of those that were shown such a turn."""
    withheld: list[str] = []
    for turn in turns:
        answer = turn.answer
        # A tool's notes, such as an entity's other names, have no source that could be checked.
        is_unknown = gate.clearance.within and answer.trace and not answer.drew_on and answer.strategy == "agent"
        was_shown_one = not set(withheld) <= set(turn.withheld)
        if is_unknown or was_shown_one or not gate.admits(answer.drew_on):
            withheld.append(turn.id)
    return tuple(withheld)
