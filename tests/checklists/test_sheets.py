"""A sheet that names its layers, sets and tests is a checklist under any profile."""

import pytest

from explorer.ingest.checklist import read_checklist
from tests.readers import files
from tests.readers.files import outline, saved
from tests.readers.test_tables import workbook

CHECKLIST = """# Shop
## UI
### Cart
- Empty cart #smoke #high-risk
- Add, then remove
### Login
- Wrong password #negative
## API
### Cart
- Create #smoke
"""
ROWS = [
    ["UI", "Cart", "Empty cart", "smoke, high risk"],
    ["", "", "Add, then remove", ""],
    ["", "", "", ""],
    ["ui", "Login", "Wrong password", "#negative"],
    ["API", "Cart", "Create", "smoke"],
]


def parse(folder, name, content):
    return read_checklist(files.parse(folder, name, content), name, {}, expects_tests=False).parsed


@pytest.mark.parametrize(
    "header",
    [["Layer", "Set", "Test", "Tags"], ["Слой", "Набор", "Тест", "Теги"], ["层级", "测试集", "测试用例", "标签"]],
)
def test_a_sheet_of_tests_equals_the_markdown_checklist(tmp_path, header):
    rows = [["Shop"], [], header, *ROWS]
    expected = outline(parse(tmp_path, "a.md", CHECKLIST))
    assert outline(parse(tmp_path, "a.csv", "\r\n".join(map(";".join, rows)))) == expected
    assert outline(parse(tmp_path, "a.xlsx", saved(workbook(rows)))) == expected


def test_an_article_column_gives_the_top_heading(tmp_path):
    rows = [["article", "layer", "set", "test", "tags"], *(["Shop" * any(row), *row] for row in ROWS)]
    assert parse(tmp_path, "a.tsv", "\n".join(map("\t".join, rows))).text == parse(tmp_path, "a.md", CHECKLIST).text


def test_a_test_merged_beside_its_steps_is_one_item(tmp_path):
    book = workbook([["Layer", "Set", "Test", "Step"], ["UI", "Cart", "Pay", "Open"], [None, None, None, "Click"]])
    book.active.merge_cells("C2:C3")
    assert parse(tmp_path, "a.xlsx", saved(book)).text == "UI\nCart\nPay\nStep: Open\nStep: Click"


def test_tests_of_one_name_in_adjacent_rows_are_both_kept(tmp_path):
    rows = [["Layer", "Set", "Test"], ["UI", "Cart", "Pay"], ["UI", "Gifts", "Pay"]]
    for name, content in {"a.xlsx": saved(workbook(rows)), "a.csv": "\n".join(map(",".join, rows))}.items():
        assert parse(tmp_path, name, content).text == "UI\nCart\nPay\nGifts\nPay"


def test_a_checklist_of_only_its_header_is_not_called_empty(tmp_path):
    assert parse(tmp_path, "a.csv", "layer,set,test\n").text == "layer | set | test"


def test_hidden_rows_stay_hidden(tmp_path):
    book = workbook(
        [["Layer", "Set", "Test"], ["UI", "Cart", "Pay"], ["UI", "Cart", "Back door"], ["UI", "Cart", "Undo"]]
    )
    book.active.row_dimensions[3].hidden = True
    parsed = parse(tmp_path, "a.xlsx", saved(book))
    [(start, end)] = parsed.hidden
    assert parsed.text[:start] == "UI\nCart\nPay\nUndo\n" and "Back door" in parsed.text[start:end]


def test_another_sheet_stays_a_table(tmp_path):
    assert parse(tmp_path, "a.csv", "Title,Category,Tags\nDune,Novels,sand\n").blocks[1].kind == "row"
