"""The command line. Each module adds its commands with `register`, and imports heavy things only when they run."""

import logging
import multiprocessing
import os
import sys

import typer

from explorer.cli import (
    ask,
    chats,
    conflicts,
    connections,
    coverage,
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
    storage,
)
from explorer.cli.output import note, use_utf8
from explorer.errors import ExplorerError
from explorer.logs import start_logging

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
    mcp,
    edit,
    findings,
    export,
    dossier,
    coverage,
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


def main() -> None:
    multiprocessing.freeze_support()
    use_utf8()
    log = start_logging()
    try:
        if sys.argv[1:] in ([], ["gui"]):
            # Building the commands takes as long as opening the window.
            from explorer.ui.app import run

            sys.exit(run(None, None))
        # On Windows, `--exclude "*.eml"` would otherwise become the names of the files in the current folder.
        app(prog_name="graphrag-explorer", windows_expand_args=False)
    except ExplorerError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        logging.getLogger(__name__).exception("Unexpected failure")
        note(f"Error: unexpected {type(error).__name__}: {error}" + (f". Details are in {log}" if log else ""))
        sys.exit(1)
