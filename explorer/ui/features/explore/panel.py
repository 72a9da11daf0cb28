"""Ways in: saved views, themes and the main entities."""

from functools import partial
from typing import TYPE_CHECKING, Any

from explorer.graph.palette import theme_color
from explorer.model.graph import Node, Theme
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.features.graph.snapshot import snapshot
from explorer.ui.locale import number, tr
from explorer.ui.shell.cards import node_row
from explorer.ui.shell.dialogs import ask_text
from explorer.ui.shell.panel import Panel, titled
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Card,
    Dot,
    Feed,
    Part,
    Text,
    button,
    column,
    empty_state,
    icon_button,
    label,
    row,
    section,
)

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_MAIN_ENTITIES = 15


class ExplorePanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.state.themes.watch(self.invalidate)

    def build(self) -> None:
        self.feed = Feed(margin=8, spacing=0)
        self.setLayout(titled(tr("Explore"), [], self.feed))

    def load(self) -> None:
        def read(workspace: "Workspace") -> tuple[dict[str, Any], list[Node]]:
            return workspace.views.saved(), workspace.graph.top_nodes(_MAIN_ENTITIES, roles=["entity"])

        if not self.shell.workspace:
            self._show({}, [])
        self.shell.read(read, lambda found: self._show(*found), key="explore")

    def save(self) -> None:
        def save(name: str) -> None:
            saved = snapshot(self.state)
            self.shell.read(lambda workspace: workspace.views.save(name, saved), self.invalidate)
            self.shell.show_panel("explore")

        ask_text(self.shell.window, tr("Save this view as"), tr("Save"), self.state.view.value.title, save)

    def _show(self, views: dict[str, Any], entities: list[Node]) -> None:
        themes = self.state.themes.value
        if not (views or entities or themes):
            self.feed.fill(
                empty_state("themes", tr("Nothing here yet"), tr("Themes appear once documents have been read."))
            )
            return
        parts: list[Part] = [
            row(6, section(tr("Saved views"), button(tr("Save this view"), self.save, "link")), spacing=0)
        ]
        parts += [self._view(name, saved) for name, saved in views.items()]
        if themes:
            parts += [4, row(6, section(tr("Themes")), spacing=0), 4, *map(self._theme, range(len(themes)), themes)]
        if entities:
            parts += [8, row(6, section(tr("Main entities")), spacing=0), 4]
            parts += [
                node_row(self.shell, node, partial(self.shell.show_node, node.id), number(node.mentions))
                for node in entities
            ]
        self.feed.fill(*parts, keep_place=True)

    def _view(self, name: str, saved: dict[str, Any]) -> Card:
        def delete() -> None:
            self.shell.read(lambda workspace: workspace.views.delete(name), self.invalidate)
            put_back = partial(self.shell.read, lambda workspace: workspace.views.save(name, saved), self.invalidate)
            self.shell.show_notice(tr("The view “{name}” was deleted.", name=name), (tr("Undo"), put_back))

        line = row(Text(name, lines=1), None, icon_button("close", tr("Delete this view"), delete))
        return Card(line, on_click=partial(self.shell.part(Navigator).open_saved, name, saved), flat=True)

    def _theme(self, index: int, theme: Theme) -> Card:
        name = Text(theme.label.replace(" · ", "\u00a0· "), lines=2)
        line = row(
            column(
                1, Dot(lambda: theme_color(index if self.state.colouring.value == "theme" else -1)), None, spacing=0
            ),
            name,
            column(label(number(len(theme.nodes)), "small"), None),
            grow=name,
        )
        return Card(line, on_click=partial(self.shell.part(Navigator).show_theme, theme), flat=True)


def install(shell: Shell) -> None:
    panel = ExplorePanel(shell)
    shell.add_panel("explore", tr("Explore"), panel, icon="themes")
    shell.add_action("graph", tr("Save this view…"), panel.save, shortcut="Ctrl+S", name="save_view", separated=True)
