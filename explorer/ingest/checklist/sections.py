"""Walks a document section by section, and makes its tests items under headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from explorer.ingest.checklist.cards import Card, announces_a_test, by_labels, labelled, with_cards
from explorer.ingest.checklist.cases import Draft
from explorer.ingest.checklist.gherkin import is_gherkin, scenarios
from explorer.ingest.checklist.lines import Line
from explorer.ingest.checklist.procedures import are_actions, is_procedure
from explorer.ingest.checklist.tables import Tables
from explorer.ingest.checklist.vocabulary import (
    ASIDE,
    BUGS,
    LEVELS,
    NAMES,
    PROSE,
    SIGN,
    UNTITLED,
    is_number,
    opening_id,
    plain,
    role_of,
    says,
)
from explorer.lang.tokens import tokens

_LONGEST_CAPTION = 100
_MOST_STEPS = 20
_COLON = (":", "：")
_NUMBERED = re.compile(r"(?P<number>\d{1,3}(?:\.\d{1,3})+|\d{1,3}(?=[.)]))[.)]?\s+")
_ABOUT_THE_RUN = ("preconditions", "environment", "data")


def read_sections(lines: Sequence[Line], tables: Tables, *, bare: bool = False) -> list[Line]:
    """With `bare`, lines that nothing marks are tests too."""
    found: list[Line] = []
    sections = list(_sections(lines if tables.only_plain else [part for line in lines for part in by_labels(line)]))
    above: list[Line] = []
    for index, (heading, body) in enumerate(sections):
        rank = heading.level if heading else 0
        above = [*(line for line in above if line.level < rank), *([heading] if heading else [])]
        names = [re.sub(r"^[\d.\s]+", "", line.text) for line in above]
        is_of_bugs = any(says(BUGS, re.split(r"[\d#№]", name)[0]) for name in names)
        # A title such as "Test plan" says nothing of its parts, and nor does any heading once tests are guessed at.
        telling = names[-1:] if tables.guesses else names[len(above) > 1 and above[0] is sections[0][0] :]
        holds_no_table = is_of_bugs or any(says(ASIDE, name) for name in telling)
        is_aside = holds_no_table or bool(names and not tables.guesses and _heads_prose(names[-1], body))
        body = list(_with_tables(heading, body, tables, rank, holds_no_table))
        following = sections[index + 1][0] if index + 1 < len(sections) else None
        has_parts = bool(following and following.level > rank)
        if tables.only_plain:
            found += [heading, *body] if heading else body
        elif is_of_bugs:
            found += _Section([*above[-1:], *body], rank, True, False).lines()
        elif heading and (has_parts or is_aside) and not any(labelled(line) for line in body):
            found += [heading, *_Section(list(with_cards(None, body)), rank, is_aside, bare).lines()]
        else:
            found += _Section(list(with_cards(heading, body)), rank, is_aside, bare).lines()
    return found


def with_headings_as_tests(lines: Sequence[Line]) -> list[Line]:
    """Headings are tests where steps stand under most, or prose does and they are numbered or the title says so."""
    sections = list(_sections(lines))
    ranks = [heading.level if heading else 0 for heading, _ in sections]
    leaves = {
        number: (heading, body)
        for number, (heading, body) in enumerate(sections)
        if heading
        and max(ranks[number + 1 : number + 2], default=0) <= heading.level
        and not _is_about_the_run(heading)
    }
    lists = {n: items for n, (_, body) in leaves.items() if (items := _bare_items(body))}
    if 2 * sum(map(is_procedure, lists.values())) >= max(4, len(lists)):
        leaves = {number: leaves[number] for number, items in lists.items() if are_actions(items)}
    elif not _are_told_in_prose(list(leaves.values()), lines):
        return list(lines)
    found: list[Line] = []
    for number, (heading, body) in enumerate(sections):
        if heading and number in leaves:
            card = Card(heading)
            for line in body:
                card.add(line._replace(case=None), labelled(line))
            found += card.draft(card.name or heading).lines()
        else:
            found += [heading, *body] if heading else body
    return found


def _heads_prose(name: str, body: Sequence[Line]) -> bool:
    """ "Notes" is a part of the product if the list under it is about notes."""
    if not says(PROSE, name):
        return False
    items = [line for line in body if line.kind == "item"]
    return 2 * sum(set(tokens(name)) <= set(tokens(item.text)) for item in items) <= len(items)


def _bare_items(body: Sequence[Line]) -> list[Line]:
    """A section's tests, unless any has fields of its own."""
    return (
        [] if any(line.is_detail or (line.case and line.case.fields) for line in body) else [x for x in body if x.case]
    )


def _are_told_in_prose(leaves: Sequence[tuple[Line, list[Line]]], lines: Sequence[Line]) -> bool:
    is_numbered = all(_NUMBERED.match(heading.text) or opening_id(heading.text) for heading, _ in leaves)
    is_announced = bool(re.search(rf"\b(?:{UNTITLED.pattern})\b", plain(lines[0].text))) if lines else False
    in_prose = sum(not body or any(line.text.endswith((".", "。")) for line in body) for _, body in leaves)
    with_tests = sum(any(line.case for line in body) for _, body in leaves)
    if len(leaves) < 3 or 2 * in_prose <= len(leaves) or 3 * with_tests >= len(leaves):
        return False
    return is_numbered or (is_announced and not with_tests)


def _sections(lines: Sequence[Line]) -> Iterator[tuple[Line | None, list[Line]]]:
    """A heading such as "Steps" opens no section: it is a label in the test above it."""
    heading, body = None, list[Line]()
    step_lists = sum(line.kind == "heading" and _as_label(line) == "steps" for line in lines)
    for index, line in enumerate(lines):
        if line.kind != "heading" or line.hidden:
            body.append(line)
        elif heading and _is_label(lines, index, heading, body, step_lists > 1):
            body.append(line.made("paragraph") if _as_label(line) == "id" else line)
        else:
            if heading or body:
                yield heading, body
            heading, body = line, []
    yield heading, body


def _is_label(lines: Sequence[Line], index: int, heading: Line, body: list[Line], steps_recur: bool) -> bool:
    line = lines[index]
    if not _as_label(line) or line.level < heading.level:
        return False
    roles = {_as_label(above) for above in body if above.kind == "heading"}
    for below in (each for each in lines[index : index + 200] if each.kind == "heading"):
        if not _as_label(below):
            break
        roles.add(_as_label(below))
    return "expected" in roles or (
        "steps" in roles and (announces_a_test(heading) or (steps_recur and line.level > heading.level))
    )


def _as_label(heading: Line) -> str:
    role = next((role for role, _ in labelled(heading.made("paragraph"))), "") or role_of(heading.text)
    return "" if role in (*LEVELS, *NAMES[:3]) else role


def _with_tables(heading: Line | None, body: list[Line], tables: Tables, rank: int, is_aside: bool) -> Iterator[Line]:
    in_a_test = bool(heading and opening_id(heading.text))
    runs = _runs(body)
    captions = [run[0] for run, after in pairwise(runs) if after[0].cells and _is_caption(run[0])]
    for index, run in enumerate(runs):
        line = run[0]
        if line.cells and not line.hidden:
            is_captioned = index > 0 and runs[index - 1][0] in captions and len(captions) > 1
            is_steps = in_a_test or (heading is not None and not tables.are_sheets and _holds_only_steps(run))
            above = max(rank, 1) + 1 if is_captioned else rank
            yield from tables.read(run, above, in_a_test=is_steps, is_aside=is_aside)
        elif line.kind == "code" and not (line.hidden or tables.only_plain) and is_gherkin(line.text):
            yield from scenarios(line, rank + 1)
        else:
            roles = {role for role, _ in labelled(line)}
            in_a_test |= announces_a_test(line) or bool(roles & {"id", "test", "title", "steps"})
            yield from run


def _holds_only_steps(table: Sequence[Line]) -> bool:
    """Whether its rows are the steps of one test: they have no names or ids of their own, and are few."""
    roles = {role_of(cell.text) for cell in table[0].split()}
    if roles.isdisjoint(("steps", "other")) or not roles.isdisjoint((*LEVELS, *NAMES[:3], "priority", "preconditions")):
        return False
    firsts = [row.split()[0].text for row in table[1:]]
    has_ids = any(is_number(text) and not text.rstrip(".)").isdigit() for text in firsts)
    is_described = "description" in roles and role_of(table[0].split()[0].text) == "id"
    return "expected" in roles and len(firsts) <= _MOST_STEPS and not (has_ids or is_described)


def _runs(body: Sequence[Line]) -> list[list[Line]]:
    """Each table's rows together, and any other line alone."""
    runs: list[list[Line]] = []
    for line in body:
        if line.kind == "row" and runs and runs[-1][-1].cells and runs[-1][-1].hidden == line.hidden:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _is_caption(line: Line) -> bool:
    if line.kind != "paragraph" or line.is_detail or line.hidden or len(line.text) > _LONGEST_CAPTION:
        return False
    if line.text.endswith(_COLON) or line.is_strong:
        return True
    is_field = any(role not in (*LEVELS, "test") for role, _ in labelled(line))
    return not (is_field or line.text.startswith("#") or re.search(r"[.!?;。]$|://", line.text))


class _Section:
    """The lines and cards under one heading."""

    def __init__(self, parts: list[Line | Card], rank: int, is_aside: bool, bare: bool) -> None:
        self.rank, self.is_aside = max(rank, 1), is_aside
        self.is_headed = rank > 0
        self.parts = [_as_item(part) if isinstance(part, Line) else part for part in parts]
        if bare and not is_aside:
            self._list_bare_lines()

    def lines(self) -> Iterator[Line]:
        captions = self._captions()
        depth, path, is_text = 0, list[str](), self.is_aside
        for index, part in enumerate(self.parts):
            if isinstance(part, Card):
                names = [plain(level.text) for level in part.levels]
                for number, level in enumerate(part.levels):
                    if names[: number + 1] != path[: number + 1]:
                        yield level.made("heading", self.rank + depth + number + 1)
                path = names or path
                yield from self._test_of(part)
            elif part.kind == "item" and not (part.case or part.hidden):
                is_ticked = re.match(SIGN, part.text)
                is_link = any(m.kind == "link" and m.target[:1] == "#" and m.start == 0 for m in part.marks)
                if (is_text or is_link) and not is_ticked:
                    yield part.made("paragraph")
                else:
                    yield from [part] if self._has_children(index) else Draft(part).lines(part.level)
            else:
                if part.kind == "paragraph" and not part.is_detail:
                    is_text = self.is_aside or _is_about_the_run(part)
                if index in captions and not is_text:
                    depth, path = captions[index], []
                    yield part.made("heading", self.rank + depth)
                else:
                    yield part

    def _test_of(self, card: Card) -> list[Line]:
        assert card.name
        draft = card.draft(card.name)
        draft.rank = 0 if card.levels else draft.rank
        return draft.lines(card.opener.level if card.opener and card.opener.kind == "item" else 1)

    def _has_children(self, index: int) -> bool:
        own, following = self.parts[index], self.parts[index + 1] if index + 1 < len(self.parts) else None
        below = following.opener if isinstance(following, Card) else following
        return bool(isinstance(own, Line) and below and below.kind == "item" and below.level > own.level)

    def _captions(self) -> dict[int, int]:
        """The depth of each line that heads tests. One alone under a heading only introduces them."""
        numbers: list[int] = []
        for index in reversed(range(len(self.parts) - 1)):
            part, following = self.parts[index : index + 2]
            opens = isinstance(following, Card) or following.kind == "item" or self._is_a_level(following)
            # Of captions that follow each other, the outer must stand out.
            if isinstance(part, Line) and _is_caption(part) and not _is_about_the_run(part):
                is_outer = index + 1 in numbers[-1:] and (part.is_strong or part.text.endswith(_COLON))
                numbers += [index] if opens or is_outer else []
        if len(numbers) < 2 and (self.is_headed or numbers == [0]):
            return {}
        runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])]
        # A caption that stands over the first of them alone is the title.
        if not self.is_headed and runs and runs[0][0] == 0 and len(runs[0]) > max(map(len, runs[1:]), default=1):
            title = {runs[0].pop(0): 0}
        else:
            title = {}
        deepest = max(map(len, runs), default=0)
        return title | {n: deepest - len(run) + index + 1 for run in runs for index, n in enumerate(run)}

    def _is_a_level(self, line: Line) -> bool:
        return line.kind == "heading" and line.level > self.rank + 1

    def _list_bare_lines(self) -> None:
        """A column or a text file of short lines, with nothing to mark them but colons, capitals and indents."""
        bare = [(i, p) for i, p in enumerate(self.parts) if isinstance(p, Line) and p.kind == "paragraph"]
        if len(bare) < 3 or sum(len(line.text) > 200 or ". " in line.text for _, line in bare) > len(bare) / 4:
            return
        for index, line in bare:
            is_caption = line.text.endswith(_COLON) or line.is_strong or line.text.isupper()
            if not (is_caption or line.hidden or labelled(line) or role_of(line.text)):
                self.parts[index] = line.made("item", line.level + 1)


def _is_about_the_run(line: Line) -> bool:
    """Whether the list under this line tells how to run the tests."""
    is_label = any(role in _ABOUT_THE_RUN and not value.text for role, value in labelled(line))
    return is_label or any(says(words, line.text) for words in (ASIDE, PROSE, BUGS))


def _as_item(line: Line) -> Line:
    """A line that was ticked or numbered by hand."""
    if line.kind != "paragraph" or line.is_detail or line.hidden:
        return line
    if (found := _NUMBERED.match(line.text)) and len(line.text) <= 300:
        return line.part(found.end()).made("item", found["number"].count(".") + 1)
    return line.made("item", 1) if re.match(SIGN, line.text) else line
