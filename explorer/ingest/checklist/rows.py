"""The rows of a table as tests under their levels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from explorer.ingest.checklist.cases import Draft
from explorer.ingest.checklist.columns import Column, Layout
from explorer.ingest.checklist.lines import Line, joined, with_tags
from explorer.ingest.checklist.vocabulary import NAMES, TOTAL, is_blank, is_number, says, status_of
from explorer.ingest.readers.metadata import split_tags
from explorer.model.checklist import FIELDS
from explorer.text import fold

Row = Sequence[Line]

_PATH_JOINT = re.compile(r"\s*(?:->|[>›→»\\](?=\s)|\\)\s*")
_LONGEST_CAPTION = 120


@dataclass(slots=True)
class _Branch:
    """A level with what it holds. Rows of one category come together in it, wherever they stood."""

    name: Line
    tags: list[str] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)
    tests: list[Draft] = field(default_factory=list)
    branches: dict[str, "_Branch"] = field(default_factory=dict)

    def at(self, path: Sequence[Line]) -> "_Branch":
        branch = self
        for name in path:
            branch = branch.branches.setdefault(_key(name.text), _Branch(name))
        return branch

    def lines(self, rank: int) -> Iterator[Line]:
        yield from self.notes
        for test in self.tests:
            yield from test.lines()
        for branch in self.branches.values():
            yield with_tags(branch.name, branch.tags).made("heading", rank)
            yield from branch.lines(rank + 1)


def tests_in(rows: Sequence[Row], layout: Layout, test: Column, rank: int) -> list[Line]:
    """Each row has a cell for each column. The outermost level becomes a heading of that `rank`."""
    return list(_Table(rows, layout, test).read().lines(rank))


def _key(name: str) -> str:
    """A name repeated down a column is the same one, however it was typed each time."""
    return fold(name).rstrip(".。:")


def _is_furniture(first_cell: str) -> bool:
    """A total, or a link back to the contents."""
    return says(TOTAL, first_cell) or first_cell.startswith(("<<", "←", "⬅"))


class _Table:
    def __init__(self, rows: Sequence[Row], layout: Layout, test: Column) -> None:
        self.layout, self.test = layout, test
        self.rows = [row for row in rows if any(cell.text.strip("-–— ") for cell in row)]
        self.levels = {column.index for column in layout.levels}
        self.others = [c for c in layout.columns if c is not test and c.index not in self.levels and c.values]
        self.id = max(layout.having("id"), key=lambda column: len(set(column.values)), default=None)
        self.is_matrix = len([c for c in layout.having("result", "status") if c.holds(c.status)]) > 1
        self.has_steps = any(column.values for column in layout.having("steps"))
        self.sources = {role: self._source(role) for role in FIELDS}
        self.parents = self._parents()
        self.sections: list[Line] = []
        self.path: dict[int, list[Line]] = {}

    def read(self) -> _Branch:
        root, (depths, outside) = _Branch(Line("")), self._outline(self._section_depths())
        draft, previous = None, None
        for number, row in enumerate(self.rows):
            del self.sections[outside.get(number, len(self.sections)) :]
            if number in depths:
                self.sections[depths[number] :] = [self._caption(row)]
                self.path.clear()
                root.at(self._place(row))
                draft = None
                continue
            if _is_furniture(next((cell.text for cell in row if cell.text), "")):
                root.at(self._place(())).notes.append(_listed([("", cell) for cell in row]))
                continue
            leaf = self._leaf(number)
            if leaf is not None:
                self.path = {index: names for index, names in self.path.items() if index < leaf}
            before = [name.text for name in self._place(())]
            path = self._place(row if leaf is None else row[:leaf])
            branch = root.at(path)
            if [name.text for name in path] != before:
                draft = None
            if leaf is not None:
                branch.tests.append(draft := Draft(row[leaf]))
            elif name := self._new_name(row, previous if draft else None):
                branch.tests.append(draft := Draft(name))
                previous = row
            if draft:
                self._fill(draft, row)
            else:
                branch.tags += [tag for c in self.layout.having("tags") for tag in split_tags(row[c.index].text)]
                branch.notes += self._text_of(row)
        return root

    def _source(self, role: str) -> Column | None:
        """TestRail gives steps twice: with their results in one column, and by themselves in a later one."""
        columns = [column for column in self.layout.having(role) if column.index not in self.levels]
        return max(
            columns if role == "priority" else reversed(columns), key=lambda column: len(column.values), default=None
        )

    def _parents(self) -> dict[str, tuple[Line, str]]:
        """Qase gives each suite's id and its parent's, in place of a path."""
        found = [self.layout.having(role) for role in ("set", "set_id", "parent_id")]
        if not all(found):
            return {}
        name, own, parent = (columns[0].index for columns in found)
        return {row[own].text: (row[name], row[parent].text) for row in self.rows if row[own].text and row[name].text}

    def _place(self, row: Row) -> list[Line]:
        """A blank cell continues the row above, until a level further out changes."""
        is_changed = False
        for column in self.layout.levels:
            if column.index < len(row) and row[column.index].text:
                names, old = self._names(column, row), self.path.get(column.index, [])
                if [_key(name.text) for name in names] != [_key(name.text) for name in old]:
                    self.path[column.index], is_changed = names, True
            elif is_changed:
                self.path.pop(column.index, None)
        articles = [name for c in self.layout.levels if c.role == "article" for name in self.path.get(c.index, ())]
        inner = [name for c in self.layout.levels if c.role != "article" for name in self.path.get(c.index, ())]
        names = [*articles, *self.sections, *inner]
        if self.layout.having("path") or self.sections:
            return [next(same) for _, same in groupby(names, lambda name: _key(name.text))]
        return names

    def _names(self, column: Column, row: Row) -> list[Line]:
        cell = row[column.index]
        # A tool fills its fields with defaults, but a writer may well call a set "Other".
        if is_blank(cell.text) and (column.index > self.test.index or not cell.text[0].isalpha()):
            return []
        if column.role == "path":
            parts = _PATH_JOINT.split(cell.text)
            parts = parts if len(parts) > 1 or " > " in "".join(column.values[:200]) else cell.text.split("/")
            return [Line(part.strip(), origin=cell.origin) for part in parts if part.strip()]
        names = [cell]
        if column.role == "set" and self.parents:
            above = self.parents.get(row[self.layout.having("set_id")[0].index].text, (cell, ""))[1]
            while above in self.parents and len(names) <= len(self.parents):
                name, above = self.parents[above]
                names.insert(0, name)
        return names

    def _leaf(self, number: int) -> int | None:
        """In an indented outline, a line with nothing under it is a test at whatever depth. This is its column."""
        row = self.rows[number]
        filled = [column for column in self.layout.levels if row[column.index].text]
        if row[self.test.index].text or not filled or filled[-1].role not in ("", *NAMES):
            return None
        following = self.rows[number + 1] if number + 1 < len(self.rows) else None
        opens = following and next((c for c in (*self.layout.levels, self.test) if following[c.index].text), None)
        is_parent = (opens and opens.index > filled[-1].index) or row[filled[-1].index].text.endswith(":")
        is_repeated = number > 0 and self.rows[number - 1][filled[-1].index].text == row[filled[-1].index].text
        return None if is_parent or is_repeated else filled[-1].index

    def _new_name(self, row: Row, previous: Row | None) -> Line | None:
        """None if the row goes on with the test above it."""
        name = row[self.test.index]
        own, above = (each[self.id.index].text if self.id and each else "" for each in (row, previous))
        is_numbered = bool(own) and own != above
        if self.test.role == "steps" and previous and above and not is_numbered:
            return None
        if not name.text:
            spare = (row[c.index] for role in (*NAMES, "data", "steps", "expected") for c in self.layout.having(role))
            is_a_step = previous is not None and self.has_steps and own.replace(".", "").isdigit()
            return next((cell for cell in spare if cell.text), None) if is_numbered and not is_a_step else None
        is_merged = previous is not None and name.text == previous[self.test.index].text and not is_numbered
        return None if is_merged and (self.has_steps or own) else name

    def _fill(self, draft: Draft, row: Row) -> None:
        for column in self.others:
            text = row[column.index].text
            if column.role in ("result", "status") and self.is_matrix:
                if status := column.status(text):
                    draft.results[column.label or str(column.index + 1)] = status
            elif column.role == "verdict":
                draft.add("status", column.label if text and status_of(text) != "untested" else "")
            elif column.role == "result" or column is self.sources["status"]:
                draft.add("status", column.status(text) or text)
            elif column.role in ("tags", "type", "bug", "requirement") or column is self.sources.get(column.role):
                draft.add(column.role, text)
        draft.details += [line for line in self._text_of(row) if line.text not in (old.text for old in draft.details)]

    def _text_of(self, row: Row) -> list[Line]:
        """Steps and the like get a line each, and the short fields share one."""
        cells = [(c, row[c.index]) for c in self.others if row[c.index].text and c.role != "tags"]
        long = ("description", "preconditions", "steps", "expected", "actual")
        lines = [_listed([(column.label, cell)]) for column, cell in cells if column.role in long]
        short = [(column.label, cell) for column, cell in cells if column.role not in long]
        return [*lines, _listed(short)] if short else lines

    def _caption(self, row: Row) -> Line:
        cells = {cell.text: cell for cell in row if cell.text}
        return joined(part for cell in cells.values() for part in (" ", cell)).part(0)

    def _outline(self, depths: dict[int, int]) -> tuple[dict[int, int], dict[int, int]]:
        """The depth of each section row, and of every row whose indent or number, such as 2.1, tells it."""
        ids = [row[self.id.index].text.rstrip(".") if self.id else "" for row in self.rows]
        numbered = {n: own.count(".") for n, own in enumerate(ids) if own.replace(".", "").isdigit()}
        indented = {n: row[0].level for n, row in enumerate(self.rows)}
        for levels in (numbered, indented):
            parents = {n for n, level in levels.items() if levels.get(n + 1, 0) > level}
            heads = {n for n in parents if n in depths or self._lone_cell(self.rows[n]) == self.test.index}
            if not heads or not heads.issuperset(depths):
                continue
            found, above = {}, list[int]()
            for number, level in levels.items():
                above = [outer for outer in above if outer < level]
                found[number] = len(above)
                above += [level] if number in heads else []
            return {number: found[number] for number in heads}, found
        return depths, {}

    def _section_depths(self) -> dict[int, int]:
        """By row. Of section rows that follow each other, the first is the outer."""
        lone = {number: index for number, row in enumerate(self.rows) if (index := self._lone_cell(row)) is not None}
        in_test = {number for number, index in lone.items() if index == self.test.index}
        # Where every other row has more to it, one with only a name is a caption.
        opens_so = 0 in in_test and len(in_test) <= 0.4 * len(self.rows)
        full = [row for number, row in enumerate(self.rows) if number not in lone]
        usual = [
            column
            for column in self.others
            if len(full) > len(in_test) and sum(bool(row[column.index].text) for row in full) >= 0.8 * len(full)
        ]
        is_telling = any(c.role in ("steps", "expected") or (opens_so and c.role not in ("tags", "id")) for c in usual)
        numbers = [
            number
            for number in lone
            if number + 1 < len(self.rows)
            and (number not in in_test or self._heads(number, is_telling, any(c is self.id for c in usual)))
        ]
        runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
        runs = [run for run in runs if len(run) <= 3 or run[0] not in in_test]
        deepest = max(map(len, runs), default=0)
        return {number: deepest - len(run) + index for run in runs for index, number in enumerate(run)}

    def _lone_cell(self, row: Row) -> int | None:
        """The column of a row's only text, if a caption might stand there."""
        filled = [index for index, cell in enumerate(row) if cell.text]
        if self.id and len(filled) > 1 and is_number(row[self.id.index].text):
            filled.remove(self.id.index)
        if len({row[index].text for index in filled}) != 1 or len(row[filled[0]].text) > _LONGEST_CAPTION:
            return None
        column, text = self.layout.columns[filled[0]], row[filled[0]].text
        if column.index in self.levels or is_number(text) or _is_furniture(text):
            return None
        is_first = column.index < self.test.index and column.role not in ("steps", "expected", "preconditions", "data")
        return column.index if column is self.test or is_first else None

    def _heads(self, number: int, is_telling: bool, has_ids: bool) -> bool:
        row, following = self.rows[number : number + 2]
        name = row[self.test.index]
        if self.id and (own := row[self.id.index].text) and own != name.text:
            return following[self.id.index].text.startswith(own.rstrip(".") + ".") and bool(
                following[self.test.index].text
            )
        if not following[self.test.index].text:
            return False
        stands_out = (name.is_strong and not following[self.test.index].is_strong) or (
            name.text.isupper() and not following[self.test.index].text.isupper() and len(name.text) > 4
        )
        return has_ids or is_telling or stands_out or name.text.endswith((":", "："))


def _listed(cells: Sequence[tuple[str, Line]]) -> Line:
    parts = [part for label, cell in cells if cell.text for part in ("; ", f"{label}: " if label else "", cell)]
    return joined(parts[1:])
