"""Each module adds its commands with `register`, and imports heavy things only when they run."""

import typer

from explorer.cli import (
    ask,
    bot,
    chats,
    conflicts,
    connections,
    coverage,
    diagnose,
    doctor,
    dossier,
    edit,
    evaluate,
    export,
    find,
    findings,
    grid,
    gui,
    ingest,
    mcp,
    refine,
    search,
    services,
    storage,
)

COMMAND_MODULES = [
    gui,
    ingest,
    search,
    find,
    grid,
    ask,
    chats,
    evaluate,
    refine,
    conflicts,
    connections,
    services,
    bot,
    mcp,
    edit,
    findings,
    export,
    dossier,
    coverage,
    diagnose,
    storage,
    doctor,
]

app = typer.Typer(
    name="graphrag-explorer",
    help="Turn a folder of documents into a graph that you can browse, search and quote. No command opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in COMMAND_MODULES:
    module.register(app)
