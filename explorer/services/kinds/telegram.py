"""A Telegram bot's token, and who may talk to it."""

import re
from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field, PositiveInt

from explorer.errors import InputError
from explorer.messages import Message, sentences
from explorer.services.service import Service

_TOKEN = re.compile(r"\d+:[\w-]+")


class Telegram(Service):
    kind = "telegram"
    title = Message("Telegram bot")
    default_address = "https://api.telegram.org"
    key_title = Message("Bot's token")
    key_use = "required"
    needs: ClassVar[Mapping[str, str]] = {"telegram": "telegram"}

    users: tuple[PositiveInt, ...] = Field(
        default=(),
        title=Message("User ids"),
        description=Message("Numbers, with commas. If empty, a test lists who wrote to it"),
    )

    @property
    def sends(self) -> Message:
        if not self.users:
            return Message("Answers with quotes and file names, once you have listed who may ask. Nobody is listed.")
        return Message(
            "While the bot runs, these users can get answers, quotes and file names from its workspace, "
            "and Telegram can read them: {users}.",
            users=[str(user) for user in sorted(set(self.users))],
        )

    @property
    def is_remote(self) -> bool:
        """A Bot API server on this machine passes everything on."""
        return True

    def key(self) -> str:
        if not _TOKEN.fullmatch(token := super().key()):
            raise InputError("That is not a bot's token. BotFather gives one like 123456:ABC-def.")
        return token

    def probe(self) -> Message:
        root = f"{self.address}/bot{self.key()}"
        with self.client() as client:
            name = self.accepted(client.get(f"{root}/getMe")).json()["result"]["username"]
            answered = Message("The token is that of @{name}.", name=name)
            if self.users:  # The bot may be running, and Telegram lets only one program ask for its messages.
                return answered
            updates = self.accepted(client.get(f"{root}/getUpdates")).json()["result"]
            senders = (update.get("message", {}).get("from") for update in updates)
            people = dict.fromkeys(f"{sender['id']} ({sender['first_name']})" for sender in senders if sender)
        if not people:
            return sentences(answered, Message("To learn your user id, write to the bot and test again."))
        return sentences(answered, Message("These wrote to it: {people}.", people=list(people)))


KIND = Telegram
