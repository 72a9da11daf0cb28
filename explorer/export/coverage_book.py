"""A coverage table as an Excel workbook, with the tests behind it and those that say the same."""

from explorer.export.workbook import Flagged, Sheet, Value, workbook
from explorer.graph.coverage import Coverage, CoverageRow, Placed
from explorer.model.checklist import FIELDS
from explorer.model.graph import breadcrumb


def coverage_book(coverage: Coverage, rows: str, columns: str) -> bytes:
    def counts(row: CoverageRow) -> list[Value | Flagged]:
        numbers = (len(row.tests), *coverage.counts(row))
        return [breadcrumb(row.trail), *(Flagged(0) if number == 0 else number for number in numbers)]

    def described(test: Placed) -> list[str]:
        own, tags = dict(test.node.fields), ", ".join(tag.name for tag in test.tags)
        return [breadcrumb(test.trail), test.node.name, tags, *(own.get(name, "") for name in fields)]

    given = dict.fromkeys(name for test in coverage.tests for name, _ in test.node.fields)
    fields = [*(name for name in FIELDS if name in given), *(name for name in given if name not in FIELDS)]
    titles = ["Set", "Test", "Tags", *(name.title() if name in FIELDS else name for name in fields)]
    header = [rows.title(), "Tests", *(name or f"No {columns}" for name in coverage.columns)]
    twins = [(number, test) for number, group in enumerate(coverage.duplicates, 1) for test in group]
    return workbook(
        Sheet("Coverage", header, map(counts, coverage.rows)),
        Sheet("Tests", titles, map(described, coverage.tests)),
        Sheet("Near duplicates", ["Group", *titles], ([number, *described(test)] for number, test in twins)),
    )
