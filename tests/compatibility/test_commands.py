"""The released commands keep their flags and `--json` keys, and the MCP tools their arguments. See pins.toml."""

import asyncio
import json
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from explorer import Workspace
from explorer.cli.commands import app
from tests.core.graphs import analyse_in_this_process

HERE = Path(__file__).parent
RELEASE = HERE / "release-0.1"
PINS = tomllib.loads((HERE / "pins.toml").read_text(encoding="utf-8"))
COMMANDS = dict(runpy.run_path(str(HERE.parents[1] / "packaging/reference.py"))["commands"]())


def keys(value, above=""):
    """Each key's path, such as `hits.document`. Lists are passed through."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, above)}
    if isinstance(value, dict):
        return {path for key, inner in value.items() for path in (above + key, *keys(inner, f"{above}{key}."))}
    return set()


@pytest.fixture
def run(tmp_path, monkeypatch, server):
    """Runs a line in a folder with the released workspace and connections, and returns the JSON that it prints."""
    analyse_in_this_process(monkeypatch)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path))
    shutil.copy(RELEASE / "papers.graph", "W")
    Path("config").mkdir()
    shutil.copy(RELEASE / "connections.json", "config")
    Path("more").mkdir()
    Path("more/cut.pdf").write_bytes(b"%PDF-1.4 cut")
    Path("Q.jsonl").write_text(json.dumps({"question": "Who owns it?", "answer": "Ida", "documents": ["absent.md"]}))
    answer, nothing = "Viktor Lanskoy owns Tarnwick Holdings [1].", {"entities": [], "relations": []}
    server.default = lambda request: nothing if "format" in request.body else answer

    def run(line):
        if "RUN" in line:
            line = line.replace("RUN", run("runs list -w W")["runs"][0]["id"])
        words = shlex.split(line.replace("LLM", shlex.join(server.flags())))
        result = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize(("name", "flags"), PINS["commands"].items())
def test_a_released_command_keeps_its_flags(name, flags):
    parameters = COMMANDS[name].params
    assert set(flags.split()) <= {flag for each in parameters for flag in each.opts + each.secondary_opts}


def test_released_commands_keep_their_json_keys(run):
    missing = {line: set(pinned.split()) - keys(run(line)) for line, pinned in PINS["json"].items()}
    assert {line: gone for line, gone in missing.items() if gone} == {}


def test_released_connections_are_read(run):
    from explorer.llm.connections import Connections

    cloud, desk = Connections().all()
    assert Connections().default() == cloud and (cloud.base_url, cloud.key_variable) == ("https://llm.example/v1", "K")
    assert (desk.provider, desk.model, desk.context_length, desk.stop) == ("ollama", "qwen3:8b", 4096, ("END",))


def test_released_mcp_tools_keep_their_arguments(tmp_path):
    from explorer.mcp_server import make_server

    with Workspace(shutil.copy(RELEASE / "papers.graph", tmp_path)) as workspace:
        schemas = {tool.name: tool.input_schema for tool in asyncio.run(make_server(workspace).list_tools())}
    for name, arguments in PINS["mcp"].items():
        assert {word.rstrip("?") for word in arguments.split()} <= schemas[name]["properties"].keys()
        assert set(schemas[name].get("required", ())) <= {word for word in arguments.split() if "?" not in word}
