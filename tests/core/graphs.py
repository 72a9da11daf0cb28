"""Ways to look at a whole workspace in a test."""

from explorer.ingest import pipeline
from explorer.ingest.documents import read_and_analyse


def contents(workspace):
    """Everything that a user can see, with ids, for comparing two workspaces."""
    nodes = workspace.graph.top_nodes(100_000)
    relations = workspace.graph.subgraph([node.id for node in nodes]).relations
    return {
        "documents": [(d.path, d.title, d.state, d.reason, workspace.graph.text(d.path)) for d in workspace.status()],
        "nodes": [(node, workspace.graph.mentions(node.id)) for node in nodes],
        "relations": [(relation, workspace.graph.evidence(relation.key)) for relation in relations],
    }


def edges(workspace, *types):
    nodes = {node.id: node.name for node in workspace.graph.top_nodes(100_000)}
    relations = workspace.graph.subgraph(nodes).relations
    return {(nodes[r.source], r.type, nodes[r.target]) for r in relations if r.type in types}


def analyse_in_this_process(monkeypatch):
    """The same readers and extractors, without a child process's start-up for every small ingest."""

    def analyse_files(jobs, settings):
        for job in jobs:
            yield from read_and_analyse(job, settings, lambda sign: None)

    monkeypatch.setattr(pipeline, "analyse_files", analyse_files)
