"""Reading a report back."""

import base64
import re

import docx


def words_of(file):
    """All its text, that of SVG pictures too."""
    if file.suffix == ".docx":
        document = docx.Document(file)
        paragraphs = document.element.body.xpath(".//w:p")
        return "\n".join([document.core_properties.title, *("".join(p.xpath(".//w:t/text()")) for p in paragraphs)])
    text = re.sub(r"data:image/png;base64,\S+", "", file.read_text("utf-8"))
    return re.sub(r'data:image/svg\+xml;base64,([^"]+)', lambda found: base64.b64decode(found[1]).decode(), text)
