"""Passwords live in the environment or the system keyring, never in our files."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field

from explorer.errors import WorkspaceError
from explorer.settings import APP_NAME
from explorer.store.neo4j.address import Address

DEFAULT_USERNAME = "neo4j"
_TYPED = "GRAPHRAG_EXPLORER_SIGN_INS"
"""In this process's environment, which is how its child processes come to know them."""


class SignInError(WorkspaceError):
    """The server wants another user name or password."""


@dataclass(frozen=True, slots=True)
class Credentials:
    username: str
    password: str = field(repr=False)


def find_credentials(address: Address) -> Credentials | None:
    """Those typed since the program started, else the environment's, else the keyring's."""
    if typed := _typed().get(address.server):
        return Credentials(*typed)
    if password := os.environ.get("NEO4J_PASSWORD"):
        return Credentials(os.environ.get("NEO4J_USERNAME") or DEFAULT_USERNAME, password)
    import keyring

    with suppress(Exception):  # Each platform's backend fails in its own way.
        if saved := keyring.get_password(APP_NAME, _account(address)):
            return Credentials(*json.loads(saved))
    return None


def remember_credentials(address: Address, credentials: Credentials) -> bool:
    """Returns whether the keyring took them. If not, they last until the program ends."""
    import keyring

    pair, saved = [credentials.username, credentials.password], False
    with suppress(Exception):
        keyring.set_password(APP_NAME, _account(address), json.dumps(pair))
        saved = True
    if not saved or os.environ.get("NEO4J_PASSWORD") or address.server in _typed():
        os.environ[_TYPED] = json.dumps(_typed() | {address.server: pair})
    return saved


def _typed() -> dict[str, list[str]]:
    typed: dict[str, list[str]] = json.loads(os.environ.get(_TYPED, "{}"))
    return typed


def _account(address: Address) -> str:
    """With the scheme in it, so that a password saved for TLS is never sent in the clear."""
    return f"neo4j {address.server}"
