"""One test, gathered from a row, a card or a list item."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from explorer.ingest.checklist.lines import Case, Line, with_tags
from explorer.ingest.checklist.vocabulary import SIGN, is_blank, opening_id, status_of
from explorer.ingest.readers.metadata import split_tags
from explorer.model.checklist import FIELDS, STATUSES
from explorer.text import shortened

_LONGEST_VALUE = 4_000
_OPENING_SIGN = re.compile(rf"{SIGN}\s*")
_VERDICT = re.compile(rf"\s*(?:[-–—]\s*)?(?P<sign>{SIGN})$|\s(?:[-–—] |\[|\()(?P<word>[^\W\d][\w ]{{1,20}})[\])]?$")
_SINGLE = ("id", "status", "priority")


@dataclass(slots=True)
class Draft:
    """`results` has the status in each column of a matrix."""

    name: Line
    rank: int = 0
    values: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    results: dict[str, str] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    details: list[Line] = field(default_factory=list)

    def add(self, role: str, text: str) -> None:
        if role == "status" and (status := status_of(text)):
            self.values[role].append(status)
        elif is_blank(text):
            return
        elif role == "tags":
            self.tags += split_tags(text)
        elif role == "type":
            self.tags += [kind.strip() for kind in re.split("[,;/]", text) if kind.strip()]
        elif role in FIELDS and text not in self.values[role][-1:]:
            self.values[role].append(text)

    def lines(self, level: int = 1) -> list[Line]:
        name = self._bare_name()
        statuses = [*self.values["status"], *self.results.values()]
        self.values["status"] = [status for status in STATUSES if status in statuses] or statuses
        fields = [
            (role, values[0] if role in _SINGLE else _cut("\n".join(values)))
            for role in FIELDS
            if (values := self.values.get(role))
        ]
        item = with_tags(self.name, self.tags) if self.tags else self.name
        case = Case(name, (*fields, *self.results.items()), self.rank)
        return [item.made("item", level)._replace(case=case), *(line.as_detail() for line in self.details)]

    def _bare_name(self) -> str:
        """The box, the id and the verdict around a name become fields."""
        name = self.name.text
        if sign := _OPENING_SIGN.match(name):
            self.add("status", "" if self.values["status"] and status_of(sign[0]) == "untested" else sign[0])
            name = name[sign.end() :]
        # A code that only opens a sentence, as in "UTF-8 names are kept", is no id.
        if (found := opening_id(name)) and (found["case"] or not name[found.end() :][:1].islower()):
            self.add("id", found["id"])
            name = name[found.end() :] or name
        elif self.rank and (number := re.match(r"(\d+(?:\.\d+)*)[.)]\s+", name)):
            self.add("id", number[1])
            name = name[number.end() :]
        verdict = _VERDICT.search(name, max(1, len(name) - 30))
        # "Wrong password - error" tells what is expected, so a word counts only in capitals.
        if verdict and (verdict["sign"] or verdict["word"].isupper()) and status_of(verdict["sign"] or verdict["word"]):
            self.values["status"] = [status_of(verdict["sign"] or verdict["word"])]
            name = name[: verdict.start()]
        return name


def _cut(value: str) -> str:
    return value if len(value) <= _LONGEST_VALUE else shortened(value, _LONGEST_VALUE)
