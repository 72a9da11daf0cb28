"""One person's talk with the bot."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from explorer.bot.replies import Styled, reply_to, words_in
from explorer.errors import Cancelled, ExplorerError, first_line
from explorer.lang import language_of
from explorer.llm.connections import Connection
from explorer.messages import Message
from explorer.model.answer import Event
from explorer.workspace.assistant import AskOptions
from explorer.workspace.chats import Chats

_TYPING_SECONDS = 4


class Messenger(Protocol):
    async def typing(self, user: int) -> None: ...

    async def send(self, user: int, reply: Styled) -> None: ...


class Dialogue:
    """Their messages are answered in order, and hold up nobody else's."""

    def __init__(
        self,
        user: int,
        line: Messenger,
        chats: Chats,
        llm: Connection,
        options: AskOptions,
        tell: Callable[[str], object],
    ) -> None:
        self._user, self._line, self._chats, self._tell = user, line, chats, tell
        self._chat = f"Telegram {user}"
        # The memories that learn facts share them between chats, and so would between people.
        self._ask = partial(chats.ask, self._chat, llm=llm, memory="buffer-summary", **options)
        self._turn, self._stop = asyncio.Lock(), threading.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._unanswered = 0
        self._warned: set[str] = set()

    def take(self, text: str | None, language: str | None) -> None:
        """`language` is that of the person's Telegram. A question is answered in its own."""
        words, text = words_in(language), (text or "").strip()
        command = text.split()[0].partition("@")[0].lower() if text.startswith("/") else ""
        if command in ("/stop", "/new"):
            self._stop.set()
            self._stop = threading.Event()
        work: Callable[[], Awaitable[Styled | None]]
        if command == "/new":
            work = partial(self._forget, words)
        elif command == "/stop":
            work = partial(_said, words["stopped" if self._unanswered else "idle"])
        elif command or not text:
            work = partial(_said, words["help" if text else "only_text"])
        else:
            words = words_in(language_of(text).code)
            work = partial(self._answer, text, words, self._stop)
            self._unanswered += 1
        self._tasks.add(task := asyncio.create_task(self._in_turn(work, words)))
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._stop.set()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _in_turn(self, work: Callable[[], Awaitable[Styled | None]], words: dict[str, Any]) -> None:
        async with self._turn:
            try:
                if reply := await work():
                    await self._line.send(self._user, reply)
            except Exception as error:  # One failed answer must not stop the bot.
                if not isinstance(error, ExplorerError):
                    logging.getLogger(__name__).exception("Unexpected failure")
                self._failed(error if isinstance(error, ExplorerError) else first_line(error))
                with suppress(ExplorerError):
                    await self._line.send(self._user, Styled(words["failed"]))

    async def _answer(self, question: str, words: dict[str, Any], stop: threading.Event) -> Styled | None:
        def heard(event: Event) -> None:
            if stop.is_set():
                raise Cancelled

        typing = asyncio.create_task(self._keep_typing())
        try:
            heard(Event("waiting"))
            answer = (await asyncio.to_thread(self._ask, question, on_event=heard)).answer
        except Cancelled:
            return None
        finally:
            self._unanswered -= 1
            typing.cancel()
        for warning in answer.search_warnings:
            if (kind := getattr(warning, "template", warning)) not in self._warned:
                self._warned.add(kind)
                self._tell(warning)
        if not answer.text:
            raise ExplorerError(answer.warnings[0])
        if not answer.complete:
            self._failed(answer.warnings[0])
        return reply_to(answer, words)

    async def _forget(self, words: dict[str, Any]) -> Styled:
        def forget() -> None:
            if any(info.name == self._chat for info in self._chats.all()):
                self._chats.delete(self._chat)

        await asyncio.to_thread(forget)
        return Styled(words["new"])

    async def _keep_typing(self) -> None:
        while True:
            await self._line.typing(self._user)
            await asyncio.sleep(_TYPING_SECONDS)

    def _failed(self, cause: object) -> None:
        self._tell(Message("An answer to {id} failed. {cause}", id=str(self._user), cause=cause))


async def _said(text: str) -> Styled:
    return Styled(text)
