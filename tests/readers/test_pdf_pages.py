"""What a PDF page shows, what it hides, and what people have added to it."""

import io

import pypdfium2
import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from explorer.ingest.readers import ocr
from tests.readers.files import at, column, outline, page_of, parse, pdf, saved

PROSE = [
    "After a long review of the accounts, the board was told that Northern",
    "Haulage Ltd acquired Orion Cold Stores Ltd in the spring, and that the",
    "depots of both firms would be run from one office. The drivers keep",
    "their terms, and the older lorries will be sold before the end of the",
    "year. The board asked for a further report on the cost of fuel.",
]
BODY = column(100, 100, PROSE)
SECRET = at(100, 300, "Ida Berg")
needs_tesseract = pytest.mark.skipif(not ocr.find_tesseract(), reason="Tesseract is not installed")


def read_pdf(folder, *pages, **options):
    return parse(folder, "a.pdf", pdf(*pages, **options))


def shown(parsed):
    return "\n".join(parsed.text[block.start : block.end] for block in parsed.blocks if not block.hidden)


def hidden(parsed):
    return [parsed.text[start:end] for start, end in parsed.hidden]


def box(x, y, width, height, colour="0 g"):
    return f"q {colour} {x} {792 - y - height} {width} {height} re f Q\n"


def drawn(*pages):
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(612, 792))
    for page in pages:
        page(canvas)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def type_prose(canvas, mode=0):
    text = canvas.beginText(100, 692)
    text.setFont("Helvetica", 10, 12)
    text.setTextRenderMode(mode)
    text.textLines(PROSE)
    canvas.drawText(text)


def scan_of(content):
    return pypdfium2.PdfDocument(pdf(content))[0].render(scale=2.5, grayscale=True).to_pil()


def paste(canvas, picture):
    canvas.drawImage(ImageReader(picture), 0, 0, 612, 792)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(SECRET + box(98, 290, 50, 14), id="black box"),
        pytest.param(SECRET + box(98, 290, 50, 14, "1 g"), id="white box"),
        pytest.param(SECRET + box(99, 293, 42, 7.5, "1 0 0 rg"), id="careless box"),
        pytest.param(SECRET + "q 14 w 96 496 m 150 496 l S Q", id="marker pen"),
        pytest.param(box(98, 290, 50, 14) + SECRET, id="black on black"),
        pytest.param(f"q 1 g {SECRET} Q", id="white"),
        pytest.param(f"q 0.99 g {SECRET} Q", id="nearly white"),
        pytest.param(f"q 3 Tr {SECRET} Q", id="invisible"),
        pytest.param(f"q 0 0 9 9 re W n {SECRET} Q", id="clipped"),
        pytest.param(at(100, 300, "Ida Berg", 0.5), id="tiny"),
        pytest.param(f"q 3 Tr {at(100, 112, 'Ida Berg')} Q", id="invisible over other text"),
        pytest.param(SECRET + "q 60 0 0 20 95 485 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 20c0> EI Q", id="picture"),
    ],
)
def test_text_that_the_page_does_not_show_is_kept_and_marked(tmp_path, content):
    parsed = read_pdf(tmp_path, BODY + content)
    assert hidden(parsed) == ["Ida Berg"]
    assert shown(parsed).removesuffix("\n███") == " ".join(PROSE)


@pytest.mark.parametrize("kind", ["Square/IC[0 0 0]/C[0 0 0]", "Highlight/C[0 0 0]"])
def test_an_annotation_hides_text_too(tmp_path, kind):
    cover = f"<</Subtype/{kind}/Rect[98 488 150 504]/QuadPoints[98 504 150 504 98 488 150 488]>>"
    assert hidden(read_pdf(tmp_path, BODY + SECRET, annotations=cover)) == ["Ida Berg"]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_box_over_part_of_a_line_leaves_a_bar_in_it(tmp_path, degrees):
    document = pypdfium2.PdfDocument(pdf(at(100, 100, "The fee goes to Ida Berg in May.") + box(169, 90, 42, 14)))
    document[0].set_rotation(degrees)
    document[0].set_cropbox(50, 400, 500, 750)
    parsed = parse(tmp_path, "a.pdf", saved(document))
    assert (shown(parsed), hidden(parsed)) == ("The fee goes to ███ in May.", ["Ida Berg"])


def test_text_typed_over_a_white_box_replaces_what_is_under_it(tmp_path):
    parsed = read_pdf(tmp_path, at(100, 100, "Price: 900") + box(126, 90, 30, 14, "1 g") + at(129.5, 100, "750"))
    assert (shown(parsed), hidden(parsed)) == ("Price: 750", ["900"])


@pytest.mark.parametrize("new", ["750", "910", "900"])
def test_a_digit_retyped_exactly_over_its_covered_twin_is_kept(tmp_path, new):
    old = at(100, 100, "Price:") + at(130, 100, "900") + at(150, 100, "euro")
    parsed = read_pdf(tmp_path, old + box(128, 90, 20, 14, "1 g") + at(130, 100, new))
    assert (shown(parsed), hidden(parsed)) == (f"Price: {new} euro", ["900"])


def test_a_cover_inside_a_form_and_one_that_lets_text_through(tmp_path):
    def page(canvas):
        canvas.beginForm("cover")
        canvas.rect(0, 0, 30, 8, fill=1)
        canvas.endForm()
        canvas.drawString(100, 500, "Ida Berg")
        canvas.drawString(100, 600, "Li Wei")
        canvas.saveState()
        canvas.setFillColorRGB(1, 1, 0, 0.4)
        canvas.rect(98, 596, 50, 16, fill=1, stroke=0)
        canvas.restoreState()
        canvas.transform(2, 0, 0, 2, 95, 496)
        canvas.doForm("cover")

    assert hidden(parse(tmp_path, "a.pdf", drawn(page))) == ["Ida Berg"]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(box(90, 280, 200, 30, "0 0 0.4 rg") + f"q 1 g {SECRET} Q", id="white on a dark box"),
        pytest.param(
            f"q 60 0 0 20 95 485 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 20> EI Q 1 g {SECRET}", id="on a picture"
        ),
        pytest.param(box(90, 280, 200, 30, "1 1 0 rg") + SECRET, id="highlighted"),
        pytest.param(f"q 0.75 g {SECRET} Q", id="grey"),
        pytest.param(f"q 1 g 1 Tr {SECRET} Q", id="outlined"),
        pytest.param(SECRET + "q 80 470 100 50 re 85 475 90 40 re f* Q", id="framed"),
    ],
)
def test_text_that_can_be_seen_is_not_hidden(tmp_path, content):
    parsed = read_pdf(tmp_path, BODY + content)
    assert parsed.text == " ".join(PROSE) + "\nIda Berg" and not parsed.hidden


@pytest.mark.parametrize("under", [False, True])
def test_the_text_layer_of_a_scan_is_not_hidden(tmp_path, under):
    def page(canvas):
        if under:
            type_prose(canvas)
        paste(canvas, scan_of(BODY))
        if not under:
            type_prose(canvas, mode=3)

    assert outline(parsed := parse(tmp_path, "a.pdf", drawn(page))) == [f"paragraph: {' '.join(PROSE)}"]
    assert not parsed.hidden


@pytest.mark.parametrize("in_the_picture", [False, True])
def test_a_blacked_out_word_of_a_scan_is_hidden(tmp_path, in_the_picture):
    def page(canvas):
        picture = scan_of(BODY)
        if in_the_picture:
            ImageDraw.Draw(picture).rectangle((245, 255, 392, 287), fill=0)
        paste(canvas, picture)
        type_prose(canvas, mode=3)
        if not in_the_picture:
            canvas.rect(98, 677, 59, 12, fill=1, stroke=0)

    assert hidden(parse(tmp_path, "a.pdf", drawn(page))) == ["Haulage Ltd"]


@needs_tesseract
def test_a_scan_under_a_long_stamp_gets_ocr(tmp_path):
    def page(canvas):
        paste(canvas, scan_of(BODY))
        for line in range(6):
            canvas.drawString(
                60, 400 - 14 * line, f"Filed with the court as exhibit {line} to the trustee's declaration"
            )

    text = parse(tmp_path, "a.pdf", drawn(page)).text
    assert "acquired Orion Cold Stores" in text and text.count("exhibit 3 to the") == 1


def test_a_page_on_a_letterhead_needs_no_ocr(tmp_path, monkeypatch):
    def page(canvas):
        paste(canvas, Image.linear_gradient("L").point(lambda grey: 215 + grey // 8))
        type_prose(canvas)

    monkeypatch.setattr(ocr, "find_tesseract", lambda: None)
    assert parse(tmp_path, "a.pdf", drawn(page)).state == "indexed"


@pytest.mark.parametrize(
    ("style", "matrix", "step"),
    [("0.85 g", "1 0 0 1", 140), ("0 g", "0.7 0.7 -0.7 0.7", 140), ("0 g", "1 0 0 1", 140), ("0.8 g", "3 0 0 3", 900)],
)
def test_a_watermark_stays_out_of_the_sentences(tmp_path, style, matrix, step):
    places = [(x, y) for x in range(110, 500, step) for y in range(680, 0, -step)]
    tiles = "".join(f"BT /R 14 Tf {matrix} {x} {y} Tm (Copy for Li Wei) Tj ET " for x, y in places)
    parsed = read_pdf(tmp_path, f"{BODY} {style} {tiles}", f"q {style} {tiles} Q {BODY}")
    assert parsed.text.split("\n") == [" ".join(PROSE), "Copy for Li Wei", " ".join(PROSE)]


def test_grey_cells_that_repeat_are_no_watermark(tmp_path):
    rows = (
        at(72, y, f"Depot {y}") + f"q 0.7 g {at(250, y, 'n/a')} {at(450, y, 'n/a')} Q " for y in range(100, 400, 20)
    )
    assert read_pdf(tmp_path, "".join(rows)).text.count("| n/a | n/a") == 15


@pytest.mark.parametrize(("x", "count", "step"), [(70, 28, 1), (70, 5, 1), (520, 5, 1), (70, 15, 5)])
def test_line_numbers_stay_out_of_the_sentences(tmp_path, x, count, step):
    lines = PROSE * (3 if step > 1 else 1)
    numbers = "".join(at(x, 88 + 12 * number, str(number)) for number in range(step, count + 1, step))
    assert " ".join(read_pdf(tmp_path, numbers + column(100, 100, lines)).text.split()) == " ".join(lines)


def test_the_numbers_of_a_list_or_a_table_stay(tmp_path):
    goods = ["bolts", "nuts", "washers", "rivets", "hinges", "clamps"]
    table = "".join(at(70, 100 + 14 * n, str(n)) + at(130, 100 + 14 * n, name) for n, name in enumerate(goods, 1))
    assert "5 | hinges" in read_pdf(tmp_path, table).text


def test_lines_that_recur_in_the_body_stay(tmp_path):
    pages = [
        at(72, 40, f"Receipt No {number}") + at(72, 80, f"Order {number}") + column(100, 120, PROSE)
        + at(72, 300, "Approved by Ida Berg") + at(400, 340, "450") + at(72, 765, "Acme Ltd, Oslo")
        for number in (1, 2, 3)
    ]  # fmt: skip
    text = read_pdf(tmp_path, *pages).text
    assert [text.count(line) for line in ("Receipt No", "Order ", "Approved by", "450", "Acme Ltd")] == [3, 3, 3, 3, 1]


def test_a_cropped_page_gives_only_what_it_shows(tmp_path):
    spread = at(50, 100, "The mill was sold.") + at(350, 100, "The orchard stays.")
    document = pypdfium2.PdfDocument(pdf(spread, spread))
    document[0].set_cropbox(0, 0, 306, 792)
    document[1].set_cropbox(306, 0, 612, 792)
    parsed = parse(tmp_path, "a.pdf", saved(document))
    assert parsed.text == "The mill was sold.\nThe orchard stays." and page_of(parsed, "orchard") == 2


@pytest.mark.parametrize(
    ("before", "rise", "small", "after", "expected"),
    [
        ("Up to 10", 4, "6", " tonnes.", "Up to 10⁶ tonnes."),
        ("Up to 10", 3, "-12", ", or less.", "Up to 10⁻¹², or less."),
        ("See 159", 2, "1", ".", "See 159¹."),
        ("40 m", 4, "2", " of floor.", "40 m² of floor."),
        ("Pure CO", -2, "2", " gas.", "Pure CO₂ gas."),
        ("Sold to Orion", 4, "3", " in May.", "Sold to Orion ³ in May."),
    ],
)
def test_raised_digits_do_not_join_their_number(tmp_path, before, rise, small, after, expected):
    content = f"BT /R 10 Tf 72 700 Td ({before}) Tj /R 7 Tf {rise} Ts ({small}) Tj /R 10 Tf 0 Ts ({after}) Tj ET"
    assert read_pdf(tmp_path, content).text == expected


@pytest.mark.parametrize(
    ("line", "annotations"),
    [
        ("0.5 w 148 695 m 159.3 695 l S", ""),
        (box(148, 96.5, 11.2, 0.6), ""),
        ("", "<</Subtype/StrikeOut/Rect[148 690 159.3 700]>>"),
    ],
)
def test_struck_out_text_is_set_aside(tmp_path, line, annotations):
    parsed = read_pdf(tmp_path, at(100, 100, "Pay within 3060 days.") + line, annotations=annotations)
    assert outline(parsed) == ["paragraph: Pay within 60 days.", "struck: ~~30~~"]


def test_struck_words_leave_no_gaps_that_look_like_a_table(tmp_path):
    strikes = "".join(box(200, y - 3.5, 60, 0.6) for y in (100, 112, 124))
    assert [line[:6] for line in outline(read_pdf(tmp_path, BODY + strikes))] == ["paragr", *["struck"] * 3]


@pytest.mark.parametrize("tick", ["212 695 m 214 692 l 218 700 l S", "210 691 m 220 701 l S 210 701 m 220 691 l S"])
def test_the_ticks_of_a_printed_form(tmp_path, tick):
    page = at(72, 100, "Under sanctions?") + at(174, 100, "Yes") + at(224, 100, "No")
    page += "160 691 10 10 re S 210 691 10 10 re S "
    assert read_pdf(tmp_path, page + tick).text == "Under sanctions? ☐ Yes ☑ No"
    assert read_pdf(tmp_path, page).text == "Under sanctions? Yes No"


def test_an_underline_or_a_grid_strikes_nothing(tmp_path):
    lines = "0.5 w 100 690.5 m 195 690.5 l S 20 695 m 590 695 l S"
    assert read_pdf(tmp_path, at(100, 100, "Pay within 60 days.") + lines).text == "Pay within 60 days."


def test_a_filled_form(tmp_path):
    def page(canvas):
        form = canvas.acroForm
        canvas.drawString(72, 700, "Supplier:")
        form.textfield(value="Orion Castings", x=130, y=694, width=200, height=20)
        canvas.drawString(72, 600, "Risk:")
        form.choice(value="h", options=[("Low", "l"), ("High", "h")], x=105, y=594, width=80, height=20)
        canvas.drawString(72, 500, "Under sanctions?")
        for x, answer in ((170, "Yes"), (215, "No")):
            form.radio(name="listed", value=answer, selected=answer == "No", x=x, y=498, size=12)
            canvas.drawString(x + 16, 500, answer)
        form.checkbox(checked=True, x=72, y=398, size=12)
        canvas.drawString(90, 400, "Audited")
        canvas.drawString(72, 350, "I, ____________, agree.")
        form.textfield(value="Ida Berg", x=82, y=346, width=80, height=16)
        form.textfield(value="Li Wei", x=72, y=300, annotationFlags="hidden")

    parsed = parse(tmp_path, "a.pdf", drawn(page))
    assert (
        shown(parsed)
        == "Supplier: Orion Castings\nRisk: High\nUnder sanctions? ☐ Yes ☑ No\n☑ Audited\nI, Ida Berg, agree."
    )
    assert hidden(parsed) == ["Li Wei"]


def test_remarks_are_read_on_their_page(tmp_path):
    remarks = (
        "<</Subtype/FreeText/Rect[145 488 300 504]/Contents(Six were cracked)/DA(/R 10 Tf)>>"
        "<</Subtype/Text/Rect[400 700 420 720]/Contents(Ask for a refund)>>"
        "<</Subtype/FreeText/Rect[120 660 300 690]/Contents(Not so)/DA(/R 10 Tf)>>"
    )
    parsed = read_pdf(tmp_path, BODY + at(100, 300, "Remarks:"), annotations=remarks)
    assert parsed.text.split("\n") == [" ".join(PROSE), "Remarks: Six were cracked", "Not so", "Ask for a refund"]


def test_a_correction_that_is_painted_last_stands_in_its_sentence(tmp_path):
    old = at(100, 100, "The price is 900 euro a tonne, and") + at(100, 112, "it is due in May.")
    parsed = read_pdf(tmp_path, old + box(153, 90, 19, 13, "1 g") + at(154, 100, "750"))
    assert (shown(parsed), hidden(parsed)) == ("The price is 750 euro a tonne, and it is due in May.", ["900"])


def test_a_clause_keeps_its_number_in_the_text(tmp_path):
    parsed = read_pdf(tmp_path, at(100, 100, "6. Fees are due.") + at(100, 130, "(a) In May.") + at(100, 160, "- Net."))
    assert parsed.text == "6. Fees are due.\n(a) In May.\nNet."
    assert shown(parsed) == "Fees are due.\nIn May.\nNet."


def test_a_no_break_space_divides_words_however_narrow_it_is(tmp_path):
    content = pdf("BT /R 10 Tf 100 700 Td [(as of_) 0 (November)] TJ ET")
    renamed = content.replace(b"/Encoding/WinAnsiEncoding", b"/Encoding<</Differences[95/uni00A0]>>")
    assert parse(tmp_path, "a.pdf", renamed).text == "as of November"
