"""Reasoning that a model writes into its reply between <think> tags, told apart as the reply streams."""

import re
from collections.abc import Iterator

from explorer.model.answer import Event

_OPEN, _CLOSE = ("<think>", "<thinking>"), ("</think>", "</thinking>")
_CLOSING = re.compile("|".join(_CLOSE))


class ThinkingSplitter:
    """Some chat templates write the opening tag themselves, so a closing tag alone also ends the reasoning."""

    def __init__(self) -> None:
        self.text = ""
        self.reasoning = ""
        self._held = ""
        self._inside = False
        self._settled = False

    def add_reasoning(self, piece: str) -> Iterator[Event]:
        """Reasoning that the server has set apart itself. Tags in its answer are then just text."""
        self._settled = self._settled or bool(piece)
        yield from self._think(piece)

    def add_text(self, piece: str) -> Iterator[Event]:
        held, self._held = self._held + piece, ""
        if self._settled:
            yield from self._say(held)
            return
        if not (self.text or self._inside):
            held = held.lstrip()
            if held.startswith(_OPEN):
                held, self._inside = held.partition(">")[2], True
        if closing := _CLOSING.search(held):
            if mistaken := self.text:
                self.text = ""
                yield Event("reset")
            self._inside, self._settled = False, True
            yield from self._think(mistaken + held[: closing.start()])
            yield from self._say(held[closing.end() :])
            return
        start = held.rfind("<")
        if start >= 0 and any(tag.startswith(held[start:]) for tag in _OPEN + _CLOSE):
            held, self._held = held[:start], held[start:]
        yield from self._think(held) if self._inside else self._say(held)

    def finish(self) -> Iterator[Event]:
        held, self._held = self._held, ""
        yield from self._think(held) if self._inside else self._say(held)

    def _say(self, piece: str) -> Iterator[Event]:
        if piece := piece if self.text else piece.lstrip():
            self.text += piece
            yield Event("text", piece)

    def _think(self, piece: str) -> Iterator[Event]:
        if piece:
            self.reasoning += piece
            yield Event("reasoning", piece)
