"""What this installation has and lacks."""

import platform
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from typing import NamedTuple

from explorer.errors import ExplorerError, MissingExtraError
from explorer.ingest.readers.ocr import find_tesseract
from explorer.llm.checking import check_connection
from explorer.llm.connections import Connections
from explorer.llm.model_files import cached_model
from explorer.settings import APP_NAME, DEFAULT_EMBEDDING_MODEL, app_folder

_LIBRARIES = ("PySide6-Essentials", "natasha", "onnxruntime", "sentence-transformers", "torch", "pypdfium2")
_EXTRAS = {"neo4j": "neo4j", "gigachat": "gigachat", "mcp": "mcp", "fast-graphrag": "fast_graphrag"}
_OCR_LANGUAGES = ("eng", "rus", "chi_sim")


class Finding(NamedTuple):
    topic: str
    ok: bool
    detail: str


def diagnose(*, test_connections: bool = False) -> Iterator[Finding]:
    """Nothing touches the network unless the connections are to be tested."""
    yield Finding("Version", True, f"{_version(APP_NAME)} on Python {platform.python_version()}, {platform.platform()}")
    yield Finding("Libraries", True, ", ".join(f"{name} {_version(name)}" for name in _LIBRARIES))
    for extra, module in _EXTRAS.items():
        yield _extra(extra, module)
    folder = cached_model(DEFAULT_EMBEDDING_MODEL)
    where = f"is in {folder}" if folder else "will be downloaded by the first ingest"
    yield Finding("Embedding model", bool(folder), f"{DEFAULT_EMBEDDING_MODEL} {where}")
    yield _ocr()
    yield from _connections(test_connections)
    for topic, kind in (("Settings", "config"), ("Workspaces", "data"), ("Logs", "log")):
        yield Finding(topic, True, str(app_folder(kind)))  # type: ignore[arg-type]


def _extra(name: str, module: str) -> Finding:
    if find_spec(module):
        return Finding(name, True, _version(name))
    if name == "fast-graphrag" and sys.version_info >= (3, 13):
        return Finding(name, False, "It needs Python 3.11 or 3.12. Its working directories can be read without it")
    return Finding(name, False, str(MissingExtraError.of("It", name)))


def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "(absent)"


def _ocr() -> Finding:
    if program := find_tesseract():
        with suppress(OSError, subprocess.SubprocessError):
            listed = subprocess.run([program, "--list-langs"], capture_output=True, check=True, timeout=30).stdout
            missing = [language for language in _OCR_LANGUAGES if language.encode() not in listed.split()]
            return Finding("OCR", not missing, program + (f" lacks data for {', '.join(missing)}" if missing else ""))
    return Finding("OCR", False, "Tesseract is not installed or does not run, so scans are marked needs_ocr")


def _connections(test: bool) -> Iterator[Finding]:
    try:
        saved = Connections().all()
    except ExplorerError as error:
        yield Finding("LLM", False, str(error))
        return
    if not saved:
        yield Finding("LLM", False, "No connection is saved. Everything but written answers works without one")
    for connection in saved:
        checked = check_connection(connection) if test else None
        detail = checked.message if checked else f"{connection.destination} (not tested)"
        yield Finding(f"LLM {connection.name}", not checked or checked.ok, detail)
