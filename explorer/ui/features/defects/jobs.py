"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from typing import TYPE_CHECKING

from explorer.model.diagnosis import Diagnosis, RunFile
from explorer.model.evidence import document_form
from explorer.model.graph import Subgraph
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_TESTS_DRAWN = 5


def diagnose(workspace: "Workspace", emit: Emit, log: RunFile, coverage: RunFile | None) -> tuple[Diagnosis, Subgraph]:
    """With the suspects and the first traces as a graph, under their classes and files."""
    from explorer.ingest.code import definition_form

    found = workspace.diagnose(log, coverage=coverage)
    frames = (frame for failure in found.failures[:_TESTS_DRAWN] for frame in failure.frames if frame.document)
    places = [(own.document, own.function) for own in found.suspects]
    places += [(frame.document, frame.function) for frame in frames]
    places += [(document, name.rpartition(".")[0]) for document, name in places if "." in name]
    ids = [form for place in places for form in (definition_form(*place), document_form(place[0]))]
    return found, workspace.graph.subgraph(list(dict.fromkeys(ids)))
