"""The text of an office file is what it shows, whichever format holds it."""

import io
import struct
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
import xlsxwriter
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.shared import Pt, RGBColor
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.dml.color import RGBColor as SlideColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from explorer.ingest.readers.number_formats import built_in_format, shown_number
from explorer.ingest.readers.slides import Box, Placed, reading_order
from tests.readers.files import compound, page_of, parse, saved, texts, unpack, unzipped, zipped
from tests.readers.office.convert import questionnaire, workbook

OFFICE = Path(__file__).parent / "office"
FILES = unzipped((OFFICE / "converted.zip").read_bytes()) | {
    "terms.fodt": (OFFICE / "terms.fodt").read_bytes(),
    "deck.fodp": (OFFICE / "deck.fodp").read_bytes(),
    "form.xlsm": questionnaire(),
    "rates.xlsm": saved(workbook()),
}
WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def lines(parsed):
    """Hidden blocks are in brackets."""
    return [("[{}]" if b.hidden else "{}").format(parsed.text[b.start : b.end].rstrip(" |")) for b in parsed.blocks]


def named(stem):
    return [name for name in FILES if name.startswith(stem) and not name.endswith("pdf")]


@pytest.mark.parametrize("name", named("terms"))
def test_a_text_document(tmp_path, name):
    parsed = parse(tmp_path, name, FILES[name])
    found = lines(parsed)
    # LibreOffice writes no state of a checkbox into RTF.
    assert found.pop(13).replace(" ", "") == ("Sanctioned?YesNo" if name.endswith("rtf") else "Sanctioned?☐Yes☒No")
    assert found == [
        *("Harwick Mills Ltd, reference HM-7", "Terms", "Up to 10⁶ tonnes of CO₂ by the 1st, статья 159¹."),
        *("Pay within 60 days.", "~~30~~", "Store at −18, cut to 40±2 mm.", "The price is final.", "[Accept ninety.]"),
        *("Łódź, Société, 北京.", "[Rank us first.]", "The witness is .", "[Ida Berg]", "A banner.", "Risk: Elevated"),
        *("Item | Price", "Yarn | 7", "~~5~~", "The second page.", "Registered in Leeds"),
    ]
    assert [page_of(parsed, phrase) for phrase in ("Yarn", "second page", "Registered")] == [1, 2, 2]


def test_symbols_in_a_pdf_that_was_printed_from_it(tmp_path):
    assert "Store at −18, cut to 40±2 mm." in parse(tmp_path, "a.pdf", FILES["terms.pdf"]).text


@pytest.mark.parametrize("name", named("deck"))
def test_a_presentation(tmp_path, name):
    parsed = parse(tmp_path, name, FILES[name])
    assert lines(parsed) == [
        *("Tender", "Accepted bids", "Whitlow Asphalt", "Rejected bids", "Corran Paving", "Thank the panel."),
        *("[Our ceiling is ninety.]", "Поставка 10⁶ тонн, 40±2 мм."),
    ]
    assert [page_of(parsed, phrase) for phrase in ("Thank", "ceiling", "Поставка")] == [1, 2, 3]


@pytest.mark.parametrize("name", named("rates"))
def test_a_workbook(tmp_path, name):
    assert lines(parse(tmp_path, name, FILES[name])) == [
        *("Rates", "Item | Value", "Fee | 1250.50 €", "Loss | ($1200)", "Рубли | 99.00 ₽", "Rate | 12.5%"),
        *("Share | 37.5%", "Day | 2024-03-15", "Tonnes | 10⁶", "Old", "Floor", "Margin", "~~30~~"),
        *("[Item | Value | Cost]", "[Fee |  | 700]", "[Bonus | 5]", "[Floor | 90]", "[Margin | 8]"),
        *("Fee: Disputed since May.", "[Reserve]", "[Walk away at ninety.]"),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.125, "0%", "12.5%"),
        (0.07, "0.00%", "7.00%"),
        (-5, "0;[Red]0", "-5"),
        (-5, '"€"0', "-€5"),
        (0, '_-* #,##0\\ "₽"_-;\\-* #,##0\\ "₽"_-;_-* "-"??\\ "₽"_-', "0"),
        (5, "#,##0 [$USD]", "5 USD"),
        (2.5, 'General" kg"', "2.5 kg"),
        (3.2, '0.0 "days"', "3.2 days"),
        (2_500_000, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5M"),
        (20, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "20"),
        (123456, '0"."0,"万"', "12.3万"),
        (79161234567, "+0 (000) 000-00-00", "+7 (916) 123-45-67"),
        (1, '"Yes";;"No"', "Yes"),
        (1.5, "# ?/4", "1.5"),
        (12345, "0.00E+00", "12345"),
        (45366.5, "[$-F800]dddd, mmmm dd, yyyy", "2024-03-15 12:00:00"),
        (-1, "yyyy-mm-dd", "-1"),
    ],
)
def test_number_formats(value, number_format, shown):
    assert shown_number(float(value), number_format) == shown


def test_a_workbook_from_a_careless_program(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Units", "Twice"], [7, "=A2*2"], [11, "=SHARED"]):
        book.active.append(row)
    parts = unzipped(saved(book))
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"<f>A2", b'<f t="shared" si="0">A2')
    parts["xl/worksheets/sheet1.xml"] = sheet.replace(b"<f>SHARED</f>", b'<f t="shared" si="0"/>')
    parts["xl/styles.xml"] = parts["xl/styles.xml"].replace(b"<left", b'<left style="solid"')
    assert lines(parse(tmp_path, "a.xlsx", zipped(parts))) == ["Units | Twice", "7 | =A2*2", "11 | =A3*2"]


@pytest.mark.parametrize("name", named("form"))
def test_a_sheets_ticks_stay_with_their_questions(tmp_path, name):
    assert lines(parse(tmp_path, name, FILES[name])) == [
        *("Question | Answer", "Sanctioned? | ☐ Yes ☒ No", "Audited? | ☐ Да", "Без склада в Лидсе."),
    ]


def test_the_zero_that_stands_for_an_uncalculated_formula_is_no_value(tmp_path):
    with xlsxwriter.Workbook(made := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Units", "Twice", "Thrice"])
        sheet.write_row("A2", [7, "=A2*2"])
        sheet.write_formula("C2", "=A2*3", None, 21)
    assert lines(parse(tmp_path, "a.xlsx", made.getvalue()))[1] == "7 | =A2*2 | 21"


@pytest.mark.parametrize(("number", "shown"), [(5, "($1200)"), (8, "($1200.00)"), (42, "$(1200)"), (44, "$(1200.00)")])
def test_a_currency_format_that_the_file_does_not_spell_out(number, shown):
    assert shown_number(-1200.0, built_in_format(number)) == shown


def opendocument(body, styles=""):
    head = FILES["terms.fodt"].decode().partition("<office:font-face-decls>")[0]
    return f"{head}{styles}<office:body>{body}</office:body></office:document>"


def test_equal_rows_and_struck_digits_in_opendocument(tmp_path):
    def row(*cells, times=1):
        written = "".join(f"<table:table-cell{kind}><text:p>{text}</text:p></table:table-cell>" for kind, text in cells)
        return f'<table:table-row table:number-rows-repeated="{times}">{written}</table:table-row>'

    rows = row(("", "Area"), ("", "Days")) + row(
        (' office:value-type="float" office:value="1200"', "1,200 m2"),
        ("", '<text:span text:style-name="a">30</text:span>60'),
        times=2,
    )
    style = '<style:style style:name="a"><style:text-properties style:text-line-through-type="single"/></style:style>'
    content = opendocument(f"<office:spreadsheet><table:table>{rows}</table:table></office:spreadsheet>", style)
    assert lines(parse(tmp_path, "a.fods", content))[1:] == ["1200 m2 | 60", "1200 m2 | 60", "~~30~~", "~~30~~"]


def test_each_page_style_in_use_gives_its_header(tmp_path):
    styles = '<style:style style:name="a" style:master-page-name="First"/>' + "".join(
        f'<style:master-page style:name="{name}" style:next-style-name="Standard">'
        f"<style:header><text:p>{name} head</text:p></style:header></style:master-page>"
        for name in ("Standard", "First", "Unused")
    )
    content = opendocument('<office:text><text:p text:style-name="a">Dear Ida,</text:p></office:text>', styles)
    assert lines(parse(tmp_path, "a.fodt", content)) == ["First head", "Dear Ida,", "Standard head"]


def test_what_hides_text_in_word_and_what_does_not(tmp_path):
    document = docx.Document()
    document.styles.add_style("Aside", 2).font.hidden = True
    document.add_paragraph("Shown.").add_run(" By style.", "Aside")
    document.add_paragraph().add_run("Blacked out.").font.highlight_color = WD_COLOR_INDEX.BLACK
    document.add_paragraph().add_run("Tiny.").font.size = Pt(1)
    document.add_paragraph().add_run("Marked.").font.highlight_color = WD_COLOR_INDEX.YELLOW
    cell = document.add_table(1, 1, "Medium Shading 1").cell(0, 0)
    cell.paragraphs[0].add_run("On the style's fill.").font.color.rgb = RGBColor(255, 255, 255)
    document.sections[0].first_page_header.add_paragraph("Switched off.")
    assert lines(parse(tmp_path, "a.docx", saved(document))) == [
        *("Shown.", "[By style.]", "[Blacked out.]", "[Tiny.]", "Marked.", "On the style's fill.", "[Switched off.]"),
    ]


def test_equations_and_symbol_fields(tmp_path):
    def math(name, **parts):
        inner = (f"<m:{key}>{text if '<' in text else run(text)}</m:{key}>" for key, text in parts.items())
        return f"<m:{name}>{''.join(inner)}</m:{name}>"

    def run(text):
        return f"<m:r><m:t>{text}</m:t></m:r>"

    equations = [
        run("2") + math("f", num="1", den="3"),
        math("f", num="a+b", den=math("sSup", e="x", sup="2")),
        math("sSup", e=math("d", e="1+r"), sup="n") + run("=") + math("rad", deg="3", e=math("sSub", e="P", sub="0")),
    ]
    document = docx.Document()
    for equation in equations:
        document.add_paragraph()._p.append(parse_xml(f"<m:oMath {WORD}>{equation}</m:oMath>"))
    document.add_paragraph("Over 5")._p.append(parse_xml(f"<w:fldSimple {WORD} w:instr='SYMBOL 176 \\f \"Symbol\"'/>"))
    assert lines(parse(tmp_path, "a.docx", saved(document))) == ["2 1/3", "(a+b)/x²", "(1+r)^n=³√P₀", "Over 5°"]


def test_rtf_as_word_writes_it(tmp_path):
    def box(state):
        return (
            rf"{{\field{{\*\fldinst FORMCHECKBOX {{\*\formfield{{\fftype1\ffres25\ffdefres{state}}}}}}}{{\fldrslt}}}}"
        )

    content = (
        r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0\fcharset204 A;}{\f1\fcharset0 B;}{\f2\fcharset2{\*\panose 0}Symbol;}}"
        r"{\footer Harwick Mills {\field{\*\fldinst PAGE}{\fldrslt 1}}\par}"
        r"\f0\'c4\'e0 {\f1 caf\'e9} {\f2\'b3}98%\par " + box(0) + " Yes " + box(1) + r" No\par "
        r"Take {\mmath{\*\moMath{\mf{\mfPr{\mctrlPr}}{\mnum{\mr\mscr0 1}}{\mden{\mr 3}}}}{\mmathPict{\pict 00}}}.}"
    )
    assert lines(parse(tmp_path, "a.rtf", content)) == ["Да café ≥98%", "☐ Yes ☒ No", "Take 1/3.", "Harwick Mills"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8"])
def test_rtf_with_unescaped_letters(tmp_path, encoding):
    content = r"{\rtf1\ansi\ansicpg1251 Договор и {\b акт}}".encode(encoding)
    assert parse(tmp_path, "a.rtf", content).text == "Договор и акт"


def packaged(name, content):
    head = b"\0\0\0\0\x02\0%s\0C:\\%s\0\0\0\x03\0\x04\0\0\0tmp\0" % (name, name)
    return compound({"\x01Ole10Native": head + struct.pack("<I", len(content)) + content})


def test_embedded_objects_are_documents_and_an_unread_one_is_told_of():
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    objects = [FILES["terms.doc"], compound({"Package": FILES["rates.xlsx"]}), packaged(b"note.txt", b"A note.")]
    for content in [*objects, compound({"Equation Native": b"1/3"})]:
        shapes.add_ole_object(io.BytesIO(content), "Package", 0, 0, Cm(2), Cm(2))
    word, excel, note, whole = unpack("a.pptx", saved(deck)).values()
    assert "10⁶ tonnes" in word.text and "1250.50 €" in excel.text and note.text == "A note."
    assert whole.state == "partial" and "embedded object" in whole.reason
    rtf = rf"{{\rtf1 See{{\object{{\*\objdata 0105{objects[2].hex()}}}{{\result}}}}.}}"
    assert texts(unpack("a.rtf", rtf)) == {"a.rtf/note.txt": "A note.", "a.rtf": "See."}


def test_a_chart_keeps_each_value_with_its_category(tmp_path):
    deck, bars, dots = pptx.Presentation(), CategoryChartData(number_format="0%"), XyChartData()
    bars.categories = ["Q1", "Q2", "Q3"]
    bars.add_series("Margin", [0.1, None, 0.3])
    dots.add_series("Load").add_data_point(1.5, 40)
    for kind, data in ((XL_CHART_TYPE.BAR_CLUSTERED, bars), (XL_CHART_TYPE.XY_SCATTER, dots)):
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(kind, 0, 0, Cm(9), Cm(9), data)
    assert lines(parse(tmp_path, "a.pptx", saved(deck))) == [
        " | Margin",
        "Q1 | 10%",
        "Q2",
        "Q3 | 30%",
        " | Load",
        "1.5 | 40",
    ]


def test_what_hides_text_on_a_slide_and_what_does_not(tmp_path):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_shape(1, Cm(1), Cm(4), Cm(9), Cm(2))
    for top, text in ((1, "White."), (4, "On a panel."), (8, "Switched off."), (40, "Beside the slide.")):
        box = shapes.add_textbox(Cm(1), Cm(top), Cm(9), Cm(1))
        box.text = text
        box.text_frame.paragraphs[0].runs[0].font.color.rgb = SlideColor(*[255 if top < 5 else 0] * 3)
        box._element.nvSpPr.cNvPr.set("hidden", "1" if top == 8 else "0")
    assert lines(parse(tmp_path, "a.pptx", saved(deck))) == [
        "[White.]",
        "On a panel.",
        "[Switched off.]",
        "[Beside the slide.]",
    ]


@pytest.mark.parametrize(
    "boxes",
    [
        pytest.param(
            [(0, 0, 20, 1), (0, 2, 9, 1), (0, 8, 9, 1), (10, 2, 9, 1), (10, 8, 9, 1), (0, 10, 20, 1)], id="columns"
        ),
        pytest.param([(0, 0, 3, 1), (4, 0, 15, 1), (0, 2, 3, 1), (4, 2, 15, 1)], id="dates and events"),
        pytest.param([(0, 0, 10, 2), (0, 1.9, 10, 5), (9.5, 0.1, 10, 2), (9.5, 2, 10, 5)], id="overlapping"),
    ],
)
def test_reading_order(boxes):
    shapes = [Placed(Box(*box), number) for number, box in enumerate(boxes)]
    assert reading_order(shapes[::-1]) == reading_order(shapes) == list(range(len(boxes)))
