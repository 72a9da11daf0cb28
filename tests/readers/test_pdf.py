import io

import pypdfium2
import pytest

from explorer.ingest.readers import ocr, read
from tests.readers.files import at, column, marks, outline, page_of, parse, pdf, saved

LEFT = [
    "The board of the company met in Oslo and",
    "agreed to buy all the shares of an old inter-",
    "national carrier from its founders, who had",
    "run it for thirty years and wished to sell it to",
]
RIGHT = [
    "a buyer with offices in the north, as well as",
    "enough capital to renew the whole fleet and",
    "to keep the crews at work through a winter",
    "that was expected to be hard for shipping.",
]
needs_tesseract = pytest.mark.skipif(not ocr.find_tesseract(), reason="Tesseract is not installed")


@pytest.mark.parametrize("line_by_line", [False, True])
def test_two_columns_read_in_turn(tmp_path, line_by_line):
    body = column(72, 120, LEFT) + column(290, 120, RIGHT)
    if line_by_line:
        body = "".join(at(72, 120 + 12 * i, LEFT[i]) + at(290, 120 + 12 * i, RIGHT[i]) for i in range(4))
    parsed = parse(tmp_path, "a.txt", pdf(at(72, 80, "The purchase of a northern carrier", 18) + body))
    prose = " ".join(LEFT + RIGHT).replace("- ", "")
    assert outline(parsed) == ["heading1: The purchase of a northern carrier", f"paragraph: {prose}"]


def test_running_text_goes_and_a_paragraph_crosses_the_page(tmp_path):
    bodies = [LEFT, RIGHT, ["A last page."]]
    pages = [
        at(72, 40, "Acme annual report", 8) + column(72, 100, lines) + at(290, 760, f"Page {number} of 3", 8)
        for number, lines in enumerate(bodies, 1)
    ]
    parsed = parse(tmp_path, "a.pdf", pdf(*pages, trailer="/Info<</Title(Microsoft Word - a.doc)>>"))
    assert parsed.text.count("annual report") == 1 and "Page" not in parsed.text and parsed.title == ""
    assert "sell it to a buyer" in parsed.text
    assert [page_of(parsed, phrase) for phrase in ("sell it", "a buyer", "A last")] == [1, 2, 3]


def test_lists_and_a_table_with_a_wrapped_cell(tmp_path):
    page = at(72, 80, "Owners", bold=True) + at(72, 100, "• Founders") + at(90, 112, "• Ida Berg")
    page += at(72, 150, "Firm") + at(200, 150, "Head") + at(72, 170, "Northern") + at(72, 182, "Shipping")
    page += at(200, 170, "Ida Berg") + at(72, 202, "Orion") + at(200, 202, "Li Wei")
    assert outline(parse(tmp_path, "a.pdf", pdf(page))) == [
        "heading1: Owners",
        "item1: Founders",
        "item2: Ida Berg",
        "header: Firm | Head",
        "row: Northern Shipping | Ida Berg",
        "row: Orion | Li Wei",
    ]


def test_a_link_marks_the_very_words_under_it(tmp_path):
    links = [(688, 700, "URI/URI(https://example.org/)"), (648, 660, "GoToR/F(b.pdf)/D[0/Fit]")]
    annotations = "".join(f"<</Subtype/Link/Rect[72 {a} 115 {b}]/A<</S/{action}>>>>" for a, b, action in links)
    page = at(72, 80, "the annex is lost.") + at(72, 100, "the annex is online.") + at(72, 140, "Ida Berg,")
    parsed = parse(tmp_path, "a.pdf", pdf(page, annotations=annotations))
    assert marks(parsed) == [("link", "the annex", "https://example.org/"), ("link", "Ida Berg", "b.pdf")]
    assert parsed.marks[0].start == parsed.text.index("the annex is online")


def test_a_long_file_is_read_to_its_last_page(tmp_path):
    path = tmp_path / "a.pdf"
    path.write_bytes(pdf(*(at(72, 72, f"Record {number} names Ida Berg") for number in range(1, 2001))))
    beats = []
    parsed = read(path, lambda: beats.append(1))
    assert page_of(parsed, "Record 2000 ") == 2000 and len(beats) >= 2000


def test_a_password_is_reported(tmp_path):
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
    assert parse(tmp_path, "a.pdf", pdf(at(72, 72, "x"), trailer=lock)).state == "locked"


def scan():
    return pypdfium2.PdfDocument(pdf(column(72, 100, LEFT + RIGHT)))[0].render(scale=3).to_pil()


def typed_page_then_scan():
    document = pypdfium2.PdfDocument(pdf(at(72, 72, "A typed page.")))
    document.import_pages(pypdfium2.PdfDocument(io.BytesIO(saved(scan(), "PDF"))))
    return saved(document)


@needs_tesseract
def test_scanned_pages_among_typed_ones_get_ocr(tmp_path):
    parsed = parse(tmp_path, "a.pdf", typed_page_then_scan())
    assert parsed.state == "indexed" and page_of(parsed, "international carrier") == 2


@needs_tesseract
def test_a_sideways_picture_is_turned(tmp_path):
    assert "met in Oslo and agreed" in parse(tmp_path, "a.png", saved(scan().rotate(90, expand=True), "PNG")).text


def test_without_tesseract_scans_say_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "find_tesseract", lambda: None)
    mixed = parse(tmp_path, "a.pdf", typed_page_then_scan())
    assert (mixed.state, mixed.text) == ("partial", "A typed page.")
    assert "page 2" in mixed.reason and "Tesseract" in mixed.reason
    assert parse(tmp_path, "a.jpg", saved(scan(), "JPEG")).state == "needs_ocr"
