"""The review grid is the same on a server as in a file."""

from explorer import Filter, Workspace


def test_the_same_grid(neo4j, samples_on_server, samples):
    within = Filter(paths=("interview*", "engagement*"))
    with Workspace(samples_on_server, create=False) as remote:
        theirs, ours = (each.grid.cleared(each.grid.fill(["loan?"], within=within)) for each in (remote, samples))
    assert theirs.columns == ours.columns and ours.columns[0].count("answer")
