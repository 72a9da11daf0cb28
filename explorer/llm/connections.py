"""How to reach an LLM, and the connections that the user has saved."""

import ipaddress
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from explorer.errors import InputError, invalid_fields
from explorer.settings import app_folder

ProviderName = Literal["ollama", "openai", "gigachat"]

DEFAULT_ADDRESSES: dict[str, str] = {
    "ollama": "http://127.0.0.1:11434",
    "openai": "https://api.openai.com/v1",
    "gigachat": "https://api.giga.chat/v1",
}
_AZURE_QUERY = re.compile(r"api-version=[\w.-]{1,30}")


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def checked_address(address: str) -> str:
    if not (address := address.strip().rstrip("/")):
        return ""
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not address.isprintable() or " " in address:
        raise InputError("A server's address looks like http://127.0.0.1:11434 or https://example.com/v1.")
    if parts.username or parts.password or parts.fragment or (parts.query and not _AZURE_QUERY.fullmatch(parts.query)):
        raise InputError("A server's address must hold no password and no query. Give the key separately.")
    return address


class Connection(BaseModel):
    """A server, a model and its settings. It never holds a key, and a setting left as None is the server's own.

    `key_variable` names an environment variable that holds the key. `relayed_to` is the host behind a local
    Ollama's cloud model, as a test of the connection found it. `timeout` is the longest silence, in seconds.
    `auth_url` and `scope` are GigaChat's.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)

    name: str = Field(default="", pattern=r"^(\w([\w .-]*\w)?)?$", max_length=60)
    provider: ProviderName = "ollama"
    model: str = ""
    base_url: str = ""
    context_length: int = Field(default=8192, ge=512)
    max_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=0.2, ge=0, le=2)
    top_k: int | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, ge=0, le=1)
    min_p: float | None = Field(default=None, ge=0, le=1)
    repeat_penalty: float | None = Field(default=None, gt=0)
    presence_penalty: float | None = Field(default=None, ge=-2, le=2)
    frequency_penalty: float | None = Field(default=None, ge=-2, le=2)
    seed: int | None = None
    stop: tuple[str, ...] = ()
    think: bool = False
    reasoning_effort: str = Field(default="", pattern=r"^[a-z]{0,12}$")
    native_tools: bool = True
    timeout: float = Field(default=300.0, gt=0)
    retries: int = Field(default=2, ge=0, le=10)
    key_variable: str = Field(default="", pattern=r"^([A-Za-z_][A-Za-z0-9_]*)?$")
    ca_bundle_file: str = ""
    auth_url: str = ""
    scope: str = ""
    relayed_to: str = ""

    @model_validator(mode="wrap")
    @classmethod
    def _explain_faults(cls, settings: Any, validate: Callable[[Any], Self]) -> Self:
        try:
            return validate(settings)
        except ValidationError as error:
            raise InputError("The connection cannot be used. {faults}", faults=invalid_fields(error)) from None

    def changed(self, **settings: Any) -> Self:
        """A key variable stays with its server, unless it is named again."""
        moved = any(
            settings.get(key, getattr(self, key)) != getattr(self, key) for key in ("provider", "model", "base_url")
        )
        changed = self.model_validate(self.model_dump() | ({"relayed_to": ""} if moved else {}) | settings)
        if (changed.server, changed.auth_url) != (self.server, self.auth_url) and "key_variable" not in settings:
            return changed.model_copy(update={"key_variable": ""})
        return changed

    @field_validator("base_url", "auth_url")
    @classmethod
    def _check_address(cls, address: str) -> str:
        return checked_address(address)

    @model_validator(mode="after")
    def _check_query(self) -> Self:
        if urlsplit(self.auth_url).query or (urlsplit(self.base_url).query and self.provider != "openai"):
            raise InputError("An address with api-version is Azure's. Choose the OpenAI-compatible provider for it.")
        return self

    @model_validator(mode="after")
    def _check_room(self) -> Self:
        if self.prompt_tokens < 256:
            raise InputError("The output length leaves no room for a question: lower it or raise the context length.")
        return self

    @property
    def address(self) -> str:
        return self.base_url or DEFAULT_ADDRESSES[self.provider]

    @property
    def server(self) -> str:
        address = urlsplit(self.address)
        return f"{address.scheme}://{address.netloc}"

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""

    @property
    def reply_tokens(self) -> int:
        return self.max_tokens or min(4096, self.context_length // 4)

    @property
    def prompt_tokens(self) -> int:
        return self.context_length - self.reply_tokens

    @property
    def is_loopback(self) -> bool:
        return is_this_machine(self.host)

    @property
    def is_cloud_model(self) -> bool:
        """Whether an Ollama has the model run by its cloud service, even when that Ollama is on this machine."""
        by_name = self.model.lower().endswith((":cloud", "-cloud")) or self.host == "ollama.com"
        return self.provider == "ollama" and (by_name or bool(self.relayed_to))

    @property
    def is_remote(self) -> bool:
        """Whether what is sent leaves this machine."""
        return not self.is_loopback or self.is_cloud_model

    @property
    def destination(self) -> str:
        """Where text goes, as a phrase to show before sending."""
        if not self.is_remote:
            return f"{self.model} at {self.address}, on this machine"
        relay = f", which passes it to {self.relayed_to or 'the Ollama cloud'}" if self.is_loopback else ""
        return f"{self.model} at {self.address}{relay}: the text leaves this machine"


class Connections:
    """The saved connections, in one JSON file that all workspaces share."""

    def __init__(self) -> None:
        self.path = app_folder("config") / "connections.json"
        self._lock = FileLock(self.path.with_suffix(".lock"))

    def all(self) -> list[Connection]:
        return sorted(self._read()[0].values(), key=lambda connection: connection.name.casefold())

    def find(self, name: str) -> Connection | None:
        return self._read()[0].get(name)

    def get(self, name: str) -> Connection:
        saved = self._read()[0]
        if name not in saved:
            raise InputError(
                "No connection is named {name}. Saved: {known}.", name=name, known=", ".join(sorted(saved)) or "none"
            )
        return saved[name]

    def default(self) -> Connection | None:
        saved, default = self._read()
        return saved.get(default)

    def save(self, connection: Connection, *, make_default: bool = False) -> None:
        """Add or replace by name. The first one saved becomes the default."""
        if not connection.name:
            raise InputError("A connection needs a name to be saved.")
        with self._lock:
            saved, default = self._read()
            default = connection.name if make_default or not saved else default
            self._write(saved | {connection.name: connection}, default)

    def remove(self, name: str) -> Connection:
        """No other becomes the default in its place: that one might be remote."""
        with self._lock:
            removed = self.get(name)
            saved, default = self._read()
            del saved[name]
            self._write(saved, "" if default == name else default)
        return removed

    def _read(self) -> tuple[dict[str, Connection], str]:
        try:
            stored = json.loads(self.path.read_text(encoding="utf-8-sig"))
            # A later release may have written settings that this one does not know.
            saved = [
                Connection(**{name: settings[name] for name in settings.keys() & Connection.model_fields})
                for settings in stored["connections"]
            ]
            return {connection.name: connection for connection in saved}, str(stored.get("default", ""))
        except FileNotFoundError:
            return {}, ""
        except (OSError, ValueError, TypeError, KeyError, AttributeError, InputError) as error:
            raise InputError(
                "The saved connections in {path} cannot be read: {cause}", path=self.path, cause=error
            ) from error

    def _write(self, saved: dict[str, Connection], default: str) -> None:
        stored = [connection.model_dump(mode="json", exclude_defaults=True) for connection in saved.values()]
        write_settings(self.path, {"default": default, "connections": stored})


def write_settings(path: Path, settings: object) -> None:
    """The file is replaced whole, or not at all."""
    draft = path.with_suffix(".new")
    try:
        draft.write_text(json.dumps(settings, ensure_ascii=False, indent=2), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise InputError(
            "The connections cannot be saved to {path}: {cause}.", path=path, cause=error.strerror
        ) from error
