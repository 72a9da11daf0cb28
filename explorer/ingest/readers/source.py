"""What every reader is given, the limits it works within, and how it declines a file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

from explorer.messages import Message
from explorer.model.parsed import State

MB = 1024 * 1024
MAX_FILE_BYTES = 1024 * MB
MAX_TEXT_BYTES = 30 * MB
MAX_MARKUP_BYTES = 100 * MB
MAX_UNPACKED_BYTES = 400 * MB
MAX_MEMBER_BYTES = 256 * MB
MAX_SOLID_BYTES = 1024 * MB
MAX_ARCHIVED_BYTES = 2048 * MB
MAX_ARCHIVED_FILES = 50_000
MAX_ATTACHMENT_DEPTH = 10
MAX_NESTING = 200
MAX_CELLS = 2_000_000
MAX_LINES = 500_000
MAX_CHARACTERS = 30_000_000


class Refusal(Exception):
    """A file that gives no text. The reason names the cause and the remedy."""

    def __init__(self, state: State, template: str, /, **values: object) -> None:
        self.state: State = state
        self.reason = Message(template, **values)
        super().__init__(self.reason)

    @staticmethod
    def over_limit(what: Message, limit: int) -> "Refusal":
        return Refusal(
            "too_large",
            "{what} is over the limit of {size:,} MB. Split it into smaller files.",
            what=what,
            size=limit // MB,
        )

    @staticmethod
    def too_long(lines: int = MAX_LINES, characters: int = MAX_CHARACTERS) -> "Refusal":
        return Refusal(
            "too_large",
            "It has over {lines:,} lines or {characters:,} characters. Split it into smaller files.",
            lines=lines,
            characters=characters,
        )

    @staticmethod
    def too_deep() -> "Refusal":
        return Refusal(
            "too_large",
            "Its content is nested over {depth} levels deep. Save it as PDF or plain text.",
            depth=MAX_NESTING,
        )

    @staticmethod
    def too_far_inside() -> "Refusal":
        return Refusal("too_large", "It is nested over {depth} deep. Save it apart.", depth=MAX_ATTACHMENT_DEPTH)

    @staticmethod
    def locked() -> "Refusal":
        return Refusal("locked", "The file is protected by a password. Open it and save a copy without one.")

    @staticmethod
    def damaged(detail: str) -> "Refusal":
        return Refusal(
            "failed",
            "The file is damaged or incomplete ({detail}). Copy it again, or open and re-save it.",
            detail=detail,
        )


class Allowance:
    """What all the archives in one file may unpack to together, however they are nested."""

    def __init__(self) -> None:
        self._bytes = self._files = 0

    def spend(self, size: int) -> None:
        self._bytes, self._files = self._bytes + size, self._files + 1
        if self._bytes > MAX_ARCHIVED_BYTES:
            raise Refusal.over_limit(Message("Unpacked, the file"), MAX_ARCHIVED_BYTES)
        if self._files > MAX_ARCHIVED_FILES:
            raise Refusal(
                "too_large", "It holds over {count:,} files. Unpack it into the folder.", count=MAX_ARCHIVED_FILES
            )


class Attachment(NamedTuple):
    """A file inside another. `load` may raise a `Refusal`, and works while the outer file is open."""

    name: str
    load: Callable[[], bytes]
    charset: str | None
    hidden: bool


@dataclass(frozen=True, slots=True)
class Source:
    """A file or an attachment. `depth` counts the files around it; `charset` is what they declare for it.

    Slow readers call `alive` after each page or batch of blocks, so that a caller can tell slow from stuck.
    """

    name: str
    stream: BinaryIO
    size: int
    alive: Callable[[], None]
    depth: int = 0
    charset: str | None = None
    attachments: list[Attachment] = field(default_factory=list)
    allowance: Allowance = field(default_factory=Allowance)

    def attach(
        self, name: str, content: bytes | Callable[[], bytes], charset: str | None = None, hidden: bool = False
    ) -> None:
        """Hand over a file that this one holds. It becomes a document of its own, after the reader has returned."""
        load = content if callable(content) else lambda: content
        self.attachments.append(Attachment(name, load, charset, hidden))

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower().strip()

    def whole(self, limit: int = MAX_MEMBER_BYTES) -> bytes:
        """The bytes of a format that is held in memory at once."""
        if self.size > limit:
            raise Refusal.over_limit(Message("The file"), limit)
        self.stream.seek(0)
        return self.stream.read()

    def whole_text(self) -> bytes:
        """The bytes of a format that is nearly all text, and so takes far more memory for its size."""
        if (data := self.whole(MAX_TEXT_BYTES)).count(b"\n") > MAX_LINES:
            raise Refusal.too_long()
        return data
