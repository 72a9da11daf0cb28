"""Starting the bot."""

import asyncio
from collections.abc import Callable
from typing import NoReturn

from explorer.errors import InputError
from explorer.llm.chat import Chat
from explorer.llm.connections import Connection
from explorer.model.answer import Strategy
from explorer.model.search import Filter
from explorer.progress import Report, silent
from explorer.services import Services
from explorer.services.kinds.telegram import Telegram
from explorer.workspace import Workspace
from explorer.workspace.assistant import AskOptions


class TelegramBot:
    """Answers the users that the saved `service` lists, from the documents `within`, and never from hidden text.

    The service may be left out if only one bot is saved.
    """

    def __init__(
        self,
        workspace: Workspace,
        llm: Connection,
        service: str = "",
        *,
        strategy: Strategy = "rag",
        within: Filter | None = None,
    ) -> None:
        self.service = _chosen(service)
        self.service.check_installed()
        self.service.key()
        Chat(llm)  # It refuses a connection without a model.
        workspace.evaluations.check_setups((), [strategy])
        self._workspace, self._llm = workspace, llm
        self._options = AskOptions(strategy=strategy, within=within)

    def run(self, *, on_news: Callable[[str], object] = print, progress: Report = silent) -> NoReturn:
        """Until `progress` raises `Cancelled`, the service is turned off, or Telegram refuses the token.

        `on_news` hears what the person who runs it should know, such as a failure or a stranger's id.
        """
        from explorer.bot.polling import serve

        asyncio.run(serve(self.service, self._workspace.chats, self._llm, self._options, on_news, progress))


def _chosen(name: str) -> Telegram:
    bots = [each for each in Services().all() if isinstance(each, Telegram) and name in ("", each.name)]
    if not bots:
        raise InputError("No such bot is set up. Save one with `services add telegram`.")
    if len(bots) > 1:
        raise InputError("Name one of the bots: {known}.", known=[bot.name for bot in bots])
    [bot] = bots
    if not bot.users:
        raise InputError("The bot serves only listed users, and {name} lists none. Give it their ids.", name=bot.name)
    if not bot.on:
        raise InputError("{name} is off. Turn it on first.", name=bot.name)
    return bot
