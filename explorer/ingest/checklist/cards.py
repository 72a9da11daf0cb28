"""Tests that are written out: a heading, a line or a list item, and labelled fields under it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from explorer.ingest.checklist.cases import Draft
from explorer.ingest.checklist.columns import is_header
from explorer.ingest.checklist.lines import Line
from explorer.ingest.checklist.procedures import is_procedure
from explorer.ingest.checklist.vocabulary import LEVELS, NAMES, SIGN, is_number, opening_id, role_of, status_of
from explorer.lang import CAPITAL

_LABEL = re.compile(r"[^\w#№]{0,4}(?:\d{1,2}\. )?(?P<label>[^:：|]{1,45}?)\s*(?:[:：]|\s[-–—](?=\s)|$)")
_INNER_LABEL = re.compile(rf"(?<=\s)(?=(?P<whole>(?P<label>[{CAPITAL}][\w ]{{1,30}}):))")
_BODY = {"steps", "expected"}
_OPENING = {"id", "test", "title", "scenario", *LEVELS}
_RUNS_ON = {"steps", "expected", "actual", "preconditions", "data", "description"}
_LONGEST_NAME = 250


class Labelled(NamedTuple):
    role: str
    value: Line


def labelled(line: Line) -> list[Labelled]:
    """The fields that a line gives: "Priority: high", a bare "Steps", or a row of labels and their values."""
    if line.is_aside or line.kind == "code":
        return []
    if line.cells:
        cells = list({cell.text: cell for cell in line.split() if cell.text}.values())
        if not cells or is_header([cell.text for cell in cells]):
            return []
        if not role_of(cells[0].text):
            return [pair for cell in cells for pair in labelled(cell)] if labelled(cells[0]) else []
        pairs = zip(cells[::2], [*cells[1::2], Line("")], strict=False)
        return [Labelled(role, value) for label, value in pairs if (role := role_of(label.text))]
    found = _LABEL.match(line.text)
    role = role_of(found["label"]) if found else ""
    if not found or not role or (role in NAMES and found[0].endswith(("-", "–", "—"))):
        return []
    is_bare = found.end() == len(line.text) and not line.text.endswith((":", "："))
    # A heading such as "Status" or "Module: Cart" is a part of the product more often than a field.
    if (is_bare and role not in _RUNS_ON and not line.is_strong) or (line.kind == "heading" and role in _OPENING):
        return []
    return [Labelled(role, line.part(found.end()))]


def by_labels(line: Line) -> list[Line]:
    """Fields that share a line, as Markdown's do if no blank line parts them, each on a line of its own."""
    if line.kind not in ("paragraph", "item") or line.is_aside:
        return [line]
    strong = {mark.start for mark in line.marks if mark.kind == "strong"}
    last = len(line.text) if labelled(line) else -1
    starts = [
        found.start()
        for found in _INNER_LABEL.finditer(line.text)
        if role_of(found["label"]) and (found.start() in strong or found.end("whole") == last)
    ]
    # "Result" in "Expected Result:" opens no label of its own.
    wider = {start: line.text[line.text.rfind(" ", 0, start - 1) + 1 :].partition(":")[0] for start in starts}
    starts = [start for start in starts if not role_of(wider[start])]
    if not starts:
        return [line]
    first, *rest = (line.part(start, end) for start, end in pairwise((0, *starts, len(line.text))))
    return [first.made(line.kind, line.level), *rest]


@dataclass(slots=True)
class Card:
    """`opener` is the line above the fields, which names the test unless a field does."""

    opener: Line | None
    lines: list[Line] = field(default_factory=list)
    values: list[Labelled] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    role: str = "steps"

    @property
    def roles(self) -> set[str]:
        return {role for role, _ in self.values}

    @property
    def name(self) -> Line | None:
        """A description names a test only if nothing else does."""
        given = [value for role in NAMES[:3] for value in self._of(role) if not is_number(value.text)]
        opener = [self._opener_name] if self.opener else []
        spare = [*self._of("description"), *opener, *self._of("id"), *self._of("test")]
        return next(iter([*given, *(line for line in opener if not is_number(line.text)), *spare]), None)

    @property
    def is_test(self) -> bool:
        if self.opener and (self.opener.kind == "item" or announces_a_test(self.opener)):
            return True
        is_told = bool(self.roles & _BODY) or (bool(self._of("test")) and bool(self.roles & {"id", "status"}))
        return is_told and self.name is not None

    @property
    def uses_opener(self) -> bool:
        opener = self.opener
        return bool(opener and (self.name == self._opener_name or opening_id(opener.text) or opener.kind == "item"))

    @property
    def levels(self) -> list[Line]:
        return [value for role, value in self.values if role in LEVELS and value.text]

    def add(self, line: Line, fields: Sequence[Labelled]) -> None:
        self.lines.append(line)
        cells = line.split()
        if line.is_aside:
            return
        if box := _verdict_box(line):
            self.values += [Labelled("status", line.part(box.end()))] if status_of(box[0]) != "untested" else []
        elif fields:
            self.values += fields
            self.role, self.columns = fields[-1].role, []
            # "Steps / Expected result" over a table of two columns is its header.
            if not fields[-1].value.text:
                self.columns = [role_of(part.strip()) for part in line.text.split("/")]
        elif cells and is_header([cell.text for cell in cells]):
            self.columns = [role_of(cell.text) for cell in cells]
        elif len(self.columns) > 1 and cells:
            pairs = zip(self.columns, cells, strict=False)
            self.values += [Labelled(r, cell) for r, cell in pairs if r not in _OPENING and not is_number(cell.text)]
        elif self.role in _RUNS_ON or not self._of(self.role):
            is_prose = self.roles <= {"description"} and self.role == "steps" and not _is_listed(line)
            self.values.append(Labelled("description" if is_prose else self.role, line))

    def draft(self, name: Line) -> Draft:
        opener = self.opener if self.uses_opener else None
        draft = Draft(name, opener.level if opener and opener.kind == "heading" else 0)
        for role, value in self.values:
            if value != name:
                draft.add("id" if role == "test" and is_number(value.text) else role, value.text)
        if opener and name != self._opener_name:
            draft.add("id", found["id"] if (found := opening_id(opener.text)) else "")
            draft.details.append(opener)
        # The line that only names the test has become the test.
        draft.details += [line for line in self.lines if [pair.value for pair in labelled(line)] != [name]]
        return draft

    @property
    def _opener_name(self) -> Line:
        """Without the label in "Test case: Sign in"."""
        assert self.opener
        found = _LABEL.match(self.opener.text)
        is_labelled = found and role_of(found["label"]) in NAMES and self.opener.text[found.end() :].strip()
        return self.opener.part(found.end()) if found and is_labelled else self.opener

    def _of(self, role: str) -> list[Line]:
        return [value for own, value in self.values if own == role and value.text]


def _verdict_box(line: Line) -> re.Match[str] | None:
    """The box of a line such as "[x] Passed", which is no test but one of the answers to the test above."""
    box = re.match(rf"(?:{SIGN})(?=\s*\w+$)", line.text)
    return box if box and status_of(line.text[box.end() :].strip()) else None


def announces_a_test(line: Line) -> bool:
    found = None if line.cells or line.is_aside else opening_id(re.sub(r"^\W+", "", line.text))
    return bool(found and found["case"])


def with_cards(heading: Line | None, body: Sequence[Line]) -> Iterator[Line | Card]:
    """A section's lines, with those that make up a test gathered into its card. The heading may be one of them."""
    fields = [_fields_at(body, index) for index in range(len(body))]
    if heading and _is_one_test(heading, body, fields):
        card = Card(heading)
        for line, given in zip(body, fields, strict=True):
            card.add(line, given)
        yield from [] if card.uses_opener else [heading]
        yield card
        return
    yield from [heading] if heading else []
    index = 0
    while index < len(body):
        card, end = _card_at(body, fields, index)
        if card.is_test:
            yield from [card.opener] if card.opener and not card.uses_opener else []
            yield card
            index = end
        else:
            yield body[index]
            index += 1


def _fields_at(body: Sequence[Line], index: int) -> list[Labelled]:
    """A label with a list under it, as in "Project:", is a caption unless such a field takes lists."""
    line, following = body[index], body[index + 1 : index + 2]
    given = [] if line.case or line.is_detail else labelled(line)
    heads_a_list = line.kind == "paragraph" and any(each.kind == "item" for each in following)
    return [pair for pair in given if pair.value.text or pair.role in _RUNS_ON or not heads_a_list]


def _starts_steps(line: Line) -> bool:
    return bool(line.cells) and is_header(texts := [c.text for c in line.split()]) and "steps" in map(role_of, texts)


def _is_one_test(heading: Line, body: Sequence[Line], fields: Sequence[Sequence[Labelled]]) -> bool:
    if any(line.case or line.is_detail or announces_a_test(line) for line in body if not labelled(line)):
        return False
    roles = [role for given in fields for role, _ in given]
    if any(roles.count(role) > 1 for role in ("id", "test", "title")):
        return False
    if announces_a_test(heading):
        return True
    roles += ["steps" for line in body if _starts_steps(line) and "steps" not in roles]
    if not _BODY.intersection(roles) or any(roles.count(role) > 1 for role in _BODY):
        return bool(_BODY.intersection(roles) and opening_id(heading.text) and roles.count("steps") < 2)
    # A list that goes on after the fields, or that has them nested in it, is a list of tests.
    first = next((i for i, given in enumerate(fields) if given), len(body))
    above = [line for line in body[:first] if line.kind == "item"]
    if not above or first == len(body):
        return True
    goes_on = fields[first][0].value.text and any(line.kind == "item" for line in body[first + 1 : first + 2])
    return not (goes_on or body[first].level > above[-1].level or re.match(SIGN, above[0].text))


def _card_at(body: Sequence[Line], fields: Sequence[Sequence[Labelled]], start: int) -> tuple[Card, int]:
    first = body[start]
    opens = not (fields[start] or first.cells or first.case or first.is_detail or first.is_aside)
    card = Card(first if opens and first.kind != "code" and len(first.text) <= _LONGEST_NAME else None)
    if first.kind == "item" and opens:
        card.opener = first
    end = start + bool(card.opener)
    if not (fields[start] or (card.opener and _has_fields(body, fields, end, first))):
        return Card(None), start
    while end < len(body) and not _ends(card, body, fields, end):
        card.add(body[end], fields[end])
        end += 1
    return card, end


def _has_fields(body: Sequence[Line], fields: Sequence[Sequence[Labelled]], index: int, opener: Line) -> bool:
    """Whether the lines from `index` on tell about the opener."""
    if index >= len(body):
        return announces_a_test(opener)
    line = body[index]
    if opener.kind == "item":
        is_nested = line.kind == "item" and line.level > opener.level
        # Unticked lines under a box or a test's id are its steps.
        has_steps = is_nested and not re.match(SIGN, line.text) and re.match(SIGN, opener.text)
        is_field = fields[index] and (is_nested or (line.kind != "item" and fields[index][0].role not in _OPENING))
        is_told = is_nested and (announces_a_test(opener) or _verdict_box(line) or _are_steps(body, fields, index))
        return bool(has_steps or is_field or is_told)
    return announces_a_test(opener) or bool(fields[index]) or _starts_steps(line)


def _are_steps(body: Sequence[Line], fields: Sequence[Sequence[Labelled]], start: int) -> bool:
    """Whether the nested list from `start` on reads as steps, or has one expected result after all of it."""
    end = start
    while end < len(body) and body[end].kind == "item" and body[end].level == body[start].level and not fields[end]:
        end += 1
    has_result = end < len(body) and any(role == "expected" for role, _ in fields[end])
    is_last = not any(line.kind == "item" and line.level >= body[start].level for line in body[end + 1 : end + 2])
    if has_result and (body[end].kind != "item" or body[end].level <= body[start].level):
        return is_last and not any(announces_a_test(line) or re.match(SIGN, line.text) for line in body[start:end])
    return not has_result and is_procedure(body[start:end])


def _ends(card: Card, body: Sequence[Line], fields: Sequence[Sequence[Labelled]], index: int) -> bool:
    line, opener = body[index], card.opener
    if line.case or line.is_detail:
        return True
    if given := fields[index]:
        role = given[0].role
        is_again = role in card.roles and (role in _OPENING or role == card.values[0].role not in _BODY)
        is_outside = opener is not None and opener.kind == line.kind == "item" and line.level <= opener.level
        return is_outside or is_again or (role in _OPENING and bool(card.roles & _BODY) and card.name is not None)
    if line.is_aside or line.cells:
        return False
    awaits_value = bool(card.values) and not card.values[-1].value.text
    following = fields[index + 1] if index + 1 < len(body) else ()
    if awaits_value:
        return announces_a_test(line)
    if opener and opener.kind == "item":
        if line.kind == "item":
            is_step = card.role == "steps" and "steps" in card.roles and card.lines[-1].level == line.level
            return line.level <= opener.level and not (is_step and not _repeats(card, following))
        return line.kind != "code"
    if announces_a_test(line) or (line.is_strong and line.kind == "paragraph"):
        return True
    is_in_a_list = bool(card.lines) and _is_listed(line) and _is_listed(card.lines[-1])
    is_caption = line.kind == "paragraph" and line.text.endswith(":") and "expected" in card.roles
    return is_caption or (not is_in_a_list and _repeats(card, following))


def _is_listed(line: Line) -> bool:
    return line.kind == "item" or bool(re.match(r"\d{1,2}[.)]|[-–•]", line.text))


def _repeats(card: Card, following: Sequence[Labelled]) -> bool:
    """Whether the next line starts the fields over, so that this one names another test."""
    return bool(following) and following[0].role in card.roles and following[0].role not in ("expected", *_OPENING)
