import datetime
import json

import openpyxl
import pytest

from explorer.errors import InputError
from explorer.workspace.evaluation_files import read_questions

ROW = {"question": "Кто купил завод?", "answer": "Иванов, И.", "documents": ["отчёт, итог.md", "b.txt"]}
SAME = {
    "q.jsonl": json.dumps(ROW).encode(),
    "utf16.jsonl": (json.dumps(ROW, ensure_ascii=False) + "\r\n\r\n").encode("utf-16"),
    "list.json": json.dumps([ROW], indent=2).encode(),
    "fenced.txt": f"```json\n{json.dumps(ROW)}\n```".encode(),
    "q.csv": 'Question,Answer,Documents\nКто купил завод?,"Иванов, И.","отчёт, итог.md, b.txt"\n,,\n'.encode(
        "utf-8-sig"
    ),
    "excel.csv": 'Проверка\n\nВопрос;Ответ;Файлы\nКто купил завод?;Иванов, И.;"отчёт, итог.md; b.txt"'.encode("cp1251"),
    "df.tsv": "\tquestion\tanswer\tdocuments\n0\tКто купил завод?\tИванов, И.\t['отчёт, итог.md', 'b.txt']".encode(),
}


def read(tmp_path, name, data):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_questions(tmp_path / name)


def lines_named(found):
    return [int(problem.split("line ")[1].split(":")[0]) for problem in found.problems]


@pytest.mark.parametrize("name", SAME)
def test_one_question_however_it_is_saved(tmp_path, name):
    found = read(tmp_path, name, SAME[name])
    (each,) = found.questions
    assert (each.question, each.answers, list(each.documents)) == (ROW["question"], (ROW["answer"],), ROW["documents"])
    assert found.problems == ()


def test_malformed_json_rows_are_named_and_the_rest_kept(tmp_path):
    rows = [
        '{"question": "One?", "answer": 0}',
        '{"question": "cut',
        "",
        "[1, 2]",
        '{"answer": "x"}',
        '{"question": "Bare?"}',
        '{"question": "Odd?", "documents": [{"a": 1}]}',
        '{"question": "No brace?", "answer": "x"',
        '{"question": "Two\u2028lines \\ud800?", "answer": ["a", "b"], "documents": "a.md"}',
    ]
    found = read(tmp_path, "q.jsonl", "\n".join(rows))
    assert [(each.line, each.answers) for each in found.questions] == [(1, ("0",)), (9, ("a", "b"))]
    assert lines_named(found) == [2, 4, 5, 6, 7, 8]


def test_malformed_csv_rows_are_named_and_the_rest_kept(tmp_path):
    text = 'question,answer\n"Two\nlines?",a\n"Unclosed?,b\nWho, then?,c\n,d\nLast?,e\n'
    found = read(tmp_path, "q.csv", text)
    assert [(each.line, each.question) for each in found.questions] == [(2, "Two lines?"), (7, "Last?")]
    assert lines_named(found) == [4, 5, 6]


def test_a_workbook_gives_cells_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Title"], [], ["question", "answer"], ["Year?", 2009.0], [None, "x"], ["Share?", 0.6]]:
        sheet.append(row)
    sheet["B6"].number_format = "0%"
    sheet.append(["When?", datetime.date(2021, 3, 12)])
    book.save(tmp_path / "q.xlsx")
    found = read_questions(tmp_path / "q.xlsx")
    assert [each.answers[0] for each in found.questions] == ["2009", "60%", "2021-03-12"]
    assert lines_named(found) == [5]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("q.jsonl", "", "no usable question"),
        ("q.jsonl", "{oops}", "line 1"),
        ("q.csv", "a,b\n1,2", "no header row"),
        ("q.xlsx", b"PK\x03\x04cut", "cannot be read as a workbook"),
        ("q.xls", b"\xd0\xcf\x11\xe0", "old or password-protected"),
    ],
)
def test_an_unusable_file_is_explained(tmp_path, name, data, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, data)
