"""GraphRAG Explorer. The public API is the names in `__all__`, as docs/python.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.bot import TelegramBot
    from explorer.errors import Cancelled, ExplorerError
    from explorer.llm.connections import Connection
    from explorer.model.search import Filter
    from explorer.services import Services
    from explorer.workspace import Workspace

__all__ = ["Cancelled", "Connection", "ExplorerError", "Filter", "Services", "TelegramBot", "Workspace"]

_HOMES = {
    "Cancelled": "errors",
    "Connection": "llm.connections",
    "ExplorerError": "errors",
    "Filter": "model.search",
    "Services": "services",
    "TelegramBot": "bot",
    "Workspace": "workspace",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that child processes and `--help` start quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute '{name}'")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)
