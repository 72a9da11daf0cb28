"""Where the reader joins the window."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from explorer.model.graph import Quote
from explorer.ui.features.reader import jobs
from explorer.ui.features.reader.panel import Reader, Spot
from explorer.ui.locale import tr
from explorer.ui.shell.desk import Command, Page
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.workspace import Workspace


def install(shell: Shell) -> None:
    reader = Reader(shell)

    def open_at(quote: Quote) -> None:
        keeps_text = bool(reader.spot and reader.spot.as_text and reader.spot.quote.document == quote.document)
        with shell.desk.history.step():
            reader.go_to(Spot(quote, as_text=keeps_text))
            shell.show_panel("source")

    def remembered() -> dict[str, Any] | None:
        if not (spot := reader.here()):
            return None
        where = {name: getattr(spot.quote, name) for name in ("document", "page", "start", "end")}
        stamp = spot.stamp or (reader.reading.document.stamp if reader.reading else "")
        return {"quote": where, "scroll": spot.scroll, "as_text": spot.as_text, "stamp": stamp}

    def resume(saved: dict[str, Any]) -> None:
        reader.go_to(Spot(Quote(**saved["quote"], text=""), saved["scroll"], saved["as_text"], saved["stamp"]))

    def has_pdfs(workspace: "Workspace") -> bool:
        return any(document.path.lower().endswith(".pdf") for document in workspace.status())

    def warm_up() -> None:
        """So that the first page does not wait for a process to start."""
        shell.read(has_pdfs, lambda has: has and shell.run(jobs.warm_up, engine=jobs.PAGES, failed=lambda error: None))

    commands: dict[Command, Callable[[], object]] = {
        "find": reader.find_words,
        "zoom_in": partial(reader.zoom, 1.2),
        "zoom_out": partial(reader.zoom, 1 / 1.2),
        "fit": partial(reader.zoom, None),
    }
    shell.add_page("source", Page(tr("Document"), "file", reader, commands, reader.here, reader.go_to), "Alt+4")
    shell.session.keep("reader", remembered, resume)
    shell.quote_requested.connect(open_at)
    shell.workspace_changed.connect(partial(reader.go_to, None))
    shell.workspace_changed.connect(warm_up)
