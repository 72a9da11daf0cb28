"""Results go to standard output; progress and messages go to standard error."""

import io
import json
import re
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from explorer.errors import InputError
from explorer.model.evidence import Document, Passage, place
from explorer.model.graph import Quote, is_hidden
from explorer.progress import Progress, Report

SOME_FAILED = 3
"""The exit code of a command that did part of its work."""

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STAGES = {
    "scan": "Looking for files",
    "fetch": "Fetching pages",
    "read": "Reading",
    "graph": "Building the graph",
    "vectors": "Embedding",
    "facts": "Finding more facts",
}
_SECONDS_BETWEEN_LINES = 5


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def printable(text: str) -> str:
    """Text from a document or a model must not drive the terminal."""
    return _CONTROL.sub(" ", text)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def card_line(document: Document) -> str:
    """Its kind, number, date and parties."""
    dated = document.value("date")
    date = f"{document.date} (from the {dated.basis})" if dated and document.date else document.date
    names = "; ".join(f"{party.name} ({party.role})" if party.role else party.name for party in document.parties)
    return ", ".join(filter(None, (document.kind, document.number and f"no. {document.number}", date, names)))


def source_of(words: Quote | Passage, ledger: Mapping[str, Document]) -> str:
    return place(words.document, words.page) + ", hidden text" * is_hidden(words, ledger)


def say_json(value: object) -> None:
    """One line. Characters that some readers take for line ends are escaped."""
    line = json.dumps(value, ensure_ascii=False)
    print(re.sub("[\x7f-\x9f\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line), flush=True)


@contextmanager
def progress_display() -> Iterator[Report]:
    """A bar on a terminal, and a line now and then anywhere else."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    import rich.console
    import rich.progress as bars

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn()
    with bars.Progress(*columns, console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", visible=False)

        def report(progress: Progress) -> None:
            label = _label(progress)
            bar.update(task, description=label, completed=progress.done, total=progress.total or 1, visible=bool(label))

        yield report


def _label(progress: Progress) -> str:
    return _STAGES.get(progress.stage) or printable(progress.detail)


def _progress_lines() -> Report:
    last = time.monotonic()

    def report(progress: Progress) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_LINES and (label := _label(progress)):
            last = time.monotonic()
            note(f"{label}: {100 * progress.done // progress.total}%" if progress.total else label)

    return report


def require_yes(question: str) -> None:
    """No terminal and no answer is a no."""
    import typer

    with suppress(typer.Abort):
        if typer.confirm(question, err=True):
            return
    raise InputError("Nothing was done, because the answer was not yes. In a script, add --yes.")
