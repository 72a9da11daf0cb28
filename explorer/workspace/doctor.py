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
from explorer.llm.model_files import cached_model, make_copyable
from explorer.messages import Message
from explorer.services import Service, Services
from explorer.settings import APP_NAME, DEFAULT_EMBEDDING_MODEL, app_folder

_LIBRARIES = ("PySide6-Essentials", "natasha", "onnxruntime", "tokenizers", "pypdfium2", "neo4j")
_EXTRAS = {
    "torch": ("sentence_transformers", "torch"),
    "gigachat": ("gigachat", "gigachat"),
    "mcp": ("mcp", "mcp"),
    "traces": ("opentelemetry.proto", "opentelemetry-proto"),
    "telegram": ("telegram", "python-telegram-bot"),
    "fast-graphrag": ("fast_graphrag", "fast-graphrag"),
}
"""Each with a module that it brings, and the distribution whose version is told."""
_OCR_LANGUAGES = ("eng", "rus", "chi_sim")


class Finding(NamedTuple):
    topic: str
    ok: bool
    detail: str


def diagnose(*, test_connections: bool = False) -> Iterator[Finding]:
    """Nothing touches the network unless the connections are to be tested."""
    python = f"Python {platform.python_version()}"
    yield Finding(Message("Version"), True, f"{_version(APP_NAME)}, {python}, {platform.platform()}")
    yield Finding(Message("Libraries"), True, ", ".join(f"{name} {_version(name)}" for name in _LIBRARIES))
    for extra, brought in _EXTRAS.items():
        yield _extra(extra, *brought)
    yield _embedding_model(DEFAULT_EMBEDDING_MODEL)
    yield _ocr()
    yield from _connections(test_connections)
    yield from _services(test_connections)
    yield Finding(Message("Settings"), True, str(app_folder("config")))
    yield Finding(Message("Workspaces"), True, str(app_folder("data")))
    yield Finding(Message("Logs"), True, str(app_folder("log")))


def _extra(name: str, module: str, distribution: str) -> Finding:
    with suppress(ModuleNotFoundError):
        if find_spec(module):
            return Finding(name, True, _version(distribution))
    if name == "fast-graphrag" and sys.version_info >= (3, 13):
        reason = Message("It needs Python 3.11 or 3.12. Its working directories can be read without it")
        return Finding(name, False, reason)
    return Finding(name, False, str(MissingExtraError.of(name, name)))


def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "?"


def _embedding_model(name: str) -> Finding:
    topic = Message("Embedding model")
    if not (folder := cached_model(name)):
        return Finding(topic, False, Message("{name} will be downloaded by the first ingest", name=name))
    make_copyable(folder)
    return Finding(topic, True, Message("{name} is in {folder}", name=name, folder=folder))


def _ocr() -> Finding:
    if program := find_tesseract():
        with suppress(OSError, subprocess.SubprocessError):
            listed = subprocess.run([program, "--list-langs"], capture_output=True, check=True, timeout=30).stdout
            missing = [language for language in _OCR_LANGUAGES if language.encode() not in listed.split()]
            lack = Message("{program} lacks data for {languages}", program=program, languages=missing)
            return Finding("OCR", not missing, lack if missing else program)
    return Finding("OCR", False, Message("Tesseract is not installed or does not run, so scans are not read"))


def _connections(test: bool) -> Iterator[Finding]:
    try:
        saved = Connections().all()
    except ExplorerError as error:
        yield Finding("LLM", False, str(error))
        return
    if not saved:
        yield Finding("LLM", False, Message("No connection is saved. Everything but written answers works without one"))
    for connection in saved:
        checked = check_connection(connection) if test else None
        detail = checked.message if checked else Message("{server} (not tested)", server=connection.destination)
        yield Finding(f"LLM {connection.name}", not checked or checked.ok, detail)


def _services(test: bool) -> Iterator[Finding]:
    """Those that are on."""
    try:
        services = Services().on(Service)
    except ExplorerError as error:
        yield Finding(Message("Outside services"), False, str(error))
        return
    for service in services:
        try:
            detail = service.test() if test else Message("{server} (not tested)", server=service.place)
        except ExplorerError as error:
            yield Finding(service.name, False, str(error))
        else:
            yield Finding(service.name, True, detail)
