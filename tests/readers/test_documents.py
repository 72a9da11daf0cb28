import struct

import pptx
import pytest

from explorer.ingest.readers import package
from tests.readers.files import compound, marks, outline, page_of, parse, relations, saved, zipped

CONTRACT = [
    "heading1: Договор",
    "paragraph: Ida signed it.",
    "paragraph: A note.",
    "item2: Term",
    "header: Firm | Head",
    "row: Acme | Ida; Li",
]


def docx(namespace="http://schemas.openxmlformats.org/wordprocessingml/2006/main"):
    def paragraph(text, properties=""):
        return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"

    def row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{''.join(map(paragraph, cell.split()))}</w:tc>" for cell in cells) + "</w:tr>"

    body = (
        paragraph("Договор", '<w:pStyle w:val="Heading1"/>')
        + "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Ida</w:t></w:r><w:del><w:r><w:t> never</w:t></w:r></w:del>"
        '<w:ins><w:r><w:t> signed it.</w:t><w:footnoteReference w:id="2"/><w:br w:type="page"/></w:r></w:ins></w:p>'
        + paragraph("Term", '<w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr>')
        + f"<w:tbl>{row('Firm', 'Head')}{row('Acme', 'Ida Li')}</w:tbl>"
    )
    note = f'<w:footnote w:id="2">{paragraph("A note.")}</w:footnote>'
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/_rels/document.xml.rels": relations(footnotes="footnotes.xml"),
            "word/document.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>',
            "word/footnotes.xml": f'<w:footnotes xmlns:w="{namespace}">{note}</w:footnotes>',
        }
    )


@pytest.mark.parametrize(
    "content", [docx(), docx("http://purl.oclc.org/ooxml/wordprocessingml/main")], ids=["", "strict"]
)
def test_docx(tmp_path, content):
    parsed = parse(tmp_path, "a.DOC", content)
    assert outline(parsed) == CONTRACT and marks(parsed) == [("strong", "Ida", "")]
    assert [page_of(parsed, phrase) for phrase in ("signed", "A note", "Term")] == [1, 1, 2]


def test_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 500)
    parsed = parse(tmp_path, "a.docx", docx())
    assert parsed.state == "too_large" and "Unpacked" in parsed.reason


def test_odt(tmp_path):
    content = (
        '<document-content xmlns="urn:x"><body><text><h outline-level="1">Договор</h>'
        '<p>Ida<s/><a href="../b.odt">signed</a><note>'
        "<note-citation>1</note-citation><note-body><p>A note.</p></note-body></note>"
        " it.</p>"
        "<list><list-item><list><list-item><p>Term</p></list-item></list></list-item></list><table>"
        "<table-row><table-cell><p>Firm</p></table-cell><table-cell><p>Head</p></table-cell></table-row>"
        "<table-row><table-cell><p>Acme</p></table-cell><table-cell><p>Ida</p><p>Li</p></table-cell></table-row>"
        "</table></text></body></document-content>"
    )
    parsed = parse(tmp_path, "a.odt", zipped({"content.xml": content}))
    assert outline(parsed) == CONTRACT and marks(parsed) == [("link", "signed", "b.odt")]


def test_rtf(tmp_path):
    content = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}{\stylesheet{\s1 heading 1;}}"
        r"\pard\s1{\f1\'c4\'ee\'e3\'ee\'e2}\u1086?\u1088?\par"
        r'\pard Ida {\field{\*\fldinst HYPERLINK "x"}{\fldrslt signed}}{\footnote A note.} it.\par'
        r"\pard\pagebb\ls1\ilvl1{\listtext a)}Term\par"
        r"\pard\intbl Firm\cell Head\cell\row Acme\cell Ida\line Li\cell\row\pard}"
    )
    parsed = parse(tmp_path, "a.doc", content)
    assert outline(parsed) == CONTRACT and marks(parsed) == [("link", "signed", "x")]
    assert [page_of(parsed, phrase) for phrase in ("A note", "Term")] == [1, 2]


def legacy_doc(flags=0):
    in_table, row_end = b"\0\0\x16\x24\x01", b"\0\0\x17\x24\x01"
    paragraphs = [
        ("Договор\r", b"\x01\0\0"),
        ('Ida \x13HYPERLINK "x"\x14signed\x15 it.\vA note.\r', b"\0\0\0"),
        ("Term\r", b"\0\0\x0a\x26\x01\x0b\x46\x01\0\x07\x24\x01\0"),
        ("Firm\aHead\a", in_table),
        ("\a", row_end),
        ("Acme\aIda\rLi\a", in_table),
        ("\a", row_end),
    ]
    text = "".join(text for text, _ in paragraphs)
    data = bytearray(2048) + text.encode("utf-16-le")
    struct.pack_into("<HH6xH", data, 0, 0xA5EC, 0xC1, flags)
    struct.pack_into("<I", data, 0x4C, len(text))
    struct.pack_into("<II", data, 0x102, 0, 12)
    struct.pack_into("<I", data, 0x1A2, 12)
    page, position = 1024, 2048
    data[page + 511] = len(paragraphs)
    for index, (written, properties) in enumerate(paragraphs):
        struct.pack_into("<II", data, page + 4 * index, position, position := position + 2 * len(written))
        data[page + 4 * (len(paragraphs) + 1) + 13 * index] = place = 100 + 10 * index
        struct.pack_into(f"B{len(properties)}s", data, page + 2 * place, (len(properties) + 1) // 2, properties)
    table = struct.pack("<3I", 0, 0, 2) + struct.pack("<B3IHIH", 2, 16, 0, len(text), 0, 2048, 0)
    return compound({"0Table": table, "WordDocument": bytes(data)})


def test_legacy_doc(tmp_path):
    parsed = parse(tmp_path, "a.docx", legacy_doc())
    assert outline(parsed) == CONTRACT and marks(parsed) == [("link", "signed", "x")]
    assert [page_of(parsed, phrase) for phrase in ("A note", "Term")] == [1, 2]


def test_encrypted_office_files_are_locked(tmp_path):
    assert parse(tmp_path, "a.doc", legacy_doc(flags=0x100)).state == "locked"
    assert parse(tmp_path, "a.xlsx", compound({"EncryptedPackage": b""})).state == "locked"


def test_slides_are_pages_with_their_notes(tmp_path):
    deck = pptx.Presentation()
    for title in ("Plan", "Risks"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    slide.placeholders[1].text = "Debt\nStaff"
    slide.notes_slide.notes_text_frame.text = "Ask Ida."
    parsed = parse(tmp_path, "a.pptx", saved(deck))
    assert outline(parsed) == [
        "heading2: Plan",
        "heading2: Risks",
        "item1: Debt",
        "item1: Staff",
        "paragraph: Ask Ida.",
    ]
    assert page_of(parsed, "Ask Ida") == 2


def test_odp_slides_open_with_their_titles(tmp_path):
    def frame(kind, content):
        return f'<frame class="{kind}"><text-box>{content}</text-box></frame>'

    def bullets(*texts):
        return frame("outline", "".join(f"<list><list-item><p>{text}</p></list-item></list>" for text in texts))

    slides = [
        frame("title", "<p>Plan</p>") + frame("subtitle", "<p>Acme</p>") + frame("page-number", "<p>1</p>"),
        bullets("Debt", "Staff") + frame("title", "<p>Main<line-break/>risks</p>"),
        bullets("No list.") + f"<notes>{frame('notes', '<p>Ask Ida.</p>')}</notes>",
    ]
    content = f"<content><body>{''.join(f'<page>{slide}</page>' for slide in slides)}</body></content>"
    parsed = parse(tmp_path, "a.odp", zipped({"content.xml": content}))
    assert outline(parsed) == [
        "heading1: Plan",
        "paragraph: Acme",
        "heading2: Main risks",
        "item1: Debt",
        "item1: Staff",
        "paragraph: No list.",
        "paragraph: Ask Ida.",
    ]
    assert [page_of(parsed, phrase) for phrase in ("Acme", "Main", "Ask Ida")] == [1, 2, 3]


def test_epub_follows_its_spine(tmp_path):
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
        "b/book.opf": "<package><metadata><title>Ships</title></metadata><manifest>"
        '<item id="a" href="a%20a.xhtml"/><item id="z" href="z.xhtml"/></manifest>'
        '<spine><itemref idref="z"/><itemref idref="a"/></spine></package>',
        "b/a a.xhtml": "<html><head><title/></head><body><p>Second</p></body></html>",
        "b/z.xhtml": "<html><body><h1>First</h1></body></html>",
    }
    parsed = parse(tmp_path, "a.epub", zipped(book))
    assert (parsed.title, parsed.text) == ("Ships", "First\nSecond")
