"""A call of an outside tool, shown in full before it is made."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit

from explorer.model.answer import OutsideCall
from explorer.ui.locale import tr
from explorer.ui.widgets import Card, Text, button, having, row

_MOST_LINES, _LINE_LENGTH = 10, 60


class ApprovalCard(Card):
    """It takes no focus, so that a key meant for the next question cannot allow the call."""

    def __init__(self, call: OutsideCall, decided: Callable[[object], None], *, always: bool) -> None:
        if call.remote:
            where = tr("This would go to {place}, and leave this computer:", place=call.place)
        else:
            where = tr("This would go to {place}:", place=call.place)
        arguments = having(QPlainTextEdit(readOnly=True, tabChangesFocus=True), accessibleName=where)
        arguments.setPlainText(call.text)
        lines = sum(1 + len(line) // _LINE_LENGTH for line in call.text.splitlines())
        arguments.setFixedHeight(min(lines, _MOST_LINES) * arguments.fontMetrics().lineSpacing() + 28)
        buttons = [button(tr("Allow once"), lambda: decided(True)), button(tr("Decline"), lambda: decided(False))]
        for_good = button(tr("Always allow this tool"), lambda: decided("always"), "link") if always else 0
        super().__init__(
            Text(tr("The agent wants to call {tool}", tool=f"{call.server}/{call.tool}"), "strong"),
            Text(call.description, "small", lines=3) if call.description else 0,
            Text(where, "small"),
            arguments,
            row(*buttons, None, for_good),
        )
