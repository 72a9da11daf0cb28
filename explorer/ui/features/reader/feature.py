"""Where the reader joins the window."""

from collections.abc import Callable
from functools import partial
from typing import Any

from explorer.model.evidence import Document
from explorer.model.graph import Quote
from explorer.ui.features.reader import jobs
from explorer.ui.features.reader.panel import Reader, Spot
from explorer.ui.locale import tr
from explorer.ui.shell.desk import Command, Page
from explorer.ui.shell.shell import Shell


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

    def surveyed(found: tuple[bool, dict[str, Document]]) -> None:
        has_pdfs, concealing = found
        shell.state.concealing.set(concealing)
        if has_pdfs:
            # So that the first page does not wait for a process to start.
            shell.run(jobs.warm_up, engine=jobs.PAGES, failed=lambda error: None)

    def survey() -> None:
        shell.run(jobs.survey, engine="graph", done=surveyed, failed=lambda error: None, key="reader survey")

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
    shell.data_changed.connect(survey)
