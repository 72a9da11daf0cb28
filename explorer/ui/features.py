"""Everything in the window is a feature: a module with `install(shell)`. Menus and panels keep this order."""

from importlib import import_module

from explorer.ui.shell import Shell

FEATURES = [
    "ingesting",
    "workspaces",
    "stage",
    "correcting",
    "exporting",
    "panels.question",
    "panels.explore",
    "panels.paths",
    "panels.filters",
    "panels.review",
    "panels.files",
    "panels.inspector",
    "panels.source",
    "panels.tables",
    "assistant.feature",
    "storage.feature",
    "evaluation.panel",
    # Features that add to the panels above go here.
    "appearance",
]


FIRST_PAINT = 3
"""So many are in before the window is shown; the rest follow at once."""


def install_features(shell: Shell, which: slice) -> None:
    for name in FEATURES[which]:
        import_module(f"explorer.ui.{name}").install(shell)
