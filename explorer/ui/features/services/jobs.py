"""Engine jobs for services. A keyring may wait for a password and a server may hang, so neither gets a thread."""

import logging
from typing import TYPE_CHECKING

from explorer.llm.connections import Connection
from explorer.llm.keys import stored_key
from explorer.model.answer import Strategy
from explorer.services import Service, Services
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace


def keyring_state(workspace: object, emit: Emit, service: Service | None) -> tuple[bool, bool]:
    """Whether there is a keyring, and whether it holds this service's key."""
    import keyring

    return keyring.get_keyring().priority > 0, bool(service and stored_key(service.account))


def test(workspace: object, emit: Emit, service: Service, key: str) -> str:
    return service.with_key(key).test()


def save(workspace: object, emit: Emit, service: Service, key: str, forget: bool) -> None:
    Services().save(service, key, forget=forget)


def serve_bot(workspace: "Workspace", emit: Emit, name: str, llm: Connection, strategy: Strategy) -> None:
    """Emits progress, and news as messages."""
    from explorer.bot import TelegramBot

    def tell(news: str) -> None:
        logging.getLogger(__name__).warning("%s", news)  # A notice is gone in seconds, and the bot runs for hours.
        emit(news)

    TelegramBot(workspace, llm, name, strategy=strategy).run(on_news=tell, progress=emit)


def remove(workspace: object, emit: Emit, name: str) -> None:
    Services().remove(name)
