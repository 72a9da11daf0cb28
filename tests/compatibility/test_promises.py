"""The manual is true, and a released workspace with a profile exports what it did."""

import json
import re
import runpy
import shutil
from pathlib import Path

from explorer import Workspace

HERE = Path(__file__).parent
CHECKOUT = HERE.parent.parent
REFERENCE = runpy.run_path(str(CHECKOUT / "packaging" / "reference.py"))


def test_the_command_reference_is_current():
    assert REFERENCE["PAGE"].read_text(encoding="utf-8") == REFERENCE["page"](), "Run python packaging/reference.py"


def test_links_in_the_manual_lead_somewhere():
    pages = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *(CHECKOUT / "docs").glob("*.md")]
    pages += (CHECKOUT / "explorer").rglob("MODEL_CARD.md")
    prose = {page.resolve(): re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8")) for page in pages}

    def leads_somewhere(page, file, anchor):
        target = (page.parent / (file or page.name)).resolve()
        headings = re.findall(r"(?m)^#+ (.*)", prose.get(target, ""))
        anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
        return anchor in anchors if anchor else target.exists()

    links = [
        (page, *link)
        for page, text in prose.items()
        for link in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(r"`.*?`", "", text))
    ]
    assert links and [link for link in links if not leads_somewhere(*link)] == []


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys):
    shutil.copytree(CHECKOUT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"(?s)```python\n(.*?)```", (CHECKOUT / "docs/python.md").read_text(encoding="utf-8"))[1], {})
    assert "Tarnwick Holdings acquired Orvane Logistics" in capsys.readouterr().out
    assert (tmp_path / "deal.html").exists()


def holds(now, released):
    """Whether a JSON value has all that a released one had. New fields are welcome."""
    if isinstance(released, dict):
        return all(holds(now[key], value) for key, value in released.items())
    if isinstance(released, list):
        return len(now) == len(released) and all(map(holds, now, released))
    return now == released


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    with Workspace(shutil.copy(HERE / "format-1.graph", tmp_path), create=False) as workspace:
        assert workspace.check() == []
        workspace.export(tmp_path / "now.json", "json")
        now, released = (json.loads(f.read_bytes()) for f in (tmp_path / "now.json", HERE / "format-1.json"))
        assert holds(now, released)
        assert workspace.settings().profile.name == "checklist"
        for mode, question in [("keyword", "北京"), ("vector", "a university in China"), ("graph", "王建国")]:
            assert workspace.search(question, mode=mode).hits[0].passage.document == "zh.txt"
        [turn] = workspace.chats.read("first")
        assert turn.answer.citations[0].document == "en.txt"
        assert "Оля" in repr(workspace.chats.facts())
        [run] = workspace.evaluations.runs()
        assert run.finished and workspace.evaluations.scorecard(run.id).retrieval
        assert list(workspace.views.saved()) == ["owners"]
        assert workspace.graph.node("Norvik Group").type == "organization"
        workspace.edits.undo()
        assert workspace.graph.node("Norvik Holdings").name == "Norvik Holdings"
