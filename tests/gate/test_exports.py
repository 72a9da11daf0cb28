"""What an export holds, and what it may replace."""

import json
import os
import shutil
import stat
import subprocess
import sys

import pytest

from explorer import Filter, Workspace
from explorer.errors import InputError
from explorer.export import FORMATS
from explorer.export.files import write_files
from explorer.gate.redaction import Redactor
from explorer.text import fold

FILES = {
    "team.md": """# Team

Eleni Markou leads Tarnwick Holdings. She lives in Nicosia. The warehouse opened in spring.

Her villa has a pool. Daniel Mercer works at Tarnwick Holdings. He collects barometers.

Write to emarkou@tarnwick.example, or open EleniMarkou_CV.pdf. The Markous sail a yacht.

| Name | Post |
|---|---|
| Eleni Markou | Managing director |
| Daniel Mercer | Auditor |

Yours,

Eleni Markou

Chief signatory

## Eleni Markou

Studied archaeology.
""",
    "EleniMarkou_CV.txt": "Plays the oboe.",
    "ru.md": """Павел Кравец работает в Аэрофлоте. Живёт в Твери. Склад открыт весной.

Договор согласован с Павлом. Адрес: pkravets@example.org. Павел Котов работает в Сбербанке.
""",
    "zh.md": "王建国在北京大学工作。他住在青岛。仓库春天开放。",
    "index.md": "See [[secret plan]] and [[salaries]] for Norvik Holdings. Salaries rose.",
    "secret plan.md": "Norvik Holdings will close Orvane Logistics.",
    "hr/salaries.md": "Rita Oakhurst earns the most at Norvik Holdings.",
    "mixed.md": """# Mixed

## News #public

Pellam Audit acquired Quillon Trust.

## Plans

Zebulon Capital will sack everyone.
""",
}


@pytest.fixture(scope="module")
def papers_graph(make_graph):
    return make_graph("gate", FILES, vectors=False)


@pytest.fixture
def papers(papers_graph, tmp_path):
    with Workspace(shutil.copy(papers_graph, tmp_path)) as opened:
        yield opened


@pytest.fixture
def written(papers, tmp_path):
    def export(format="json", **options):
        report = papers.export(tmp_path / "out", format, **options)
        return fold("".join(file.read_text("utf-8") for file in report.files))

    return export


def present(text, *traces):
    return [trace for trace in traces if fold(trace) in text]


@pytest.mark.parametrize("glob", ["salaries.md", "SALARIES.*", "hr", "hr\\salaries.md", "./hr/salaries.md"])
def test_a_bare_name_is_excluded_at_any_depth(written, glob):
    assert not present(written(excluded=[glob]), "Oakhurst")


def test_an_exclusion_that_matches_nothing_writes_nothing(papers, tmp_path):
    with pytest.raises(InputError, match="No document matches salary"):
        papers.export(tmp_path / "out.json", excluded=["hr", "salary.md"])
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize("format", FORMATS)
def test_a_hidden_person_goes_with_what_is_about_her(written, format):
    text = written(format, hidden=["Eleni Markou", "Павел Кравец", "王建国"], excluded=["secret plan.md"])
    about_her = [
        "markou",
        "eleni",
        "Nicosia",
        "villa",
        "yacht",
        "Managing director",
        "signatory",
        "archaeology",
        "oboe",
    ]
    assert not present(text, *about_her, "Кравец", "kravets", "Павлом", "Твер", "王建国", "青岛", "secret plan")
    assert present(text, "Daniel Mercer", "Павел Котов") == ["Daniel Mercer", "Павел Котов"]
    assert format not in ("html", "json", "svg") or "withheld" in text


def test_the_rest_stays(written):
    text = written(hidden=["Eleni Markou", "Павел Кравец", "王建国"], excluded=["salaries.md"])
    rest = [
        "warehouse opened",
        "He collects barometers",
        "Daniel Mercer | Auditor",
        "Склад открыт",
        "仓库",
        "secret plan",
    ]
    assert present(text, *rest) == rest


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (
            ["Ida Berg"],
            "iceberg, iberg@a.org, BergCV, idaberg7, the Bergs",
            "iceberg, ███████████, ████CV, ███████7, the █████",
        ),
        (["Ida Berg"], "Ida left. Ida Stone came. Идой Берг", "███ left. Ida Stone came. Идой ████"),
        (["Лев Заяц"], "со Львом Зайцем, Zayats", "со █████ ██████, ██████"),
        (["Ольга Толстая"], "Ольгой, у Толстой", "██████, у ███████"),
    ],
)
def test_a_person_is_known_in_every_spelling(names, text, expected):
    assert Redactor(names, [names])(text) == expected


@pytest.mark.parametrize("choice", [{"within": Filter(tags=("public",))}, {"nodes": ["Pellam Audit", "Quillon Trust"]}])
def test_a_part_has_only_its_own_text(papers, tmp_path, choice):
    papers.export(tmp_path / "part.json", **choice)
    graph = json.loads((tmp_path / "part.json").read_bytes())
    (document,) = graph["documents"]
    assert "Pellam Audit acquired Quillon Trust." in document["text"] and "sack" not in document["text"]
    quotes = [(each["quote"], each) for relation in graph["relations"] for each in relation["evidence"]]
    quotes += [(each["text"], each) for node in graph["nodes"] for each in node["mentions"]]
    assert quotes and all(text == document["text"][each["start"] : each["end"]] for text, each in quotes)


@pytest.mark.parametrize("format", ["html", "csv", "gexf"])
def test_a_theme_is_labelled_by_exported_names_alone(papers, written, format):
    theme = next(theme for theme in papers.graph.themes() if " · " in theme.label)
    first, second, *_ = theme.label.split(" · ")
    assert fold(f"{first} · {second}") not in written(format, nodes=theme.nodes[:1])


@pytest.mark.parametrize("format", ["html", "csv", "graphml", "gexf"])
def test_a_note_goes_only_when_asked_for(papers, written, format):
    papers.edits.note("Daniel Mercer", "Probably a front")
    assert not present(written(format), "a front") and present(written(format, notes=True), "a front")


def test_an_answer_from_withheld_text_is_left_out(papers, written):
    quotes = papers.graph.mentions(papers.graph.node("Rita Oakhurst").id)
    answer = {"answer": "She earns a fortune [1].", "drew_on": quotes}
    assert present(written("html", **answer), "fortune")
    assert not present(written("html", excluded=["hr"], **answer), "fortune")


def test_nobody_elses_file_is_replaced(workspace, write_folder, tmp_path):
    folder = write_folder({"deal.md": "Pellam Audit acquired Quillon Trust."})
    workspace.ingest(folder, vectors=False)
    (tmp_path / "x.nodes.csv").write_text("mine")
    with pytest.raises(InputError, match="one of the workspace's documents"):
        workspace.views.write_picture(folder / "deal.md", b"picture")
    workspace.views.write_picture(tmp_path / "x.png", b"picture")
    assert os.name == "nt" or stat.S_IMODE((tmp_path / "x.png").stat().st_mode) == 0o600
    with pytest.raises(InputError, match="one of the workspace's documents"):
        workspace.export(folder / "deal.md")
    with pytest.raises(InputError, match="another file"):
        workspace.export(tmp_path / "x.csv")
    assert (tmp_path / "x.nodes.csv").read_text() == "mine" and not (tmp_path / "x.csv").exists()
    assert (folder / "deal.md").read_text().startswith("Pellam")
    for format in FORMATS:
        assert workspace.export(folder / f"out.{format}") == workspace.export(folder / f"out.{format}")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes.")
def test_a_new_file_is_private_and_an_earlier_one_keeps_its_mode(tmp_path):
    out = tmp_path / "out"
    write_files({out: ["a"]})
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    out.chmod(0o640)
    write_files({out: ["b"]})
    assert stat.S_IMODE(out.stat().st_mode) == 0o640


KILLED = """
import os, sys, pathlib
from explorer.export.files import write_files
def pieces():
    yield "secret"
    if sys.argv[2] == "writing":
        os._exit(9)
pathlib.Path.replace = lambda *_: os._exit(9)
write_files({pathlib.Path(sys.argv[1]): pieces()})
"""


def test_a_killed_export_leaves_no_draft_for_long(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "out", "writing"])
    assert list(tmp_path.iterdir()) == []
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "out", "renaming"])
    assert len(list(tmp_path.iterdir())) == 1
    write_files({tmp_path / "next": ["text"]})
    assert list(tmp_path.iterdir()) == [tmp_path / "next"]


def test_a_star_is_not_expanded_to_the_files_of_the_current_folder(papers, command, tmp_path, monkeypatch):
    """typer would do that on Windows."""
    (tmp_path / "index.md").touch()
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.chdir(tmp_path)
    assert command("export", "-w", papers.location, "--exclude", "*.md", "-o", "out.json").returncode == 0
    assert [each["path"] for each in json.loads((tmp_path / "out.json").read_bytes())["documents"]] == [
        "EleniMarkou_CV.txt"
    ]


def test_a_hidden_party_takes_its_own_documents_and_not_its_role(workspace, write_folder, tmp_path):
    def contract(buyer, secret):
        return (
            f'SUPPLY AGREEMENT\n\nThis Agreement is made between {buyer} (the "Company") and Pellam Audit Ltd '
            f'(the "Supplier").\n\nThe Company owns {secret} Trust Ltd.'
        )

    letter = "From: Eleni Markou <em@example.org>\nTo: all@example.org\nSubject: News\nMessage-ID: <1@a>\n\nI am ill."
    files = {
        "a.txt": contract("Norvik Holdings Inc.", "Zebulon"),
        "b.txt": contract("Orvane Inc.", "Quillon"),
        "c.eml": letter,
    }
    workspace.ingest(write_folder(files), vectors=False)
    hidden = [workspace.graph.find(name)[0].id for name in ("Norvik Holdings", "Eleni Markou")]
    workspace.export(tmp_path / "out.json", hidden=hidden)
    text = (tmp_path / "out.json").read_text("utf-8")
    assert "The Company owns Quillon" in text and "Zebulon" not in text and "am ill" not in text


CONTRACT = """Barter Agreement No. 77/QX

Dated 17 March 2019. Prepared by Eleni Markou.

## Parties #public

This Agreement is made between Norvik Holdings Inc. (the "Buyer") and Pellam Audit Ltd (the "Supplier").
"""
UNSEEN_COVER = """<title></title><h1 hidden>Barter Agreement No. 77/QX</h1><p hidden>Dated 17 March 2019.</p>
<p>Norvik Holdings Inc. acquired Pellam Audit Ltd.</p>"""


@pytest.fixture(scope="module")
def contract_graph(make_graph):
    return make_graph("cards", {"a.md": CONTRACT, "b.html": UNSEEN_COVER}, vectors=False)


@pytest.mark.parametrize(
    ("choice", "withheld"),
    [
        ({"hidden": ["Eleni Markou"]}, ["2019-03"]),
        ({"within": Filter(tags=("public",))}, ["2019-03", "77/QX", "Barter"]),
        ({"excluded": ["a.md"]}, ["2019-03", "77/QX", "Barter"]),
    ],
)
def test_a_card_keeps_nothing_that_was_read_from_withheld_text(contract_graph, tmp_path, choice, withheld):
    def exported(format, **options):
        report = opened.export(tmp_path / "out", format, **options)
        return fold("".join(file.read_text("utf-8") for file in report.files))

    with Workspace(shutil.copy(contract_graph, tmp_path)) as opened:
        whole = json.loads(exported("json"))
        card = whole["documents"][0]
        assert (card["date"], card["number"], len(card["parties"])) == ("2019-03-17", "77/qx", 2)
        assert "2019-03-17" in [relation.get("since") for relation in whole["relations"]]
        for format in FORMATS:
            text = exported(format, **choice)
            assert present(text, "Pellam Audit", *withheld) == ["Pellam Audit"], format
