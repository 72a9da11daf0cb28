"""Where the LLM side joins the window."""

from explorer.ui.features.assistant.panel import ChatPanel
from explorer.ui.features.assistant.refining import Refining
from explorer.ui.locale import tr
from explorer.ui.shell.desk import Page
from explorer.ui.shell.shell import Shell


def install(shell: Shell) -> None:
    chat, refining = ChatPanel(shell), Refining(shell)

    def new_chat() -> None:
        shell.show_panel("chat")
        if not chat.busy:
            chat.new_chat()

    def memory() -> None:
        from explorer.ui.features.assistant.memory import MemoryDialog

        MemoryDialog(shell, chat.reread)

    def settings() -> None:
        from explorer.ui.features.assistant.settings import open_settings

        open_settings(shell, shell.window)

    shell.add_page("chat", Page(tr("Chat"), "chat", chat, place=chat.here, go_to=chat.go_to, stays=True), "Alt+3")
    shell.session.keep("chat", chat.here, chat.go_to)
    shell.send_to_llm.connect(chat.hand_over)
    add = shell.add_action
    add("tools", tr("New chat"), new_chat, shortcut="Ctrl+Shift+N", name="new_chat")
    add("tools", tr("What is remembered about you…"), memory, name="memory")
    add("tools", tr("Refine with LLM…"), refining.offer, name="refine", separated=True)
    add("tools", tr("Take out the LLM's additions…"), refining.undo, name="unrefine")
    add(
        "tools",
        tr("LLM settings…"),
        settings,
        shortcut="Ctrl+,",
        name="llm_settings",
        needs_workspace=False,
        separated=True,
    )
