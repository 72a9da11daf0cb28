"""TestRail's XML export, as the table that its CSV export would be."""

from collections.abc import Iterator
from typing import Any

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import cell_line
from explorer.ingest.readers.tables import add_table

_HEADERS = {"id": "ID", "preconds": "Preconditions", "content": "Steps", "expected": "Expected Result"}


def is_export(root: Any) -> bool:
    return bool(root.tag == "suite" and root.find("sections/section//cases/case/title") is not None)


def add_suite(builder: Builder, root: Any) -> None:
    builder.add("heading", root.findtext("name") or "", 1)
    for description in root.xpath("description | .//section/description"):
        builder.add("paragraph", description.text or "")
    cases = list(map(_fields, root.iterfind(".//cases/case")))
    header = list(dict.fromkeys(name for case in cases for name in case))
    add_table(
        builder, [list(map(Line, header)), *([cell_line(case.get(name, "")) for name in header] for case in cases)]
    )


def _fields(case: Any) -> dict[str, str]:
    sections = [section.findtext("name") or "" for section in case.iterancestors("section")]
    fields = {"Section Hierarchy": " > ".join(reversed(sections))}
    for tag, text in _values(case):
        name = _HEADERS.get(tag) or tag.replace("_", " ").title()
        fields[name] = f"{fields[name]}\n{text}" if name in fields else text
    return fields


def _values(holder: Any) -> Iterator[tuple[str, str]]:
    """A choice from a list has an id and a value, and separate steps have an index each."""
    for element in holder.iterchildren("*"):
        text = element.findtext("value") or element.text or ""
        if text.strip() and element.tag != "index":
            yield element.tag, text
        else:
            yield from _values(element)
