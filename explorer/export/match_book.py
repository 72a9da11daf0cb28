"""The matches of a query as a spreadsheet. They have come through the gate."""

from collections.abc import Iterator
from pathlib import Path

from explorer.errors import InputError
from explorer.export.files import write_files
from explorer.export.tables import csv_lines, printable
from explorer.export.workbook import Sheet, Value, workbook
from explorer.model.matches import FileMatches, FindResult

_FILE_COLUMNS = ("File", "Matches", "Title", "Kind", "Date", "Parties", "Tags", "Same text as", "First match")
_MATCH_COLUMNS = ("File", "Page", "Words", "Sentence", "Kind", "Date", "Parties")


def check_ending(out: Path) -> None:
    if out.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError("Matches are written as .xlsx or .csv, and {path} is neither.", path=out)


def write_matches(found: FindResult, out: Path) -> None:
    """CSV has one table only: the matches, and then the files that could not be read."""
    if out.suffix.lower() == ".csv":
        rows: list[list[Value]] = [[*row, ""] for row in _match_rows(found)]
        rows += [[each.path, *[""] * (len(_MATCH_COLUMNS) - 1), each.reason or each.state] for each in found.unread]
        cells = ([printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
        write_files({out: csv_lines((*_MATCH_COLUMNS, "Not read"), cells)})
        return
    summary: list[tuple[str, Value]] = [
        ("Query", found.query),
        ("Files that match", found.total),
        ("Matches", found.count),
        ("Files searched", found.searched),
        ("Files not read, or not wholly", len(found.unread)),
        *(("Note", note) for note in found.warnings),
    ]
    counts = [(facet, value or "(none)", files) for facet, own in found.facets.items() for value, files in own.items()]
    sheets = (
        Sheet("Files", _FILE_COLUMNS, map(_file_row, found.documents)),
        Sheet("Matches", _MATCH_COLUMNS, _match_rows(found)),
        Sheet("Facets", ("Facet", "Value", "Files"), counts),
        Sheet("Not read", ("File", "State", "Reason"), [(d.path, d.state, d.reason) for d in found.unread]),
        Sheet("Query", ("Item", "Value"), summary),
    )
    write_files({out: workbook(*sheets)})


def _card(file: FileMatches) -> list[Value]:
    return [file.document.kind, file.document.date, "; ".join(party.name for party in file.document.parties)]


def _file_row(file: FileMatches) -> list[Value]:
    first = " ".join(file.matches[0].quote.text.split()) if file.matches else ""
    return [
        file.path,
        file.count,
        file.document.title,
        *_card(file),
        "; ".join(file.tags),
        "; ".join(file.copies),
        first,
    ]


def _match_rows(found: FindResult) -> Iterator[list[Value]]:
    for file in found.documents:
        for match in file.matches:
            words, sentence = (" ".join(text.split()) for text in (match.words, match.quote.text))
            yield [file.path, match.quote.page, words, sentence, *_card(file)]
        if not file.matches:
            yield [file.path, None, "", "", *_card(file)]
