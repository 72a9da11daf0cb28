"""Child processes that start at once. A fresh one spends more time on its imports than a test does on its work."""

import multiprocessing
import os
from importlib.util import find_spec
from types import SimpleNamespace

from explorer import processes

_LOADED = [
    "explorer.export.html_page",
    "explorer.graph.layout",
    "explorer.ingest.pipeline",
    "explorer.query.retrieve",
    "explorer.services",
    "explorer.ui.features.graph.spacing",
    "explorer.workspace.assistant",
    "explorer.workspace.chats",
    "explorer.workspace.corrections",
    "explorer.workspace.dossiers",
    "explorer.workspace.findings",
    "explorer.workspace.page_images",
    "keyring",
    "networkx",
    "pypdfium2",
    "pyvis.network",
]


def fork_children(monkeypatch):
    """They are real processes still, copied from one that has done the imports and nothing else. Windows cannot."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return
    assert all(map(find_spec, _LOADED)), "a name that is gone would be passed over in silence"
    warm = multiprocessing.get_context("forkserver")
    warm.set_forkserver_preload(_LOADED)

    def process(target, args):
        return warm.Process(target=_run_in, args=(dict(os.environ), target, *args))

    context = SimpleNamespace(Pipe=warm.Pipe, Process=process)
    monkeypatch.setattr(processes, "multiprocessing", SimpleNamespace(get_context=lambda method: context))


def _run_in(environment, target, *arguments):
    """A copy would have the environment of the first test."""
    os.environ.clear()
    os.environ.update(environment)
    target(*arguments)
