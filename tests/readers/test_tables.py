import datetime
import json
import struct

import openpyxl
import pytest

from explorer.index_settings import IndexSettings
from explorer.ingest.analyse import analyse
from explorer.ingest.readers import cells
from tests.readers.files import compound, outline, parse, saved, unzipped, zipped


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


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


HEADER = ["Firm", "Head", "Since", "Share", "Code", "Opens", "Took", "Ratio"]
FORMATS = {"Since": "dd/mm/yy", "Share": "0%", "Code": "00000", "Opens": "h:mm", "Took": "[h]:mm"}


def xlsx(strict=False):
    values = [datetime.date(2020, 5, 1), 0.125, 42, datetime.time(9, 30), datetime.timedelta(hours=30), "#DIV/0!"]
    book = workbook([[], [None, *HEADER], [None, "Acme", "Ida\nLi", *values], [None, None, "Bo"]])
    for name, cell in zip(HEADER, book.active[3][1:], strict=True):
        cell.number_format = FORMATS.get(name, "General")
    book.active.merge_cells("B3:B4")
    parts = unzipped(saved(book))
    for family in (b"spreadsheetml", b"officeDocument") if strict else ():
        old, new = b"schemas.openxmlformats.org/%s/2006/" % family, b"purl.oclc.org/ooxml/%s/" % family
        parts = {name: data.replace(old, new) for name, data in parts.items()}
    return zipped(parts)


def xls():
    def record(code, layout="", *values, text=""):
        body = struct.pack(f"<{layout}", *values) + text.encode()
        return struct.pack("<HH", code, len(body)) + body

    def label(row, column, text):
        return record(0x204, "4HB", row, column, 0, len(text), 0, text=text)

    book = record(0x809, "2H12x", 0x600, 5)
    for key, style in enumerate(["General", *FORMATS.values()], 164):
        book += record(0x41E, "2HB", key, len(style), 0, text=style)
    book += b"".join(record(0xE0, "2H16x", 0, key) for key in range(164, 170))
    book += record(0x85, "IH2B", len(book) + 21, 0, 5, 0, text="Sheet") + record(0x0A)
    book += record(0x809, "2H12x", 0x600, 0x10) + b"".join(label(0, *cell) for cell in enumerate(HEADER))
    book += label(1, 0, "Acme") + label(1, 1, "Ida\nLi") + label(2, 1, "Bo") + record(0x205, "3H2B", 1, 7, 0, 7, 1)
    for style, value in enumerate([43952, 0.125, 42, 9.5 / 24, 1.25], 1):
        book += record(0x203, "3Hd", 1, style + 1, style, value)
    return compound({"Workbook": book + record(0xE5, "5H", 1, 1, 2, 0, 0) + record(0x0A)})


def ods():
    def cell(shown, attributes=""):
        return f"<table-cell {attributes}><p>{shown}</p></table-cell>"

    values = [
        cell("Acme", 'number-rows-spanned="2"'),
        cell("Ida</p><p>Li"),
        cell("01/05/20", 'value-type="date" date-value="2020-05-01"'),
        cell("13%", 'value-type="percentage" value="0.125"'),
        cell("00042", 'value-type="float" value="42"'),
        cell("9:30", 'value-type="time" time-value="PT09H30M00S"'),
        cell("30:00", 'value-type="time" time-value="PT30H00M00S"'),
        cell("#DIV/0!", 'value-type="error"'),
    ]
    rows = ["".join(map(cell, HEADER)), "".join(values), f"<covered-table-cell/>{cell('Bo')}"]
    table = "".join(f'<table-row>{row}<table-cell number-columns-repeated="16000"/></table-row>' for row in rows)
    table += '<table-row number-rows-repeated="1048000"><table-cell/></table-row>'
    return zipped({"content.xml": f"<c><body><spreadsheet><table>{table}</table></spreadsheet></body></c>"})


@pytest.mark.parametrize("content", [xlsx(), xlsx(strict=True), xls(), ods()], ids=["xlsx", "strict", "xls", "ods"])
def test_every_workbook_format_gives_the_same_values(tmp_path, content):
    assert outline(parse(tmp_path, "a.xls", content)) == [
        f"header: {' | '.join(HEADER)}",
        "row: Acme | Ida; Li | 2020-05-01 | 12.5% | 00042 | 09:30:00 | 30:00:00 | ",
        "row: Acme | Bo" + " | " * 6,
    ]


def test_excel_xml_is_a_table(tmp_path):
    rows = [[(1, "Firm"), (2, "Head"), (3, "Since")], [(1, "Acme"), (3, "2020-05-01T00:00:00.000")]]
    cells = ["".join(f'<Cell Index="{index}"><Data>{text}</Data></Cell>' for index, text in row) for row in rows]
    sheet = f"<Worksheet><Table><Row>{'</Row><Row>'.join(cells)}</Row></Table></Worksheet>"
    book = f'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">{sheet}</Workbook>'
    assert outline(parse(tmp_path, "a.xls", book)) == ["header: Firm | Head | Since", "row: Acme |  | 2020-05-01"]


def test_json_records_and_nested_values(tmp_path):
    flat = '[{"name": "\\u0410нна", "sum": 1.50}, // note\n {"name": "Li", "sum": null},]'
    assert parse(tmp_path, "a.json", flat).text == "name | sum\nАнна | 1.50\nLi | "
    nested = json.dumps({"title": "Deal", "buyer": {"name": "Acme", "offices": ["Oslo", "Riga"]}})
    assert parse(tmp_path, "a.txt", nested).text == "Deal\nbuyer:\nname: Acme\noffices: Oslo, Riga"


def test_a_bad_json_line_is_named_and_kept(tmp_path):
    parsed = parse(tmp_path, "a.jsonl", '{"a": "Ida", "b": 1}\n{"a": "Li\n{"a": "Bo", "b": 2}\n')
    assert parsed.state == "partial" and "Line 2" in parsed.reason
    assert parsed.text == 'a | b\nIda | 1\nBo | 2\n{"a": "Li'


def test_a_name_is_found_in_every_row_that_repeats_it(tmp_path):
    rows = "".join(f"{n},Calder Bank,Edith Marlowe founded Marlowe Optics\n" for n in range(5))
    evidence = analyse(parse(tmp_path, "a.csv", f"No,Payee,Remark\n{rows}"), "a.csv", "", IndexSettings())
    mentioned = [evidence.text[mention.start : mention.end] for mention in evidence.findings.mentions]
    assert mentioned.count("Calder Bank") == mentioned.count("Edith Marlowe") == 5
    assert [statement.type for statement in evidence.findings.statements].count("founded") == 5


@pytest.mark.parametrize("content", [xlsx(), xls(), ods(), b"a,b,c\n1,2,3\n4,5,6"], ids=["xlsx", "xls", "ods", "csv"])
def test_the_number_of_cells_is_limited(tmp_path, monkeypatch, content):
    monkeypatch.setattr(cells, "MAX_CELLS", 8)
    assert parse(tmp_path, "a.xls", content).state == "too_large"
