"""A module for each kind of service, named as the kind and with its class as `KIND`. None imports an SDK at the top."""

from importlib import import_module
from pkgutil import iter_modules

from explorer.errors import InputError
from explorer.services.service import Service


def kind_names() -> list[str]:
    return sorted(module.name for module in iter_modules(__path__))


def kind_named(name: str) -> type[Service]:
    if name not in kind_names():
        raise InputError("There is no kind of service {name}. Choose from: {known}.", name=name, known=kind_names())
    kind: type[Service] = import_module(f"{__name__}.{name}").KIND
    return kind
