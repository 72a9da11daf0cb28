import datetime
import json

import openpyxl
import pytest

from tests.readers.files import outline, parse, saved, unzipped, zipped

CHECKLIST = """# Shop
## UI
### Cart
- [ ] Empty cart #smoke #high-risk
- [ ] Add, then remove
### Login
- [ ] Wrong password #negative
## API
### Cart
- [ ] Create #smoke
"""
ROWS = [
    ["UI", "Cart", "Empty cart", "smoke, high risk"],
    ["", "", "Add, then remove", ""],
    ["", "", "", ""],
    ["ui", "Login", "Wrong password", "#negative"],
    ["API", "Cart", "Create", "smoke"],
]


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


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


@pytest.mark.parametrize(
    "text",
    [
        "Sales, 2024\n\nname;sum\nIda;1,5\n;\nLi;2,5\n",
        'sep=,\n"Sales, 2024",\nname,sum\nIda,"1,5"\nLi,"2,5"\n',
        "```csv\n\tSales, 2024\n\tname\tsum\n\tIda\t1,5\n\tLi\t2,5\n```\n",
    ],
)
def test_csv_as_people_save_it(tmp_path, text):
    parsed = parse(tmp_path, "a.CSV", text)
    assert outline(parsed) == ["paragraph: Sales, 2024", "header: name | sum", "row: Ida | 1,5", "row: Li | 2,5"]
    assert [parsed.text[a:b] for a, b in parsed.blocks[2].cells] == ["Ida", "1,5"]


def test_a_stray_quote_swallows_no_rows(tmp_path):
    assert outline(parse(tmp_path, "a.csv", 'a,b\nx,"open\nIda,Acme\n'))[-1] == "row: Ida | Acme"


@pytest.mark.parametrize("strict", [False, True])
def test_workbook_values_read_as_shown(tmp_path, strict):
    book = workbook([["Firm", "Since", "Share"], ["Acme", datetime.date(2020, 5, 1), 0.51]])
    book.active["C2"].number_format = "0%"
    parts = unzipped(saved(book))
    for family in (b"spreadsheetml", b"officeDocument") if strict else ():
        old, new = b"schemas.openxmlformats.org/%s/2006/" % family, b"purl.oclc.org/ooxml/%s/" % family
        parts = {name: data.replace(old, new) for name, data in parts.items()}
    assert parse(tmp_path, "a.xls", zipped(parts)).text == "Firm | Since | Share\nAcme | 2020-05-01 | 51%"


def test_json_records_and_nested_values(tmp_path):
    flat = '[{"name": "\\u0410нна", "sum": 1.50}, // note\n {"name": "Li", "sum": null},]'
    assert parse(tmp_path, "a.json", flat).text == "name | sum\nАнна | 1.50\nLi | "
    nested = json.dumps({"title": "Deal", "buyer": {"name": "Acme", "offices": ["Oslo", "Riga"]}})
    assert parse(tmp_path, "a.txt", nested).text == "Deal\nbuyer:\nname: Acme\noffices: Oslo, Riga"


def test_a_bad_json_line_is_named_and_kept(tmp_path):
    parsed = parse(tmp_path, "a.jsonl", '{"a": "Ida", "b": 1}\n{"a": "Li\n{"a": "Bo", "b": 2}\n')
    assert parsed.state == "partial" and "Line 2" in parsed.reason
    assert parsed.text == 'a | b\nIda | 1\nBo | 2\n{"a": "Li'
