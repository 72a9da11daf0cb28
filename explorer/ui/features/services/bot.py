"""Running a Telegram bot for as long as the workspace is open."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.errors import Cancelled, ExplorerError
from explorer.services.kinds.telegram import Telegram
from explorer.ui.features.assistant.picker import ConnectionPicker
from explorer.ui.features.assistant.wording import strategies
from explorer.ui.features.services import jobs
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.background import Job
from explorer.ui.shell.dialogs import Dialog, form
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, Text, explained_drop_down


class RunningBots(QObject):
    """Each has an engine of its own, and a line in the status bar."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._jobs: dict[str, Job] = {}

    @classmethod
    def of(cls, shell: Shell) -> "RunningBots":
        return shell.findChild(cls) or cls(shell)

    def job(self, name: str) -> Job | None:
        job = self._jobs.get(name)
        return job if job and job.running and not job.cancelled_at else None

    def offer(self, parent: QWidget, bot: Telegram) -> Dialog:
        shell, engine = self._shell, f"bot {bot.name}"
        dialog = Dialog(parent, tr("Start the bot on this workspace?"), tr("Start the bot"), 520)
        picker, strategy = ConnectionPicker(shell, "bot"), explained_drop_down(strategies(), "rag", tr("Strategy"))

        def ended(error: ExplorerError) -> None:
            shell.rest(engine)
            if not isinstance(error, Cancelled):
                shell.show_error(error)

        def start() -> None:
            self._jobs[bot.name] = shell.run(
                jobs.serve_bot,
                bot.name,
                picker.connection,
                strategy.currentData(),
                engine=engine,
                on_event=lambda news: shell.show_notice(localised(news)),
                failed=ended,
                status=tr("Connecting to Telegram…"),
            )

        def allow() -> None:
            dialog.confirm.setEnabled(picker.connection is not None)

        picker.changed.connect(allow)
        allow()
        dialog.present(
            Callout(localised(bot.sends), "notice"),
            form((tr("LLM connection"), picker), (tr("Strategy"), strategy)),
            Text(tr("It answers from all documents, until you stop it or close the workspace."), "muted"),
            accepted=start,
        )
        return dialog
