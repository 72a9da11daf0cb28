"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.errors import InputError
from explorer.model.graph import Quote
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.page_images import PageImage

_TEXT_REACH = 6_000


@dataclass(frozen=True)
class TextAround:
    """A stretch of a document in three parts.

    `earlier` and `later` are the offsets of its ends, where the text goes on. `moved` says that the quote's words are
    no longer in the document.
    """

    before: str
    quote: str
    after: str
    earlier: int | None
    later: int | None
    moved: bool
    file: Path | None


def read_around(workspace: "Workspace", emit: Emit, quote: Quote) -> TextAround:
    text = workspace.graph.text(quote.document)
    start = quote.start if text[quote.start : quote.end] == quote.text else text.find(quote.text)
    moved = start < 0
    start, end = (0, 0) if moved else (start, start + len(quote.text))
    low, high = max(0, start - _TEXT_REACH), end + _TEXT_REACH
    file = workspace.source_file(quote.document)
    return TextAround(
        text[low:start], text[start:end], text[end:high], low or None, high if high < len(text) else None, moved, file
    )


def render_page(
    workspace: "Workspace", emit: Emit, file: Path, page: int, width: int, quote: str, before: str, seek: bool
) -> "PageImage":
    from explorer.workspace.page_images import page_image

    if not file.is_file():
        raise InputError("{file} is no longer there.", file=file)
    image = page_image(file, page, width, quote, before)
    if quote and not image.boxes and seek and page < image.pages:
        # A hit knows only the page on which its passage begins.
        following = page_image(file, page + 1, width, quote, before)
        return following if following.boxes else image
    return image
