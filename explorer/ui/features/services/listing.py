"""The saved services, with what each is sent."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from explorer.errors import ExplorerError
from explorer.services import Service, Services
from explorer.services.kinds import kind_named, kind_names
from explorer.services.kinds.telegram import Telegram
from explorer.ui.features.assistant.server_dialog import ENGINE
from explorer.ui.features.services import jobs
from explorer.ui.features.services.bot import RunningBots
from explorer.ui.features.services.editing import ServiceDialog
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, confirm
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Feed, Text, below, button, icon_button, label, popup_menu, row


class ServicesDialog(Dialog):
    def __init__(self, shell: Shell, parent: QWidget) -> None:
        super().__init__(parent, tr("Outside services"), width=600)
        self._shell = shell
        self.feed = Feed(margin=0, spacing=8)
        self.feed.setMinimumHeight(320)
        self._add = self.add_button(tr("Add a service…"), self._offer_kinds)
        about = tr("Nothing is sent to a service that is off. All workspaces, and the command line, share this list.")
        self.present(Text(about, "muted"), self.feed)
        self._reload()

    def _reload(self, _: object = None) -> None:
        def failed(error: ExplorerError) -> None:
            self.feed.fill(Text(localised(error), "error"))

        self.wait_for(self._shell.call(Services().all, self._fill, failed=failed))

    def _fill(self, services: list[Service]) -> None:
        nothing = Text(tr("None is set up. You can add web search, tools for the agent, traces or a bot."), "muted")
        self.feed.fill(*map(self._card, services) if services else [nothing], keep_place=True)

    def _card(self, service: Service) -> Card:
        name = service.name
        switch = button(tr("Turn off") if service.on else tr("Turn on…"), partial(self._switch, service), "link")
        edit = icon_button("edit", tr("Edit {name}", name=name), partial(self._edit, type(service), service))
        remove = icon_button("close", tr("Delete {name}", name=name), partial(self._remove, service))
        state = label(tr("Turned on") if service.on else tr("Turned off"), "small")
        head = row(Text(name, "strong", lines=1), None, state, 6, switch, 6, edit, remove, spacing=2)
        card = Card(head, Text(localised(service.title), "small"), Text(localised(service.terms), "small"))
        card.body.setSpacing(2)
        if isinstance(service, Telegram) and service.on and service.users:
            card.body.addLayout(row(self._bot_button(service), None, margin=(0, 6, 0, 0)))
        return card

    def _bot_button(self, bot: Telegram) -> QPushButton:
        running = RunningBots.of(self._shell)

        def stop() -> None:
            if job := running.job(bot.name):
                job.cancel()
            self._reload()

        if running.job(bot.name):
            return button(tr("Stop the bot"), stop)
        start = button(tr("Start the bot…"), lambda: running.offer(self, bot).accepted.connect(self.accept))
        start.setEnabled(self._shell.workspace is not None)
        return start

    def _offer_kinds(self) -> None:
        menu = popup_menu(self)
        for kind in sorted(map(kind_named, kind_names()), key=lambda kind: localised(kind.title)):
            menu.addAction(localised(kind.title), partial(self._edit, kind, None))
        menu.popup(below(self._add))

    def _edit(self, kind: type[Service], earlier: Service | None = None) -> None:
        ServiceDialog(self._shell, self, kind, earlier).accepted.connect(self._reload)

    def _switch(self, service: Service) -> None:
        def switch() -> None:
            self._shell.call(partial(Services().save, service.changed(on=not service.on)), self._reload)

        if service.on:
            switch()
        else:
            confirm(self, tr("Turn {name} on?", name=service.name), tr("Turn on"), localised(service.terms), switch)

    def _remove(self, service: Service) -> None:
        def remove() -> None:
            self._shell.run(jobs.remove, service.name, engine=ENGINE, done=self._reload)

        words = tr("{name} and its key in the keyring will be deleted.", name=service.name)
        confirm(self, tr("Delete this service?"), tr("Delete"), words, remove)
