"""The services that the user has saved, in one JSON file that all workspaces share."""

import json
from typing import Any, TypeVar

from filelock import FileLock

from explorer.errors import InputError
from explorer.llm.connections import write_settings
from explorer.llm.keys import forget_key, store_key
from explorer.services.kinds import kind_named, kind_names
from explorer.services.service import Service
from explorer.settings import app_folder

S = TypeVar("S", bound=Service)


class Services:
    """The file is read at each call, so turning a service off reaches programs that are running."""

    def __init__(self) -> None:
        self.path = app_folder("config") / "services.json"
        self._lock = FileLock(self.path.with_suffix(".lock"))

    def all(self) -> list[Service]:
        """A later release may have written kinds and settings that this one does not know. They are left alone."""
        services = []
        for name, stored in sorted(self._read().items()):
            if stored["kind"] in kind_names():
                kind = kind_named(stored["kind"])
                known = {key: stored[key] for key in stored.keys() & kind.model_fields}
                services.append(kind.model_validate(known | {"name": name}))
        return services

    def on(self, kind: type[S]) -> list[S]:
        """Those of a class, or of its subclasses, that may be used."""
        return [service for service in self.all() if service.on and isinstance(service, kind)]

    def find(self, name: str) -> Service | None:
        return next((service for service in self.all() if service.name == name), None)

    def get(self, name: str) -> Service:
        if service := self.find(name):
            return service
        known = ", ".join(sorted(self._read())) or "none"
        raise InputError("No service is named {name}. Saved: {known}.", name=name, known=known)

    def draft(self, kind: str, name: str = "", **settings: Any) -> Service:
        """A new service, or the saved one of that name with these changes. Nothing is saved."""
        earlier = self.find(name := name or kind)
        if earlier and earlier.kind != kind:
            raise InputError("Another kind of service is named {name}. Choose another name.", name=name)
        return earlier.changed(**settings) if earlier else kind_named(kind)(name=name, **settings)

    def add(self, kind: str, name: str = "", *, key: str = "", **settings: Any) -> Service:
        """Save a service, or change a saved one. `on=True` agrees to its `terms`."""
        service = self.draft(kind, name, **settings)
        self.save(service, key)
        return service

    def save(self, service: Service, key: str = "", *, forget: bool = False) -> None:
        """If `key` cannot be kept, nothing is saved. The earlier key goes on `forget`, or if it is another server's."""
        if service.on:
            service.check_installed()
        with self._lock:
            earlier = self.find(service.name)
            if key:
                store_key(service.account, key)
            stored = {"kind": service.kind} | service.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)
            self._write(self._read() | {service.name: stored})
        if earlier and (earlier.account != service.account or (forget and not key)):
            forget_key(earlier.account)

    def change(self, name: str, **settings: Any) -> Service:
        with self._lock:
            changed = self.get(name).changed(**settings)
            self.save(changed)
        return changed

    def remove(self, name: str) -> None:
        """With its key."""
        with self._lock:
            removed = self.get(name)
            self._write({other: stored for other, stored in self._read().items() if other != name})
        forget_key(removed.account)

    def _read(self) -> dict[str, dict[str, Any]]:
        try:
            stored = json.loads(self.path.read_text(encoding="utf-8-sig"))["services"]
            return {name: settings | {"kind": settings["kind"]} for name, settings in stored.items()}
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(
                "The saved connections in {path} cannot be read: {cause}", path=self.path, cause=error
            ) from error

    def _write(self, services: dict[str, dict[str, Any]]) -> None:
        write_settings(self.path, {"services": services})
