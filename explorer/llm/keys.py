"""Keys live in the system keyring or the environment, never in our files."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from explorer.errors import InputError
from explorer.llm.connections import DEFAULT_ADDRESSES, Connection, Connections
from explorer.settings import APP_NAME

USUAL_VARIABLES = {"ollama": "OLLAMA_API_KEY", "openai": "OPENAI_API_KEY", "gigachat": "GIGACHAT_CREDENTIALS"}
_OWN_DOMAINS = {
    "ollama": (".ollama.com",),
    "openai": (".api.openai.com",),
    "gigachat": (".giga.chat", ".devices.sberbank.ru"),
}


def find_key(connection: Connection) -> str:
    """From the connection's own variable, the keyring or the provider's usual variable; empty if there is none."""
    if connection.key_variable:
        return key_in(connection.key_variable)
    if connection.name and (key := stored_key(_account(connection))):
        return checked_key(key)
    return checked_key(os.environ.get(usual_variable(connection), ""))


def key_in(variable: str) -> str:
    if key := os.environ.get(variable):
        return checked_key(key)
    raise InputError("The key should be in the variable {name}, which is not set.", name=variable)


def usual_variable(connection: Connection) -> str:
    """Its key was given for the provider's own servers. For any other there is no usual variable."""
    addresses = map(urlsplit, filter(None, (connection.address, connection.auth_url)))
    domains = _OWN_DOMAINS[connection.provider]
    is_own = all(each.scheme == "https" and f".{each.hostname}".endswith(domains) for each in addresses)
    is_default = connection.address == DEFAULT_ADDRESSES[connection.provider] and not connection.auth_url
    return USUAL_VARIABLES[connection.provider] if is_own or is_default else ""


def save_connection(connection: Connection, key: str = "", *, forget: bool = False, make_default: bool = False) -> None:
    """If `key` cannot be kept, nothing is saved. The earlier key goes on `forget`, or if it is another server's."""
    saved = Connections()
    earlier = saved.find(connection.name)
    if key:
        store_key(_account(connection), key)
    saved.save(connection, make_default=make_default)
    if earlier and (not same_server(earlier, connection) or (forget and not key)):
        forget_key(_account(earlier))


def remove_connection(name: str) -> None:
    forget_key(_account(Connections().remove(name)))


def same_server(one: Connection, other: Connection) -> bool:
    return one.server == other.server


def store_key(account: str, key: str) -> None:
    import keyring

    key = checked_key(key)
    try:
        keyring.set_password(APP_NAME, account, key)
    except Exception as error:  # Each platform's backend fails in its own way.
        raise InputError(
            "The system keyring is not available, so the key was not saved. "
            "Put it in an environment variable, and give the connection that variable's name."
        ) from error


def forget_key(account: str) -> None:
    import keyring

    with suppress(Exception):
        keyring.delete_password(APP_NAME, account)


def stored_key(account: str) -> str:
    import keyring

    with suppress(Exception):
        return keyring.get_password(APP_NAME, account) or ""
    return ""


def _account(connection: Connection) -> str:
    """With the server in it, so that a key does not follow its connection to another address."""
    return f"llm {connection.name} {connection.server}"


def checked_key(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("The key holds characters that no key has. Copy it again.")
    return key
