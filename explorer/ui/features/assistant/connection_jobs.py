"""Engine jobs for the settings. A keyring may wait for a password and a server may hang, so neither gets a thread."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.llm.checking import Checked
    from explorer.llm.connections import Connection

_TYPED_KEY = "GRAPHRAG_EXPLORER_TYPED_KEY"


def keyring_state(workspace: object, emit: Emit, connection: "Connection | None") -> tuple[bool, bool]:
    """Whether there is a keyring, and whether it holds this connection's key."""
    import keyring

    from explorer.llm.keys import USUAL_VARIABLES, find_key

    if keyring.get_keyring().priority <= 0:
        return False, False
    if connection is None:
        return True, False
    with _variable(USUAL_VARIABLES[connection.provider], ""):
        return True, bool(find_key(connection.changed(key_variable="")))


def list_models(workspace: object, emit: Emit, connection: "Connection", key: str) -> list[str]:
    from explorer.llm import checking

    with _keyed(connection, key) as keyed:
        return checking.list_models(keyed)


def check(workspace: object, emit: Emit, connection: "Connection", key: str) -> "Checked":
    from explorer.llm.checking import check_connection

    with _keyed(connection, key) as keyed:
        checked = check_connection(keyed, emit)
    return replace(checked, connection=connection.changed(relayed_to=checked.connection.relayed_to))


def save(workspace: object, emit: Emit, connection: "Connection", key: str, forget: bool) -> None:
    from explorer.llm.keys import save_connection

    save_connection(connection, key, forget=forget)


def remove(workspace: object, emit: Emit, name: str) -> None:
    from explorer.llm.keys import remove_connection

    remove_connection(name)


@contextmanager
def _keyed(connection: "Connection", key: str) -> Iterator["Connection"]:
    """A key that has been typed can be tried before it is stored."""
    with _variable(_TYPED_KEY, key):
        yield connection.changed(key_variable=_TYPED_KEY) if key else connection


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
