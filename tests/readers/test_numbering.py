import pytest

from explorer.ingest.readers import read
from explorer.ingest.readers.numbering import Counter, Level
from tests.readers.files import outline, page_of, parse, relations, zipped

CONTRACT = [
    "heading1: Part I Sale",
    "item1: Price",
    "item2: 1.1. Sum",
    "paragraph: Between.",
    "item2: 1.2. Date",
    "heading1: Part II Annex",
    "item2: 5.1. Place",
]
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def test_docx(tmp_path):
    def level(depth, kind, template):
        settings = f'<w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{template}"/>'
        return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'

    def paragraph(text, key=0, depth=0, style="", before=""):
        listed = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>' if key else ""
        return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{listed}</w:pPr><w:r>{before}<w:t>{text}</w:t></w:r></w:p>'

    numbering = (
        f'<w:abstractNum w:abstractNumId="1">{level(0, "upperRoman", "Part %1")}</w:abstractNum>'
        f'<w:abstractNum w:abstractNumId="2">{level(0, "decimal", "%1.")}{level(1, "decimal", "%1.%2.")}'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="2"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="5"/></w:lvlOverride></w:num>'
    )
    style = '<w:style w:styleId="H"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    body = paragraph("Sale", style="H") + paragraph("Price", 2) + paragraph("Sum", 2, 1) + paragraph("Between.")
    body += paragraph("Date", 2, 1) + paragraph("Annex", style="H", before='<w:br w:type="page"/>')
    body += paragraph("", 3) + paragraph("Place", 3, 1)
    parts = {
        "_rels/.rels": relations(officeDocument="word/document.xml"),
        "word/_rels/document.xml.rels": relations(numbering="numbering.xml", styles="styles.xml"),
        "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
        "word/numbering.xml": f"<w:numbering {WORD}>{numbering}</w:numbering>",
        "word/styles.xml": f"<w:styles {WORD}>{style}</w:style></w:styles>",
    }
    parsed = parse(tmp_path, "a.docx", zipped(parts))
    assert outline(parsed) == CONTRACT and page_of(parsed, "Part II") == 2


def test_odt(tmp_path):
    def clause(text, opening="", attributes="", item=""):
        inner = f"<list><list-item><p>{text}</p></list-item></list>"
        return f'<list style-name="L" {attributes}><list-item {item}>{opening}{inner}</list-item></list>'

    styles = (
        '<styles><outline-style name="Outline"><l level="1" num-format="I" num-prefix="Part "/></outline-style>'
        '<list-style name="L"><l level="1" num-format="1" num-suffix="."/>'
        '<l level="2" num-format="1" num-suffix="." display-levels="2"/></list-style></styles>'
    )
    body = "<h>Sale</h>" + clause("Sum", "<p>Price</p>") + "<p>Between.</p>"
    body += clause("Date", attributes='continue-numbering="true"') + "<h>Annex</h>"
    body += clause("Place", "<p/>", item='start-value="5"')
    parts = {"styles.xml": styles, "content.xml": f"<content><body>{body}</body></content>"}
    assert outline(parse(tmp_path, "a.odt", zipped(parts))) == CONTRACT


def test_rtf(tmp_path):
    content = (
        r"{\rtf1\pard\outlinelevel0{\listtext Part I\tab}Sale\par\pard{\listtext 1.\tab}Price\par"
        r"\ilvl1{\listtext 1.1.\tab}Sum\par{\listtext o\tab}Cash\par}"
    )
    assert outline(parse(tmp_path, "a.rtf", content)) == [*CONTRACT[:3], "item2: Cash"]


@pytest.mark.parametrize(
    ("first", "expected"),
    [("I", "IX XIV CV"), ("a", "i n aaaaa"), ("А", "И О ТТТТ"), ("一", "九 十四 一百零五"), ("01", "09 14 105")],
)
def test_number_styles(first, expected):
    assert [Counter().advance({1: Level("%1", first, start)}, 1) for start in (9, 14, 105)] == expected.split()


@pytest.mark.parametrize(
    ("name", "source", "text"),
    [
        ("a.md", "7. Fee\n8. Delay\n   1) Days\n\n- Note", "7. Fee\n8. Delay\n1) Days\nNote"),
        ("a.md", "1. Fee\n1. Delay\n5. Law", "1. Fee\n2. Delay\n5. Law"),
        ("a.html", "<ol start=7><li>Fee<li hidden><li>Term<li value=12><p>Delay</ol>", "7. Fee\n8. Term\n12. Delay"),
        ("a.html", "<ol><li>Fee<ol type=a><li>Days</ol><li>Law<ol><li>Seat</ol></ol>", "1. Fee\na. Days\n2. Law\nSeat"),
        ("a.html", "<style>ol {list-style: upper-roman}</style><ol><li>Fee</ol><ul><li>Note</ul>", "Fee\nNote"),
    ],
)
def test_a_list_in_markup_keeps_the_numbers_that_it_shows(tmp_path, name, source, text):
    (tmp_path / name).write_text(source)
    parsed = read(tmp_path / name)
    assert parsed.text == text
    assert parsed.text[parsed.blocks[0].start : parsed.blocks[0].end] == "Fee"
