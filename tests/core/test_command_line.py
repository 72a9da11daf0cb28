"""The commands, JSON and exit codes that outside scripts depend on."""

import json

import pytest

FILES = {
    "планы/q3.md": "# Plans\n\nIda Berg works at Acme Corporation. Acme Corporation owns Tessel Group. #план",
    "b.txt": "Cats sleep\x1b[2J all day.\u2028Really.",
}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("env", [{}, ASCII_LOCALE], ids=["utf-8", "ascii"])
def test_the_main_job(command, write_folder, tmp_path, env):
    folder, workspace = write_folder(FILES | {"broken.pdf": b"%PDF-1.4 nothing"}), tmp_path / "граф.graph"

    def run(*words):
        done = command(*words, "-w", workspace, "--json", env=env)
        assert done.returncode == 0, done.stderr
        [line] = done.stdout.splitlines()
        return json.loads(line)

    ingest = command("ingest", folder, "-w", workspace, "--no-vectors", env=env)
    assert (ingest.returncode, ingest.stdout) == (3, "") and "broken.pdf: failed" in ingest.stderr
    states = {document["path"]: document["state"] for document in run("status")["documents"]}
    assert states == {"b.txt": "indexed", "broken.pdf": "failed", "планы/q3.md": "indexed"}

    [hit] = run("search", "план cats", "--in", "планы/*", "--tag", "план")["hits"]
    assert (hit["document"], hit["page"]) == ("планы/q3.md", None) and hit["why"]
    assert run("search", "cats")["hits"][0]["document"] == "b.txt"
    hops = run("path", "ida berg", "Tessel Group")["paths"][0]
    assert [hop["evidence"][0]["quote"] for hop in hops] == [
        "Ida Berg works at Acme Corporation.",
        "Acme Corporation owns Tessel Group.",
    ]
    assert run("edit", "rename", "Ida Berg", "Ида Берг")["summary"] == "Rename “Ida Berg” to “Ида Берг”"
    assert run("edit", "undo")["undone"]
    command("export", "-w", workspace, "-o", tmp_path / "graph.JSON", env=env)
    assert json.loads((tmp_path / "graph.JSON").read_bytes())["format"] == 1
    assert run("check") == {"faults": []}
    assert "\x1b" not in command("search", "cats", "-w", workspace, env=env).stdout


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["ingest", "{}/nowhere", "-w", "{}/new.graph"], 1, "does not exist"),
        (["ingest", "{}/docs", "-w", "{}/new.graph", "--profile", "nonesuch"], 1, "No profile nonesuch"),
        (["ingest", "{}/docs", "-w", "{}/new.graph", "--chunk-size", "5"], 2, "chunk-size"),
        (["ingest", "{}/docs", "-w", "{}/no/such/new.graph"], 1, "folder exists"),
        (["search", "cats", "-w", "{}/new.graph"], 1, "no workspace at"),
        (["status", "-w", "{}/docs/b.txt"], 1, "not a GraphRAG Explorer workspace"),
        (["search", "-w", "{}/new.graph"], 2, "either a question"),
    ],
)
def test_bad_input_gets_one_message(command, write_folder, tmp_path, words, code, message):
    write_folder(FILES)
    done = command(*(word.format(tmp_path) for word in words))
    assert done.returncode == code and message in done.stderr and "Traceback" not in done.stderr
    assert not list(tmp_path.glob("new.graph*"))
