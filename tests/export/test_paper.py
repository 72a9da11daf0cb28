"""The three writers of a report or a dossier."""

from io import BytesIO

import docx
import lxml.html
import pytest
from markdown_it import MarkdownIt
from PIL import Image

from explorer.errors import InputError
from explorer.export.paper import write_paper
from explorer.ingest.readers.skipping import is_our_file
from explorer.model.graph import Quote
from explorer.model.paper import Line, Paper, bullets, heading, paragraph, picture, quotation, remark, rule, table
from tests.export.papers import words_of

LEASE, ACT = Quote("a/lease.pdf", 7, 0, 9, "Rent is\ndue."), Quote("акт.txt", None, 5, 9, "甲方付款")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="20">'
SVG += '<text y="15" font-family="Arial, sans-serif">Ida</text></svg>'
MARKUP = [
    "<script>alert(1)</script> &amp; <img src=x>",
    "[a](http://a.example) ![b](b.png) **c** _d_ `e` ~~f~~ | g \\",
    "# h",
    "1. i",
    "- j",
    "> k",
    "www.example.com",
]


def page_of(file):
    text = file.read_text("utf-8")
    is_markdown = file.suffix == ".md"
    return lxml.html.fromstring(MarkdownIt().enable(["table", "strikethrough"]).render(text) if is_markdown else text)


@pytest.mark.parametrize("ending", ["docx", "html", "md"])
def test_a_source_has_one_number_and_is_listed_with_its_file_page_and_words(tmp_path, ending):
    blocks = [
        table(["When", "What"], [["2021", Line("Paid", (ACT._replace(passage="x"),))]]),
        bullets([Line("Both", (LEASE, ACT))]),
        quotation(LEASE),
    ]
    write_paper(Paper("Memo", blocks, remarks={LEASE: "Gone."}), out := tmp_path / f"memo.{ending}")
    text = " ".join((words_of(out) if ending == "docx" else page_of(out).text_content()).split())
    assert "Paid [1]" in text and "Both [1, 2]" in text and "a/lease.pdf, p. 7 [2]" in text
    sources = text.partition("Sources")[2]
    assert sources.index("акт.txt “甲方付款”") < sources.index("a/lease.pdf, p. 7 “Rent is due.” Gone.")
    assert is_our_file(out)


@pytest.mark.parametrize("ending", ["docx", "html", "md"])
def test_markup_in_any_text_stays_text(tmp_path, ending):
    blocks = []
    for words in MARKUP:
        quote = Quote(words, 1, 0, 1, f"{words}\x00\ud800")
        blocks += [heading(words), paragraph(f"note\n{words}"), remark(words), bullets([words]), quotation(quote)]
        blocks += [table([words], [[words]]), rule()]
    write_paper(Paper(MARKUP[0], blocks), out := tmp_path / f"memo.{ending}")
    if ending == "docx":
        text = words_of(out)
    else:
        page = page_of(out)
        text = page.text_content()
        assert not page.xpath("//script | //img | //code | //s | //a[not(starts-with(@href, '#'))] | //li//li")
        assert (len(page.xpath("//h2")), len(page.xpath("//td"))) == (len(MARKUP) + 1, len(MARKUP))
    assert [words for words in MARKUP if text.count(words) < 10] == []


def test_a_picture_is_drawn_into_docx_and_may_read_no_file(tmp_path):
    write_paper(Paper("Memo", [picture(SVG, "Ida alone")]), out := tmp_path / "memo.docx")
    [image] = docx.Document(out).part.package.image_parts
    assert Image.open(BytesIO(image.blob)).convert("L").getextrema() == (0, 255)
    for svg in (SVG.replace("<text", '<image href="own.png"/><text'), "<svg"):
        with pytest.raises(InputError, match="cannot be drawn"):
            write_paper(Paper("Memo", [picture(svg)]), out)
    assert "Ida alone" in words_of(out)
