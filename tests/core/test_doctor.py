import json

from explorer.llm.connections import Connections
from explorer.workspace import doctor


def test_it_reports_the_installation_and_calls_an_llm_only_when_asked(
    samples_graph, command, server, tmp_path, monkeypatch
):
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path))
    Connections().save(server.connection(name="desk"))

    def findings(*flags):
        return {row["topic"]: row for row in json.loads(command("doctor", "--json", *flags).stdout)["findings"]}

    found = findings()
    assert found["Embedding model"]["ok"] and "OCR" in found
    assert found["Logs"]["detail"] == str(tmp_path / "log")
    assert found["LLM desk"]["detail"].endswith("(not tested)") and not server.requests
    assert findings("--test-connections")["LLM desk"]["ok"] and server.requests


def test_a_missing_extra_gives_the_command_that_adds_it(monkeypatch):
    monkeypatch.setattr(doctor, "find_spec", lambda module: None)
    [finding] = [finding for finding in doctor.diagnose() if finding.topic == "neo4j"]
    assert not finding.ok and finding.detail.endswith('-m pip install "graphrag-explorer[neo4j]"')
