"""`connections`: the saved ways to reach an LLM."""

from typing import Annotated

import typer

from explorer.cli import llm_options
from explorer.cli.llm_options import LlmFlags, read_key, with_flags
from explorer.cli.options import JsonOption
from explorer.cli.output import note, say, say_json
from explorer.errors import InputError, ModelError
from explorer.text import typed

Name = Annotated[str, typer.Argument(metavar="NAME")]
OptionalName = Annotated[str | None, typer.Argument(metavar="[NAME]", help="A saved connection, if not the default.")]

connections = typer.Typer(help="Save, list and test connections to LLMs.", no_args_is_help=True)


def register(app: typer.Typer) -> None:
    app.add_typer(connections, name="connections")


@connections.command()
def add(
    name: Name,
    provider: llm_options.ProviderOption = None,
    model: llm_options.ModelOption = None,
    base_url: llm_options.BaseUrlOption = None,
    settings: llm_options.SetOption = None,
    key: Annotated[
        bool, typer.Option("--key", help="Read a key from the terminal or a pipe into the keyring.")
    ] = False,
    default: Annotated[bool, typer.Option("--default", help="Use it when no connection is named.")] = False,
) -> None:
    """Save a connection, or change a saved one."""
    from explorer.llm.connections import Connection, Connections
    from explorer.llm.keys import save_connection

    earlier = Connections().find(typed(name))
    if not (earlier or provider):
        raise typer.BadParameter("A new connection needs a provider.", param_hint="--llm")
    connection = with_flags(earlier or Connection(name=typed(name)), provider, model, base_url, settings)
    if key and connection.key_variable:
        raise InputError(
            f"The key is taken from {connection.key_variable}. To use the keyring, add --set key_variable="
        )
    save_connection(connection, read_key() if key else "", make_default=default)
    say(f"Saved {connection.name}: {connection.destination}.")


@connections.command("list")
def list_saved(as_json: JsonOption = False) -> None:
    """List the saved connections. A star marks the default."""
    from explorer.llm.connections import Connections

    saved, default = Connections().all(), Connections().default()
    if as_json:
        rows = [c.model_dump(mode="json") | {"remote": c.is_remote, "default": c == default} for c in saved]
        say_json({"connections": rows})
    else:
        lines = (f"{'*' if c == default else ' '} {c.name} ({c.provider}): {c.destination}" for c in saved)
        say("\n".join(lines) or "No connections yet.")


@connections.command()
def remove(name: Name) -> None:
    """Delete a connection and its key."""
    from explorer.llm.keys import remove_connection

    remove_connection(typed(name))
    say(f"Removed {typed(name)}.")


@connections.command()
def test(
    name: OptionalName = None,
    provider: llm_options.ProviderOption = None,
    model: llm_options.ModelOption = None,
    base_url: llm_options.BaseUrlOption = None,
    settings: llm_options.SetOption = None,
) -> None:
    """Have the model say a word. No document text is sent."""
    from explorer.llm.checking import check_connection
    from explorer.llm.connections import Connections

    connection = LlmFlags(name, provider, model, base_url, settings).chosen()
    checked = check_connection(connection)
    if checked.connection != connection and connection in Connections().all():
        Connections().save(checked.connection)
    if not checked.ok:
        raise ModelError(checked.message)
    say(checked.message)


@connections.command()
def models(
    name: OptionalName = None,
    provider: llm_options.ProviderOption = None,
    base_url: llm_options.BaseUrlOption = None,
    settings: llm_options.SetOption = None,
) -> None:
    """List the models that a server has."""
    from explorer.llm.checking import list_models

    names = list_models(LlmFlags(name, provider, None, base_url, settings).chosen())
    for model in names:
        say(model)
    if not names:
        note("The server has no models.")
