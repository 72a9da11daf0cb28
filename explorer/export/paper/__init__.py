"""A `Paper` as DOCX, HTML or Markdown, by the file's ending. It has come through the gate."""

from collections.abc import Callable, Iterable
from pathlib import Path

from explorer.errors import InputError
from explorer.export.files import write_files
from explorer.export.paper.html import html
from explorer.export.paper.markdown import markdown
from explorer.model.paper import Paper


def _docx(paper: Paper) -> bytes:
    from explorer.export.paper.word import docx

    return docx(paper)


_WRITERS: dict[str, Callable[[Paper], Iterable[str] | bytes]] = {
    ".docx": _docx,
    ".html": html,
    ".htm": html,
    ".md": markdown,
    ".markdown": markdown,
}


def check_ending(out: Path) -> None:
    if out.suffix.lower() not in _WRITERS:
        raise InputError("A report or a dossier is written as .docx, .html or .md, and {path} is none.", path=out)


def write_paper(paper: Paper, out: Path) -> None:
    check_ending(out)
    write_files({out: _WRITERS[out.suffix.lower()](paper)})
