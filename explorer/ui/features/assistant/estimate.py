"""A dialog that sends nothing until it has shown how much would go, and where."""

from collections.abc import Callable
from typing import Any

from explorer.errors import ExplorerError
from explorer.model.answer import Usage
from explorer.ui.features.assistant.picker import ConnectionPicker
from explorer.ui.features.assistant.wording import usage_words
from explorer.ui.locale import tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, Tone


class EstimateDialog(Dialog):
    """Its verb is on only while `estimate` is that of the present choices."""

    def __init__(self, shell: Shell, title: str, verb: str, width: int, purpose: str) -> None:
        super().__init__(shell.window, title, verb, width)
        self._shell = shell
        self.picker, self.estimate = ConnectionPicker(shell, purpose), Callout(lines=5)
        shell.workspace_changed.connect(self.reject)

    def _count(self, job: Callable[..., Any], *arguments: Any, engine: str, done: Callable[[Any], None]) -> None:
        def failed(error: ExplorerError) -> None:
            self._tell(localised(error), "error")

        self._hold(tr("Counting…"))
        if self.picker.connection:
            self.wait_for(self._shell.run(job, *arguments, engine=engine, done=done, failed=failed))

    def _hold(self, why: str) -> None:
        self.wait_for(None)
        self.confirm.setEnabled(False)
        words = why if self.picker.connection else tr("Connect an LLM first, with the button beside the list.")
        self._tell(f"{words}\n", "card")

    def _offer(self, to_send: str, cached: int, usage: Usage, *more: str, possible: bool) -> None:
        work = [to_send, *[trn("{n} done before", "{n} done before", cached)] * bool(cached), *more]
        self.confirm.setEnabled(possible)
        self._tell(f"{' · '.join(work)}\n{usage_words(usage)}", "notice")

    def _tell(self, words: str, tone: Tone) -> None:
        self.estimate.tell(words, tone, tr("Estimate"))
        self.fit()
