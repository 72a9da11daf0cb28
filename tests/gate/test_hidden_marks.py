"""The user's own commands show hidden text, and say that it is."""

import json

from typer.testing import CliRunner

from explorer.cli.commands import app

PAGE = "<p>The pier is old.</p><p hidden>Norvik Ltd acquired Calder Ltd in 2019.</p>"


def test_commands_mark_hidden_text(make_graph):
    graph = make_graph("hidden", {"a.html": PAGE, "b.txt": "Norvik Ltd never acquired Calder Ltd."}, vectors=False)

    def run(*words):
        return CliRunner().invoke(app, [*words, "-w", str(graph)], catch_exceptions=False).stdout

    for words in (["search", "2019"], ["path", "Norvik Ltd", "Calder Ltd"], ["timeline"], ["conflicts"]):
        assert "a.html, hidden text" in run(*words), words
    assert "hidden text" not in run("search", "pier")
    hits = json.loads(run("search", "pier 2019", "--json"))["hits"]
    assert {hit["text"][-5:]: hit["hidden"] for hit in hits}.items() >= {(" old.", False), ("2019.", True)}
    assert [event["hidden"] for event in json.loads(run("timeline", "--json"))["events"]] == [True]
