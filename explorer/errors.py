"""Failures that a user can act on. Each message says what happened and, where possible, what to do."""

import re
import sys
from typing import TYPE_CHECKING

from explorer.messages import Message

if TYPE_CHECKING:
    from pydantic import ValidationError


class ExplorerError(Exception):
    """Base of every expected failure. Front ends show the message with no traceback.

    It takes a message, or a template and its values: `InputError("No file {path}.", path=path)`.
    """

    def __init__(self, template: str = "", /, **values: object) -> None:
        super().__init__(template if isinstance(template, Message) else Message(template, **values))


class InputError(ExplorerError):
    """A path, name, setting or profile that cannot be used."""


class WorkspaceError(ExplorerError):
    """A workspace that cannot be opened, read or written."""


class DamagedWorkspaceError(WorkspaceError):
    """Its file is corrupt. What can still be read may be salvaged."""


class WorkspaceBusyError(WorkspaceError):
    """Another writer holds the workspace."""


class ModelError(ExplorerError):
    """An embedding model or an LLM that is unavailable or failed."""


class EmbeddingModelChangedError(ModelError):
    """The workspace's vectors were made by another model. Nothing was done; re-embedding is the way on."""


class MissingExtraError(ExplorerError):
    """An optional feature that is not installed."""

    @classmethod
    def of(cls, feature: str, extra: str) -> "MissingExtraError":
        if getattr(sys, "frozen", False):
            return cls("{feature} is not part of this bundle. It needs an installation with Python.", feature=feature)
        # pip keeps the copy that is installed, however it came, and adds only what the extra needs.
        command = f'"{sys.executable}" -m pip install "graphrag-explorer[{extra}]"'
        return cls("{feature} is not installed. To add it, run: {command}", feature=feature, command=command)


class Cancelled(ExplorerError):
    """Raised from a progress callback to stop long work. What was finished stays."""


def invalid_fields(error: "ValidationError") -> str:
    """What pydantic found, in one line."""
    # A bad item is reported under the name of its list.
    faults = ((re.sub(r"\.\d+$", "", ".".join(map(str, fault["loc"]))), fault["msg"]) for fault in error.errors())
    return "; ".join(f"{field}: {fault}" if field else fault for field, fault in faults)


def first_line(error: BaseException) -> str:
    """A library's own account of a failure, short enough to go inside one of our messages."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
