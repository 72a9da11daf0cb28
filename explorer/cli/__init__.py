"""The command line."""

import gc
import logging
import os
import sys
from functools import cache
from importlib import import_module
from types import ModuleType

from explorer.cli.output import note, use_utf8
from explorer.errors import ExplorerError
from explorer.logs import start_logging


def main() -> None:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    use_utf8()
    log = start_logging()
    try:
        if sys.argv[1:] in ([], ["gui"]):
            # Building the commands takes as long as opening the window.
            sys.exit(_loaded("explorer.ui.app").run(None, None))
        app = _loaded("explorer.cli.commands").app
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


@cache
def _loaded(module: str) -> ModuleType:
    """What modules make lasts as long as the program, so looking for garbage in it only slows the start."""
    gc.disable()
    try:
        return import_module(module)
    finally:
        gc.freeze()
        gc.enable()
