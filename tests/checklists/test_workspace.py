import json

import openpyxl
import pytest
from typer.testing import CliRunner

from explorer import Filter
from explorer.cli.commands import app
from explorer.errors import InputError
from explorer.graph.coverage import Placed, coverage
from explorer.model.graph import Node
from tests.checklists.files import SHOP, write

HANDBOOK = "# Handbook\n\n- Be kind\n- Ask Ida Berg first\n"


@pytest.fixture
def shop(workspace, tmp_path):
    write(tmp_path, "qa/web/shop.md", SHOP)
    write(
        tmp_path,
        "qa/api.csv",
        "Title,Steps,Defect,References\nPay twice,Pay,BUG-12 SHOP-9,SHOP-3\nRefund,Ask,BUG-13,\n",
    )
    workspace.ingest(tmp_path / "qa", profile="checklist", vectors=False)
    return workspace


def named(workspace, kind):
    return sorted(node.name for node in workspace.graph.top_nodes(100, types=[kind]))


def found(workspace, tag):
    hits = workspace.search("book password order pay refund", mode="keyword", within=Filter(tags=(tag,))).hits
    return sorted(hit.passage.text.split("\n")[0] for hit in hits)


def test_a_profile_belongs_to_its_source(workspace, tmp_path):
    for name, text in (("notes/handbook.md", HANDBOOK), ("qa/shop.md", SHOP), ("more/rules.md", HANDBOOK)):
        write(tmp_path, name, text)
    workspace.ingest(tmp_path / "notes", vectors=False)
    assert workspace.ingest(tmp_path / "qa", profile="checklist", vectors=False).read == 1
    assert workspace.ingest(tmp_path / "more", vectors=False).read == 1
    assert workspace.ingest(vectors=False).read == 0
    assert (len(named(workspace, "test")), len(named(workspace, "item"))) == (4, 4)
    workspace.forget(tmp_path / "qa")
    assert workspace.settings().profiles == {}


def test_a_handbook_added_to_checklists_gives_no_tests(shop, tmp_path):
    shop.ingest(write(tmp_path, "notes/handbook.md", HANDBOOK).parent, vectors=False)
    assert (len(named(shop, "test")), len(named(shop, "item"))) == (6, 2)
    assert shop.ingest(tmp_path / "qa", profile="default", vectors=False).read == 2
    assert shop.ingest(tmp_path / "qa/web", profile="checklist", vectors=False).read == 1
    assert len(named(shop, "test")) == 4
    assert shop.ingest(profile="checklist", vectors=False).read == 2


def test_a_source_keeps_its_profile_inside_a_wider_folder(workspace, tmp_path):
    write(tmp_path, "all/handbook.md", HANDBOOK)
    workspace.ingest(write(tmp_path, "all/qa/shop.md", SHOP).parent, profile="checklist", vectors=False)
    workspace.ingest(tmp_path / "all", vectors=False)
    assert (len(named(workspace, "test")), len(named(workspace, "item"))) == (4, 2)


def test_folders_bugs_and_requirements_are_nodes(shop):
    assert (named(shop, "bug"), named(shop, "requirement")) == (["BUG-12", "BUG-13", "SHOP-9"], ["SHOP-3"])
    around = shop.graph.relations([shop.graph.node("BUG-12").id]).nodes
    assert sorted(node.name for node in around if node.type == "test") == ["Pay twice", "Wrong password is refused"]
    place = shop.checklists.place(shop.graph.node("Wrong password is refused").id)
    trail = [("web", "folder"), ("Shop", "article"), ("UI", "layer"), ("Login", "set")]
    assert [(node.name, node.type) for node in place.trail] == trail
    assert [tag.name for tag in place.tags] == ["negative", "account"]
    assert shop.check() == []


def test_many_nodes_are_tagged_in_one_step_and_the_tag_filters(shop):
    shop.edits.tag(["Refund", "Login"], "release")
    assert found(shop, "Release") == ["Refund", "[x] Wrong password is refused #negative"]
    tagged = shop.checklists.tagged(Filter(tags=("release",)))
    assert [each.node.name for each in tagged] == ["Refund", "Login", "Wrong password is refused"]
    shop.edits.undo()
    assert found(shop, "release") == [] and "release" not in named(shop, "tag")


def test_a_tag_on_an_entity_or_a_folder_selects_its_passages_after_an_edit_too(shop, tmp_path):
    shop.edits.tag("BUG-13", "open")
    shop.edits.tag("web", "site")
    assert found(shop, "open") == ["Refund"] and len(found(shop, "site")) == 3
    write(tmp_path, "qa/api.csv", "Title,Steps,Defect\nRefund in part,Ask,BUG-13\nPay,Pay,\nRefund late,Ask,BUG-13\n")
    shop.ingest(vectors=False)
    assert found(shop, "open") == ["Refund in part", "Refund late"]


def test_the_choice_of_a_column_is_remembered(shop, tmp_path):
    rows = "Alpha,Beta,Status\nOpen the door,It is open,ok\nShut the door,It is shut,ok\n"
    write(tmp_path, "qa/door.csv", rows)
    shop.ingest(vectors=False)
    [table] = next(document.tables for document in shop.status() if document.path == "door.csv")
    with pytest.raises(InputError, match="no such table or column"):
        shop.choose_test_column("door.csv", table.key, 3)
    assert shop.choose_test_column("door.csv", table.key, 1).read == 1
    write(tmp_path, "qa/door.csv", rows + "Lock the door,It is locked,ok\n")
    shop.ingest(vectors=False)
    assert {"It is open", "It is locked"} < set(named(shop, "test"))


def test_coverage_counts_inherited_tags_and_shows_gaps(shop):
    table = shop.checklists.coverage("set", "tag", Filter(paths=("web",)))
    assert table.columns == ("smoke", "account", "negative", "")
    counts = [([node.name for node in row.trail[2:]], list(map(len, row.cells))) for row in table.rows]
    assert counts == [(["UI", "Cart"], [1, 0, 0, 1]), (["UI", "Login"], [0, 1, 1, 0]), (["API", "Cart"], [1, 0, 0, 0])]
    assert table.gaps == 5
    table = shop.checklists.coverage("layer", "status", Filter(tags=("smoke",)))
    assert table.columns == ("untested", "passed") and [list(map(len, r.cells)) for r in table.rows] == [[0, 1], [1, 0]]
    assert [table.counts(row) for row in table.rows] == [[None, 1], [1, 0]] and table.gaps == 1


def test_labels_and_statuses_are_no_entities(shop, tmp_path):
    rows = "".join(f"Pay {n} at Acme Ltd,Step {n},Failed,{n}\n" for n in range(6))
    write(tmp_path, "qa/run.csv", f"Title,Test Steps,Final Status,Case ID\n{rows}")
    shop.ingest(vectors=False)
    names = {node.name.casefold() for node in shop.graph.top_nodes(100, roles=["entity"])}
    assert "acme ltd" in names and names.isdisjoint({"failed", "case id", "final status", "test step"})


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Upload a PNG file", "upload a PNG file.", True),
        ("Проверка пустого пароля", "Проверка пустых паролей", True),
        ("The pasword is hidden", "The password is hidden", True),
        ("A valid password", "An invalid password", False),
        ("Valid mail and empty password", "Empty mail and valid password", False),
        ("Withdraw 10 pounds", "Withdraw 100 pounds", False),
        ("Sum > 10", "Sum < 10", False),
        ("Ввод валидной даты", "Ввод невалидной даты", False),
    ],
)
def test_near_duplicates(one, other, same):
    tests = [Placed(Node(name, name, "test", "item"), (), ()) for name in (one, other)]
    assert bool(coverage(tests, "set", "tag").duplicates) == same


def test_the_workbook_keeps_text_as_text_and_withholds_hidden_nodes(shop, tmp_path):
    write(tmp_path, "qa/sums.md", "# Sums\n## =1+1\n- =SUM(A1) is shown\n- =sum(A1) is shown.\n")
    shop.ingest(vectors=False)
    shop.checklists.export_coverage(tmp_path / "out.xlsx", hidden=[shop.graph.node("BUG-12").id])
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert book.properties.creator == "GraphRAG Explorer" and all(cell.data_type != "f" for cell in cells)
    assert [cell.value for cell in book["Near duplicates"]["C"]] == ["Test", "=SUM(A1) is shown", "=sum(A1) is shown."]
    assert [cell.value for cell in book["Coverage"][1]][:3] == ["Set", "Tests", "smoke"]
    assert not any("BUG-12" in str(cell.value) for cell in cells)
    with pytest.raises(InputError, match="one of the workspace's documents"):
        shop.checklists.export_coverage(write(tmp_path, "qa/own.xlsx", "== A\nb"))


def test_the_commands(shop):
    def run(*words):
        result = CliRunner().invoke(app, [*words, "-w", shop.location], catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    run("edit", "tag", "Refund", "Pay twice", "money")
    row = json.loads(run("coverage", "--tag", "money", "--json"))["rows"]
    assert row == [{"path": ["api"], "tests": 2, "counts": {"money": 2}}]
    assert "the test is column 2" in run("columns", "api.csv", "--test", "2")


def test_a_renamed_or_merged_tag_filters_by_its_new_name(shop):
    shop.edits.rename("negative", "refusal")
    assert found(shop, "refusal") == ["[x] Wrong password is refused #negative"]
    shop.edits.merge("refusal", "smoke")
    assert len(found(shop, "refusal")) == 3
