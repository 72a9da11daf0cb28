"""The line to Telegram: asking for messages, and sending replies through its limits and outages."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import NoReturn, TypeVar

import telegram
from telegram.error import BadRequest, Conflict, InvalidToken, NetworkError, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from explorer.bot.dialogue import Dialogue
from explorer.bot.replies import Styled, all_words
from explorer.llm.connections import Connection
from explorer.llm.network import client_options
from explorer.messages import Message
from explorer.progress import Progress, Report
from explorer.services import ServiceFailure, Services
from explorer.services.kinds.telegram import Telegram
from explorer.workspace.assistant import AskOptions
from explorer.workspace.chats import Chats

# Without it the library logs a deprecation at every rate limit.
os.environ.setdefault("PTB_TIMEDELTA", "1")

T = TypeVar("T")
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 30.0
HEARTBEAT = 0.5
_POLL_SECONDS, _REPLY_SECONDS, _MOST_TRIES = 30, 20, 6


async def serve(
    service: Telegram,
    chats: Chats,
    llm: Connection,
    options: AskOptions,
    tell: Callable[[str], object],
    report: Report,
) -> NoReturn:
    line = Line(service, tell)
    dialogues: dict[int, Dialogue] = {}
    strangers: set[int] = set()

    async def listen() -> NoReturn:
        await line.open()
        offset = 0
        while True:
            for update in await line.updates(offset):
                offset = update.update_id + 1
                message = update.message
                # In a group, people who are not listed would read the answers.
                if not (message and (user := message.from_user) and message.chat.type == "private"):
                    continue
                if user.id in line.users():
                    if user.id not in dialogues:
                        dialogues[user.id] = Dialogue(user.id, line, chats, llm, options, tell)
                    dialogues[user.id].take(message.text, user.language_code)
                elif user.id not in strangers:
                    strangers.add(user.id)
                    tell(Message("Ignored {id} ({name}), who is not listed.", id=str(user.id), name=user.full_name))

    listening = asyncio.create_task(listen())
    try:
        while True:
            if (await asyncio.wait([listening], timeout=HEARTBEAT))[0]:
                listening.result()
            report(Progress("bot", detail=line.state))
            line.users()
    finally:
        listening.cancel()
        await asyncio.gather(listening, *(each.close() for each in dialogues.values()), return_exceptions=True)
        await line.close()


class Line:
    """The token is part of every address, so the library's words are passed on only with it blotted."""

    def __init__(self, service: Telegram, tell: Callable[[str], object]) -> None:
        self._service, self._tell, self._token = service, tell, service.key()
        self.state: str = Message("Connecting to Telegram…")
        try:
            network = client_options(service.address, service.ca_bundle_file)
        except OSError as error:
            raise ServiceFailure("Cannot reach {address}: {cause}", address=service.address, cause=error) from error
        self._requests = [HTTPXRequest(read_timeout=_REPLY_SECONDS, httpx_kwargs=network) for _ in range(2)]
        self._bot = telegram.Bot(
            self._token, f"{service.address}/bot", request=self._requests[0], get_updates_request=self._requests[1]
        )

    def users(self) -> tuple[int, ...]:
        """As they are saved at this moment, so that somebody who is struck off gets no further word."""
        for saved in Services().on(Telegram):
            if saved.account == self._service.account:
                return saved.users
        raise ServiceFailure("{name} was turned off, so the bot has stopped.", name=self._service.name)

    async def open(self) -> None:
        await self._patiently(self._bot.initialize, tries=2)
        for language, words in all_words().items():
            with suppress(TelegramError):  # The menu is a convenience.
                commands = list(words["commands"].items())
                await self._bot.set_my_commands(commands, language_code=None if language == "en" else language)
        self.state = Message("@{name} is answering in Telegram.", name=self._bot.username)
        self._tell(self.state)

    async def close(self) -> None:
        for request in self._requests:
            await request.shutdown()

    async def updates(self, offset: int) -> tuple[telegram.Update, ...]:
        return await self._patiently(
            lambda: self._bot.get_updates(offset, timeout=_POLL_SECONDS, allowed_updates=["message"]), tries=0
        )

    async def typing(self, user: int) -> None:
        with suppress(TelegramError):
            await self._bot.send_chat_action(user, "typing")

    async def send(self, user: int, reply: Styled) -> None:
        # To make a preview, Telegram would fetch an address that a model or a document wrote.
        no_preview = telegram.LinkPreviewOptions(is_disabled=True)
        for part in reply.messages():

            async def send_part(part: Styled = part) -> None:
                if user in self.users():
                    styles = [telegram.MessageEntity(type, start, end - start) for type, start, end in part.styles]
                    await self._bot.send_message(user, part.text, entities=styles, link_preview_options=no_preview)

            await self._patiently(send_part, tries=_MOST_TRIES)

    async def _patiently(self, call: Callable[[], Awaitable[T]], tries: int) -> T:
        """With no limit to the `tries`, it waits out an outage and says so once."""
        address, failures = self._service.address, 0
        while True:
            try:
                result = await call()
            except InvalidToken:
                raise ServiceFailure("{address} does not know this token.", address=address) from None
            except Conflict:
                raise ServiceFailure("Another program takes this bot's messages, or it has a webhook.") from None
            except TelegramError as error:
                failures += 1
                cause = str(error).replace(self._token, "***")[:400]
                fault = Message("Cannot reach {address}: {cause}", address=address, cause=cause)
                if isinstance(error, BadRequest) or not isinstance(error, NetworkError | RetryAfter):
                    if tries:
                        raise ServiceFailure("Telegram refused: {cause}", cause=cause) from None
                elif failures == tries:
                    raise ServiceFailure(fault) from None
                if not tries and failures == 2:
                    self._tell(fault)
                await asyncio.sleep(_asked_pause(error) or min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(failures - 1, 9)))
            else:
                if not tries and failures >= 2:
                    self._tell(self.state)
                return result


def _asked_pause(error: TelegramError) -> float:
    pause = error.retry_after if isinstance(error, RetryAfter) else 0
    return pause.total_seconds() if isinstance(pause, timedelta) else pause
