"""Rewrites a checklist of any layout as headings, an item for each test, and each test's fields after it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePosixPath

from explorer.ingest.checklist.cards import labelled
from explorer.ingest.checklist.columns import names_its_levels
from explorer.ingest.checklist.gherkin import is_gherkin, scenarios
from explorer.ingest.checklist.lines import Case, Line, document_of, joined, lines_of
from explorer.ingest.checklist.sections import read_sections, with_headings_as_tests
from explorer.ingest.checklist.tables import Tables
from explorer.ingest.checklist.vocabulary import UNTITLED, role_of, says
from explorer.ingest.readers.tables import DEFAULT_SHEET_NAME
from explorer.model.checklist import TableReading
from explorer.model.parsed import Parsed

_SHEETS = re.compile(r"\.(?:xls[xmb]?|f?ods|csv|tsv|tab|jsonl?|ndjson)", re.IGNORECASE)
_MOST_READINGS = _LONGEST_CARD = 12


@dataclass(frozen=True, slots=True)
class Checklist:
    """`cases` are by the number of their block, and `details` numbers the blocks that belong to the test before."""

    parsed: Parsed
    cases: Mapping[int, Case] = field(default_factory=dict)
    details: frozenset[int] = frozenset()
    tables: tuple[TableReading, ...] = ()


def read_checklist(parsed: Parsed, path: str, chosen: Mapping[str, int], *, expects_tests: bool) -> Checklist:
    """Unless the profile `expects_tests`, only a sheet that names its layers, sets and tests is rewritten."""
    is_workbook = bool(_SHEETS.fullmatch(PurePosixPath(path).suffix))
    is_plain = is_workbook and _has_plain_header(parsed)
    if not (expects_tests or is_plain) or not parsed.blocks:
        return Checklist(parsed)
    tables = Tables(chosen, is_workbook, only_plain=not expects_tests)
    if expects_tests and not parsed.hidden and is_gherkin(parsed.text):
        lines = list(scenarios(Line(parsed.text), 2))
    else:
        source = lines_of(parsed)
        source = _titled(_with_cells_apart(source), is_plain) if is_workbook else source
        lines = read_sections(source, tables)
        if expects_tests and not is_workbook:
            lines = with_headings_as_tests(lines)
        # What shows no sign of being a test is taken for one only in a file that has no others.
        for bare in (False, True):
            if expects_tests and not any(line.case for line in lines):
                tables = Tables(chosen, is_workbook, guesses=True)
                lines = read_sections([_indented(line, parsed.text) for line in source], tables, bare=bare)
        lines = _without_idle_sheet_name(lines, source) if is_workbook else lines
    readings = sorted(tables.readings.values(), key=lambda reading: (reading.is_sure, reading.column is None))
    return Checklist(
        document_of(lines, parsed),
        {number: line.case for number, line in enumerate(lines) if line.case},
        frozenset(number for number, line in enumerate(lines) if line.is_detail),
        tuple(readings[:_MOST_READINGS]) if expects_tests else (),
    )


def _has_plain_header(parsed: Parsed) -> bool:
    starts = [number for number, block in enumerate(parsed.blocks) if block.kind == "header"]
    rows = (block for start in starts for block in parsed.blocks[start : start + 20] if not block.hidden)
    return any(names_its_levels([parsed.text[start:end] for start, end in row.cells]) for row in rows)


def _with_cells_apart(lines: list[Line]) -> list[Line]:
    """The rows above a sheet's widest come as plain lines. Where those open a card, its labels get a colon."""
    found: list[Line] = []
    for is_text, group in groupby(lines, lambda line: line.kind == "paragraph" and not line.hidden):
        run = list(group)
        parted = list(map(_parted, run)) if is_text and len(run) <= _LONGEST_CARD else run
        found += parted if any(role == "id" for line in parted[:_LONGEST_CARD] for role, _ in labelled(line)) else run
    return found


def _parted(line: Line) -> Line:
    gaps = [gap.start() for gap in re.finditer(" ", line.text[:60])]
    end = None if labelled(line) else next((gap for gap in reversed(gaps) if role_of(line.text[:gap])), None)
    return joined([line.part(0, end), ": ", line.part(end)]) if end else line


def _titled(lines: list[Line], is_plain: bool) -> list[Line]:
    """A line above a lone sheet's table is the title. In a plain layout it stands for any sheet's name."""
    names = [number for number, line in enumerate(lines) if line.kind == "heading" and not line.hidden]
    if len(names) > 1 and not is_plain:
        return lines
    lines = list(lines)
    for start in reversed([number + 1 for number in names] or [0]):
        header = next((line for line in lines[start:] if line.cells or line.kind == "heading"), None)
        roles = [role_of(cell.text) for cell in header.split()] if header else []
        if not any(roles):
            continue
        first = lines[start]
        has_title = first.kind == "paragraph" and not (first.hidden or labelled(first) or first.text.startswith("#"))
        if has_title and "article" not in roles:
            lines[start] = first.made("heading", 1)
        if names and (has_title or "article" in roles):
            name = lines.pop(start - 1)
            if not is_plain:
                lines.insert(start, name)
    return lines


def _without_idle_sheet_name(lines: list[Line], source: list[Line]) -> list[Line]:
    """A lone sheet's name is a level only if the table has none, so that its CSV gives the same sets."""
    headings = [line for line in lines if line.kind == "heading" and not line.hidden]
    name = next((line for line in source if line.kind == "heading" and line.level == 2 and not line.hidden), None)
    if name is None or not any(line.case for line in lines):
        return lines
    has_levels = any(line.level > 2 for line in headings)
    if has_levels or says(UNTITLED, name.text) or DEFAULT_SHEET_NAME.fullmatch(name.text):
        return [line for line in lines if line != name]
    return lines


def _indented(line: Line, text: str) -> Line:
    """Only plain text keeps its indents."""
    margin = text[text.rfind("\n", 0, line.origin) + 1 : line.origin]
    return line._replace(level=len(margin.expandtabs(4))) if line.kind == "paragraph" and margin.isspace() else line
