"""`services`: the outside services that the user has set up, other than LLMs."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from explorer.cli.llm_options import read_key
from explorer.cli.options import JsonOption, YesOption, assignments
from explorer.cli.output import note, require_yes, say, say_json
from explorer.errors import InputError
from explorer.text import typed

if TYPE_CHECKING:
    from explorer.services import Service

Name = Annotated[str, typer.Argument(metavar="NAME", parser=typed)]
_COMMON_SETTINGS = ("key_variable", "ca_bundle_file")

services = typer.Typer(
    help="Set up web search, tool servers, traces and a bot. Each is off until you agree.", no_args_is_help=True
)


def register(app: typer.Typer) -> None:
    app.add_typer(services, name="services")


@services.command()
def kinds() -> None:
    """List the kinds of service, with their settings."""
    from explorer.services.kinds import kind_named, kind_names

    for kind in map(kind_named, kind_names()):
        say(f"{kind.kind}: {kind.title}")
        if kind.default_address:
            say(f"  --url, if not {kind.default_address}")
        if kind.key_use != "none":
            say(f"  --key: {kind.key_title} ({kind.key_use})")
        for name, field in kind.settings().items():
            say(f"  --set {name}=…: " + ". ".join(filter(None, (field.title, field.description))))


@services.command()
def add(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="One that `services kinds` lists.")],
    name: Annotated[str, typer.Argument(metavar="[NAME]", parser=typed, help="The kind, unless given.")] = "",
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="The service's address.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A setting of the kind, key_variable or ca_bundle_file."),
    ] = None,
    key: Annotated[
        bool, typer.Option("--key", help="Read a key from the terminal or a pipe into the keyring.")
    ] = False,
    off: Annotated[bool, typer.Option("--off", help="Save it without turning it on.")] = False,
    yes: YesOption = False,
) -> None:
    """Save a service, or change a saved one. It says what would go where, and asks before turning it on."""
    from explorer.services import Services
    from explorer.services.kinds import kind_named

    changes = _settings(kind_named(kind), settings or []) | ({} if url is None else {"url": url})
    service = Services().draft(kind, name, **changes)
    if key and service.key_variable:
        raise InputError(f"The key is taken from {service.key_variable}. To use the keyring, add --set key_variable=")
    if not off:
        service.check_installed()
    typed_key = read_key() if key else ""
    service = service.changed(on=False) if off else _agreed(service, yes)
    Services().save(service, typed_key)
    say(f"Saved {service.name}. It is {_state(service)}.")


@services.command("list")
def list_saved(as_json: JsonOption = False) -> None:
    """List the saved services, and what each is sent."""
    from explorer.services import Services

    saved = Services().all()
    if as_json:
        rows = [s.model_dump(mode="json") | {"kind": s.kind, "remote": s.is_remote, "terms": s.terms} for s in saved]
        say_json({"services": rows})
    else:
        say("\n".join(f"{s.name} ({s.kind}), {_state(s)}: {s.terms}" for s in saved) or "No services yet.")


@services.command()
def test(name: Name) -> None:
    """Try a service and its key. No text of yours is sent."""
    from explorer.services import Services

    say(Services().get(name).test())


@services.command()
def on(name: Name, yes: YesOption = False) -> None:
    """Agree to what a service is sent, and turn it on."""
    from explorer.services import Services

    Services().save(_agreed(Services().get(name), yes))
    say(f"{name} is on.")


@services.command()
def off(name: Name) -> None:
    """Stop using a service. Its settings and key stay."""
    from explorer.services import Services

    Services().change(name, on=False)
    say(f"{name} is off.")


@services.command()
def remove(name: Name) -> None:
    """Delete a service and its key."""
    from explorer.services import Services

    Services().remove(name)
    say(f"Removed {name}.")


def _agreed(service: "Service", yes: bool) -> "Service":
    if not service.on:
        note(service.terms)
        if not yes:
            require_yes(f"Turn {service.name} on?")
    return service.changed(on=True)


def _state(service: "Service") -> str:
    return "on" if service.on else "off"


def _settings(kind: "type[Service]", settings: list[str]) -> dict[str, Any]:
    known = sorted([*kind.settings(), *_COMMON_SETTINGS])
    return {name: kind.from_text(name, value) for name, value in assignments(settings, known)}
