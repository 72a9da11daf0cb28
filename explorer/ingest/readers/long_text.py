"""A text too long for one document. Its analysis takes forty times its size in memory, so its parts become members."""

from functools import partial
from pathlib import PurePath

from explorer.ingest.readers.source import MAX_LINES, MAX_MEMBER_BYTES, Refusal, Source

PART_CHARACTERS = 5_000_000
MAX_LINES_IN_PARTS = 10 * MAX_LINES
_BREAKS = ("\n\n", "\f", "\n", ". ", "。", " ")


def attach_parts(source: Source, text: str) -> None:
    """Each cut depends only on the text before it, so adding to the end changes only the last part."""
    if text.count("\n") > MAX_LINES_IN_PARTS:
        raise Refusal.too_long(MAX_LINES_IN_PARTS, MAX_MEMBER_BYTES)

    def load(start: int, end: int) -> bytes:
        # The pages before a part stand in it as empty ones, so that its own keep their numbers.
        return ("\f" * text.count("\f", 0, start) + text[start:end]).encode("utf-8-sig")

    start, number = 0, 1
    while start < len(text):
        end = _end_of_part(text, start)
        source.attach(f"{PurePath(source.name).stem}, part {number}.txt", partial(load, start, end))
        start, number = end, number + 1


def _end_of_part(text: str, start: int) -> int:
    end = start + PART_CHARACTERS
    while text.count("\n", start, end) > MAX_LINES:
        end = (start + end) // 2
    if end >= len(text):
        return len(text)
    places = ((text.rfind(mark, (start + end) // 2, end), mark) for mark in _BREAKS)
    return next((at + len(mark) for at, mark in places if at >= 0), end)
