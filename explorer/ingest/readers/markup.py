"""XML of any kind, such as feeds, FictionBook and flat OpenDocument: the text of its elements, in order."""

import re
from typing import Any

from lxml import etree

from explorer.ingest.readers import opendocument, testrail, webpage
from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.excel_xml import read_sheets
from explorer.ingest.readers.package import name_of, parse_xml
from explorer.ingest.readers.source import MAX_MARKUP_BYTES, Source
from explorer.ingest.readers.tables import add_sheets
from explorer.model.parsed import Parsed

_HTML_TAG = re.compile(r"</(?:p|a|div|b|span|li)>|<br ?/?>|<p>|&#?\w+;")


def read(source: Source) -> Parsed:
    text, encoding, problem = webpage.decode_markup(source.whole(MAX_MARKUP_BYTES), source.charset)
    builder = Builder(source.alive, problem)
    try:
        root = parse_xml(text.strip().encode(), "utf-8")
    except etree.XMLSyntaxError:
        # The HTML parser forgives anything, but runs unknown elements together unless they are made blocks.
        loose = re.sub(r"<!\[CDATA\[|\]\]>", "", text)
        webpage.add_fragment(builder, re.sub(r"<(/?)(?!(?:a|b|i|em|strong|span)\b)[\w:.-]+", r"<\1div", loose))
    else:
        if root.tag.endswith("office:1.0}document"):
            return opendocument.read_flat(source, root)
        if root.tag == "{urn:schemas-microsoft-com:office:spreadsheet}Workbook":
            add_sheets(builder, read_sheets(root))
        elif testrail.is_export(root):
            testrail.add_suite(builder, root)
        else:
            _add(builder, root)
    return builder.finish(encoding=encoding)


def _add(builder: Builder, element: Any) -> None:
    name = name_of(element).lower()
    if name in ("binary", "binarydata", "style", "script"):
        return
    has_own_text = (element.text or "").strip() or any((child.tail or "").strip() for child in element)
    if name == "title":
        builder.add("heading", " ".join(element.itertext()), 2)
    elif has_own_text or name == "p":
        text = "".join(element.itertext())
        if _HTML_TAG.search(text):
            webpage.add_fragment(builder, text)
        else:
            builder.add("paragraph", text)
    else:
        values = [f"{key}: {value}" for key, value in element.items() if "}" not in key and "://" not in value]
        builder.add("paragraph", "; ".join(values) if len(values) > 1 else "")
        for child in element:
            _add(builder, child)
