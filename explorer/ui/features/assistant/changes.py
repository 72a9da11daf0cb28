"""What the reflective memory did, each change with its Undo."""

from collections.abc import Callable, Sequence
from functools import partial

from shiboken6 import isValid

from explorer.errors import ExplorerError
from explorer.model.chat import MemoryChange, UserFact
from explorer.ui.features.assistant.wording import relation_of
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Part, Text, button, label, row


class ChangeCard(Card):
    """`undone` is called once the change has been taken back."""

    def __init__(self, shell: Shell, change: MemoryChange, undone: Callable[[], object], *extras: Part) -> None:
        titles = {
            "kept": tr("Added to the memory"),
            "replaced": tr("Replaced in the memory"),
            "joined": tr("Joined in the memory"),
            "retired": tr("Retired from the memory"),
        }
        fault = Text(kind="error")

        def failed(error: ExplorerError) -> None:
            if isValid(fault):
                fault.setText(localised(error))
                fault.show()

        undo = partial(shell.read, lambda workspace: workspace.chats.undo(change.id), lambda _: undone(), failed=failed)
        action = label(tr("Taken back"), "small") if change.undone else button(tr("Undo"), lambda: undo(), "link")
        action.setAccessibleName(f"{action.text()}: {_words(change.after or change.before)}")
        lines = [Text(_words(change.after or change.before), "muted" if change.undone else "")]
        if change.before and change.after:
            lines.append(Text(tr("Before: {memories}", memories=_words(change.before)), "small"))
        if change.because:
            lines.append(Text(tr("Because you later said: {memories}", memories=_words([change.because])), "small"))
        super().__init__(row(label(titles[change.action], "caption"), None, *extras, action), *lines, fault)
        self.body.setSpacing(2)
        fault.hide()


def _words(facts: Sequence[UserFact]) -> str:
    return " · ".join(fact.value if fact.is_note else f"{relation_of(fact)}: {fact.value}" for fact in facts)
