"""What every reader is given, the limits it works within, and how it declines a file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import BinaryIO

from explorer.model.parsed import State

MB = 1024 * 1024
MAX_FILE_BYTES = 1024 * MB
MAX_TEXT_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 400 * MB
MAX_ATTACHMENT_DEPTH = 10
MAX_NESTING = 200


class Refusal(Exception):
    """A file that gives no text. The reason names the cause and the remedy."""

    def __init__(self, state: State, reason: str) -> None:
        super().__init__(reason)
        self.state: State = state
        self.reason = reason

    @classmethod
    def over_limit(cls, what: str, limit: int) -> "Refusal":
        return cls("too_large", f"{what} is over the limit of {limit // MB:,} MB. Split it into smaller files.")

    @classmethod
    def too_deep(cls) -> "Refusal":
        return cls("too_large", f"Its content is nested over {MAX_NESTING} levels deep. Save it as PDF or plain text.")

    @classmethod
    def locked(cls) -> "Refusal":
        return cls("locked", "The file is protected by a password. Open it and save a copy without one.")

    @classmethod
    def damaged(cls, detail: str) -> "Refusal":
        return cls("failed", f"The file is damaged or incomplete ({detail}). Copy it again, or open and re-save it.")


@dataclass(frozen=True, slots=True)
class Source:
    """A file or an attachment. `depth` counts the messages around it; `charset` is what they declare for it."""

    name: str
    stream: BinaryIO
    size: int
    alive: Callable[[], None]
    depth: int = 0
    charset: str | None = None

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower().strip()

    def whole(self) -> bytes:
        """The bytes of a format that is held in memory at once."""
        if self.size > MAX_TEXT_BYTES:
            raise Refusal.over_limit("The file", MAX_TEXT_BYTES)
        self.stream.seek(0)
        return self.stream.read()
