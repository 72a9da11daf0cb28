"""The log file, in the platform's usual place."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from explorer.settings import app_folder


def start_logging() -> Path | None:
    """Send warnings, ours and the libraries', to the log file and not to the terminal. Returns the file."""
    handler: logging.Handler
    try:
        file = app_folder("log") / "explorer.log"
        handler = RotatingFileHandler(file, maxBytes=1_000_000, backupCount=2, encoding="utf-8", errors="replace")
    except OSError:
        file, handler = None, logging.NullHandler()
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.captureWarnings(True)
    return file
