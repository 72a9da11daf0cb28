"""Our words against those of independent extractors, on the samples and on seeded documents."""

import io
import random
import re
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import docx
import pytest
from pdfminer.high_level import extract_text
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from tests.readers.files import parse, saved

SAMPLES = Path(__file__).parents[2] / "samples"
VOCABULARY = "board depot lease vessel freight audit pledge cargo tariff carrier deposit notice Oslo Riga 1042 82"
CLASSES = ["share-capital", "related-parties", "sidebar", "menu", "comments", "footer-note", "social", "plain"]


class PageText(HTMLParser):
    """All text outside the tags that hold none, or hold a site's furniture."""

    SKIPPED = ("head", "script", "style", "nav", "footer")

    def __init__(self, markup):
        super().__init__()
        self.depth, self.pieces = 0, []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.depth += tag in self.SKIPPED

    def handle_endtag(self, tag):
        self.depth -= tag in self.SKIPPED

    def handle_data(self, data):
        if not self.depth:
            self.pieces.append(data)


def independent_text(suffix, data):
    if suffix == ".pdf":
        return re.sub(r"(?<=\w)-\n(?=[a-z])", "", extract_text(io.BytesIO(data)))
    if suffix == ".html":
        return " ".join(PageText(data.decode()).pieces)
    document = docx.Document(io.BytesIO(data))
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return " ".join(part.text for part in (*document.paragraphs, *cells))


def lost_words(folder, suffix, data):
    ours, theirs = parse(folder, f"a{suffix}", data).text, independent_text(suffix, data)
    assert len(theirs.split()) > 40
    return Counter(re.findall(r"\w+", theirs)) - Counter(re.findall(r"\w+", ours))


def seeded_parts(seed):
    """Headings, paragraphs and tables, in sections that end alike, as a bundle of letters does."""
    chance = random.Random(seed)

    def phrase(least, most):
        return " ".join(chance.choices(VOCABULARY.split(), k=chance.randint(least, most))).capitalize()

    signature = f"Signed by {phrase(2, 3)}"
    for section in range(chance.randint(3, 5)):
        yield "heading", f"Letter No {700 + section}"
        for _ in range(chance.randint(2, 9)):
            if chance.random() < 0.25:
                columns = chance.randint(2, 4)
                yield "table", [[phrase(1, 2) for _ in range(columns)] for _ in range(chance.randint(2, 12))]
            else:
                yield "paragraph", f"The {phrase(3, 120)}."
        yield "paragraph", signature


def as_pdf(parts, seed):
    styles, stream, story = getSampleStyleSheet(), io.BytesIO(), []
    for kind, content in parts:
        if kind == "table":
            story.append(Table(content))
        elif kind == "heading":
            story += [PageBreak()] if story else []
            story.append(Paragraph(content, styles["Heading4" if seed % 2 else "Heading1"]))
        else:
            story.append(Paragraph(content, styles["Italic" if content.startswith("Signed") else "BodyText"]))
    SimpleDocTemplate(stream).build(story)
    return stream.getvalue()


def as_docx(parts, seed):
    document = docx.Document()
    for kind, content in parts:
        if kind == "table":
            for row, texts in zip(document.add_table(len(content), len(content[0])).rows, content, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        else:
            document.add_paragraph(content, f"Heading {seed % 3 + 1}" if kind == "heading" else None)
    return saved(document)


def as_html(parts, seed):
    chance, blocks = random.Random(seed), []
    for kind, content in parts:
        if kind == "table":
            content = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in content)
        tag = {"heading": "h2", "paragraph": "p"}.get(kind, kind)
        blocks.append(f'<div class="{chance.choice(CLASSES)}"><{tag}>{content}</{tag}></div>')
    cut = chance.randrange(len(blocks))
    return f"<nav><a href=/>Home</a></nav><article>{''.join(blocks[:cut])}</article>{''.join(blocks[cut:])}".encode()


@pytest.mark.parametrize(
    "sample",
    [path for ending in ("pdf", "docx", "html") for path in SAMPLES.rglob(f"*.{ending}")],
    ids=lambda p: p.name,
)
def test_no_word_of_a_sample_is_lost(tmp_path, sample):
    assert not lost_words(tmp_path, sample.suffix, sample.read_bytes())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("suffix", "write"), [(".pdf", as_pdf), (".docx", as_docx), (".html", as_html)])
def test_no_word_of_a_seeded_document_is_lost(tmp_path, suffix, write, seed):
    assert not lost_words(tmp_path, suffix, write(seeded_parts(seed), seed))
