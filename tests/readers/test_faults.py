"""Small files that are easy to misread, each with a phrase that must be read from it, or must not."""

import csv
from functools import cache
from pathlib import Path

import pytest

from explorer.ingest.readers.ocr import find_tesseract
from tests.readers.files import unpack

FOLDER = Path(__file__).with_name("faults")
_, *EXPECTED = csv.reader((FOLDER / "expected.tsv").read_text("utf-8").splitlines(), delimiter="\t")


@cache
def text_of(name):
    documents = unpack(name, (FOLDER / name).read_bytes())
    return " ".join(" ".join(parsed.text for parsed in documents.values()).split())


@pytest.mark.parametrize(("name", "expect", "phrase"), EXPECTED)
def test_the_text_is_what_the_page_shows(name, expect, phrase):
    if expect == "no_text_layer" and not find_tesseract():
        pytest.skip("Tesseract is not installed")
    assert text_of(name)
    assert (phrase in text_of(name)) == (expect != "absent")
