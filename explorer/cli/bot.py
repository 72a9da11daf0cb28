"""`bot`: cited answers in Telegram."""

import signal
import threading
from contextlib import suppress
from typing import Annotated

import typer

from explorer.cli import options
from explorer.cli.flag_groups import with_groups
from explorer.cli.llm_options import LlmFlags
from explorer.cli.options import WorkspaceOption, make_filter, open_workspace
from explorer.cli.output import note
from explorer.errors import Cancelled
from explorer.model.answer import Strategy
from explorer.text import typed


def register(app: typer.Typer) -> None:
    app.command()(bot)


@with_groups
def bot(
    workspace: WorkspaceOption,
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="The saved service, if there are several bots.")] = "",
    *,
    llm_flags: LlmFlags,
    strategy: Annotated[Strategy, typer.Option(help="How every question is answered.")] = "rag",
    paths: options.InOption = None,
    tags: options.TagOption = None,
) -> None:
    """Answer listed users in Telegram, until stopped. Set it up with `services add telegram`."""
    from explorer.bot import TelegramBot

    llm = llm_flags.chosen()
    with open_workspace(workspace) as opened:
        serving = TelegramBot(opened, llm, typed(name), strategy=strategy, within=make_filter(paths, tags))
        note(f"Asking {llm.destination}.\n{serving.service.sends}\nCtrl+C stops the bot.")
        terminated = threading.Event()

        def go_on(_: object) -> None:
            if terminated.is_set():
                raise Cancelled

        before = signal.signal(signal.SIGTERM, lambda *_: terminated.set())
        try:
            with suppress(KeyboardInterrupt, Cancelled):
                serving.run(on_news=note, progress=go_on)
        finally:
            signal.signal(signal.SIGTERM, before)
    note("The bot has stopped.")
