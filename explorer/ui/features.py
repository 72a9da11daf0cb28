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


def install_features(shell: Shell) -> None:
    for name in FEATURES:
        import_module(f"explorer.ui.{name}").install(shell)
