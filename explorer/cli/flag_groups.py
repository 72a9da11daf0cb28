"""Flags that come together in several commands are declared once, as a named tuple."""

from collections.abc import Callable, Iterator
from functools import wraps
from inspect import Parameter, signature
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the fields of each such parameter in its place, and the command gets the tuple."""
    own = signature(command).parameters
    groups = {name: each.annotation for name, each in own.items() if hasattr(each.annotation, "_fields")}

    def flags() -> Iterator[Parameter]:
        for name, parameter in own.items():
            yield from signature(groups[name]).parameters.values() if name in groups else [parameter]

    @wraps(command)
    def run(**given: Any) -> None:
        grouped = {name: group(*map(given.pop, group._fields)) for name, group in groups.items()}
        command(**given, **grouped)

    by_name = [flag.replace(kind=Parameter.KEYWORD_ONLY) for flag in flags()]
    run.__dict__["__signature__"] = signature(command).replace(parameters=by_name)
    return run
