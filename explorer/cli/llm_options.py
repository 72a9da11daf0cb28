"""The flags by which any command names its LLM."""

import sys
from types import NoneType
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, get_args

import typer

from explorer.cli.options import assignments
from explorer.errors import InputError
from explorer.text import typed

if TYPE_CHECKING:
    from explorer.llm.connections import Connection

ConnectionOption = Annotated[
    str | None, typer.Option("--connection", "-c", metavar="NAME", help="A saved connection, if not the default one.")
]
ProviderOption = Annotated[
    Literal["ollama", "openai", "gigachat"] | None, typer.Option("--llm", help="The protocol that the server speaks.")
]
ModelOption = Annotated[str | None, typer.Option("--model", metavar="M", help="The model's name on the server.")]
BaseUrlOption = Annotated[
    str | None, typer.Option("--base-url", metavar="URL", help="The server, if not the provider's usual one.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting, such as temperature=0 or context_length=32768."),
]


def read_key() -> str:
    key: str = typer.prompt("Key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    if not key.strip():
        raise InputError("No key was given, so nothing was saved.")
    return key


class LlmFlags(NamedTuple):
    connection: ConnectionOption = None
    provider: ProviderOption = None
    model: ModelOption = None
    base_url: BaseUrlOption = None
    settings: SetOption = None

    def chosen(self) -> "Connection":
        """A named connection, a new one with --llm, or else the default; the other flags change it for this run."""
        from explorer.llm.connections import Connection, Connections

        name = self.connection
        chosen = Connections().get(typed(name)) if name else Connection() if self.provider else Connections().default()
        if chosen is None:
            raise InputError("No LLM is set up. Give --llm and --model, or save a connection with `connections add`.")
        return with_flags(chosen, self.provider, self.model, self.base_url, self.settings)


def with_flags(
    connection: "Connection", provider: str | None, model: str | None, base_url: str | None, settings: list[str] | None
) -> "Connection":
    fields = type(connection).model_fields
    known = sorted(fields.keys() - {"name", "provider", "model", "base_url", "relayed_to"})
    changes: dict[str, Any] = {}
    for key, value in assignments(settings, known):
        if key == "stop":
            changes[key] = (*changes.get(key, ()), value) if value else ()
        else:
            # Unset is the server's own value for a setting that can do without one, and our default for any other.
            optional = NoneType in get_args(fields[key].annotation)
            changes[key] = value or (None if optional else fields[key].default)
    flags = {"provider": provider, "model": model and typed(model), "base_url": base_url}
    return connection.changed(**changes, **{key: value for key, value in flags.items() if value is not None})
