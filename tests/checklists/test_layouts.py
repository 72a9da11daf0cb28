import re
import tomllib
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Alignment

from explorer.ingest.checklist import read_checklist
from explorer.ingest.readers import read
from explorer.ingest.structure import outline
from explorer.profile import load_profile
from tests.checklists.files import write

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))


def read_tests(file, chosen=None):
    checklist = read_checklist(read(file), file.name, chosen or {}, expects_tests=True)
    findings = outline(checklist, file.name, load_profile("checklist")).findings
    names = {name.form: name for name in findings.names}
    parents = {s.object: s.subject for s in findings.statements if s.type == "contains"}

    def trail(form):
        return [*trail(parents[form]), names[form].name] if form in parents else []

    return checklist, [(" > ".join(trail(n.form)), dict(n.fields)) for n in findings.names if n.type == "test"]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_tests(tmp_path, name):
    layout = LAYOUTS[name]
    _, tests = read_tests(write(tmp_path, name, layout["text"]))
    assert [trail for trail, _ in tests] == layout["tests"]
    if "fields" in layout:
        assert tests[0][1] == layout["fields"]


@pytest.mark.parametrize("name", ["workbook.xlsx", "cards.xlsx", "headings.md", "nested.md", "bold-cards.md"])
def test_only_labels_are_lost_in_rewriting(tmp_path, name):
    file = write(tmp_path, name, LAYOUTS[name]["text"])
    before, after = (set(re.findall(r"\w+", parsed.text)) for parsed in (read(file), read_tests(file)[0].parsed))
    assert before - after <= {"Scenario", "Name", "Sheet1"}


def test_a_doubtful_table_is_shown_and_read_as_the_user_says(tmp_path):
    file = write(tmp_path, "a.csv", "Alpha,Beta,Status\nOpen the door,It is open,ok\nShut the door,It is shut,ok\n")
    checklist, tests = read_tests(file)
    [table] = checklist.tables
    assert (table.column, table.is_sure, table.rows[1]) == (0, False, ("Open the door", "It is open", "ok"))
    checklist, tests = read_tests(file, {table.key: 1})
    assert [trail for trail, _ in tests] == ["It is open", "It is shut"] and checklist.tables[0].is_sure
    assert read_tests(file, {table.key: -1})[1] == []


@pytest.mark.parametrize("with_results", [True, False])
@pytest.mark.parametrize("by_spaces", [True, False])
def test_indents_in_a_sheet_are_levels(tmp_path, with_results, by_spaces):
    book = openpyxl.Workbook()
    book.active.append(["Check", "Result"][: 1 + with_results])
    outline = {"Home": 0, "Top": 1, "The logo is a link": 2, "The year is current": 1, "Cart": 0, "It is empty": 1}
    for number, (text, depth) in enumerate(outline.items(), 2):
        book.active.cell(number, 1, "   " * depth * by_spaces + text).alignment = Alignment(
            indent=depth * (not by_spaces)
        )
        book.active.cell(number, 2, "ok" if with_results and " " in text else None)
    book.save(tmp_path / "a.xlsx")
    trails = [trail for trail, _ in read_tests(tmp_path / "a.xlsx")[1]]
    assert sorted(trails) == ["Cart > It is empty", "Home > The year is current", "Home > Top > The logo is a link"]
