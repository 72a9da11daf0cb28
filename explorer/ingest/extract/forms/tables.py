"""A table's facts, by what its headers mean. The order of its columns does not matter."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from explorer.ingest.extract.forms.cells import Cells, Place, is_nomination, key_of, relation_of_post
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Fact, Span
from explorer.model.facts import Qualifiers
from explorer.model.parsed import Block


class Column(NamedTuple):
    """What a header says of its cells. An `inward` fact runs from the cell to the row's subject."""

    type: str = ""
    relation: str = ""
    inward: bool = False


COLUMNS = {
    "name": Column(),
    "person": Column(PERSON),
    "target": Column(ORGANIZATION),
    "company": Column(ORGANIZATION, "works_at"),
    "subsidiary": Column(ORGANIZATION, "part_of", inward=True),
    "borrower": Column("", "lent_to"),
    "defendant": Column("", "sued"),
    "customer": Column("", "supplies"),
    "buyer": Column(ORGANIZATION, "acquired", inward=True),
    "employer": Column(ORGANIZATION, "works_at"),
    "contact": Column(PERSON, "works_at", inward=True),
    "owner": Column("", "owns", inward=True),
    "leader": Column(PERSON, "leads", inward=True),
    "founder": Column("", "founded", inward=True),
    "parent": Column(ORGANIZATION, "part_of"),
    "acquirer": Column(ORGANIZATION, "acquired", inward=True),
    "supplier": Column(ORGANIZATION, "supplies", inward=True),
    "lender": Column(ORGANIZATION, "lent_to", inward=True),
    "plaintiff": Column("", "sued", inward=True),
    "investor": Column("", "invested_in", inward=True),
    "partner": Column("", "partner_of"),
    "author": Column("", "created", inward=True),
    "member": Column("", "member_of"),
    "school": Column(ORGANIZATION, "studied_at"),
    "spouse": Column(PERSON, "spouse_of"),
    "uses": Column("", "uses"),
}
"""By the keys of `FormWords.labels`. A row is about the first of these that its table has."""

PLACES = {
    "seat": "located_in",
    "place": "located_in",
    "residence": "lives_in",
    "birthplace": "born_in",
    "citizenship": "citizen_of",
}
_ONE_OF_TWO_SIDES = ("borrower", "defendant", "customer", "buyer")
"""Beside two sides of a deal, a city may be either's."""

QUALIFIERS = ("role", "share", "amount", "date", "since", "until")


def place_fact(holder: Span, key: str, place: Span, quote: Place) -> Fact:
    relation = "lives_in" if key == "place" and holder.type == PERSON else PLACES[key]
    return Fact(holder, relation, place, *quote)


class Table:
    def __init__(self, headers: list[str], cells: Cells) -> None:
        self.headers, self._cells = headers, cells
        self.keys = list(map(key_of, headers))
        named = [key for key in COLUMNS if key in self.keys]
        if named[:2] == ["name", "person"]:
            del named[0]
        self.subject = named[0] if named else ""
        self._others = [key for key in named[1:] if COLUMNS[key].relation]
        if self.subject != "target" and "buyer" in self._others:
            self._others.remove("buyer")  # Of a company or of its goods?
        if self.subject in (*_ONE_OF_TWO_SIDES, "subsidiary"):
            self._others = [key for key in self._others if key != "company"]
        self.names_both_ends = bool(self._others)

    @classmethod
    def headed_by(cls, block: Block, cells: Cells) -> Self | None:
        """None if no header is known, or if they are the labels of a form: "Name: | Ida Berg"."""
        headers = [cells.words(cell) for cell in block.cells] if block.kind == "header" else []
        table = cls(headers, cells)
        is_form = any(header.endswith(":") for header in headers) or sum(map(bool, table.keys)) < 2
        return table if table.subject and (not is_form or table.subject in ("owner", "subsidiary")) else None

    def cells_of(self, row: Block) -> list[tuple[str, str, Place]]:
        """Each filled cell with its key and header. A PDF's empty cells may stand anywhere."""
        filled = [cell for cell in row.cells if self._cells.words(cell)]
        titled = [(key, header) for key, header in zip(self.keys, self.headers, strict=True) if header]
        if len(filled) == len(titled):
            return [(key, header, cell) for (key, header), cell in zip(titled, filled, strict=True)]
        return [own for own in zip(self.keys, self.headers, row.cells, strict=False) if own[2] in filled]

    def facts(self, row: Block) -> Iterator[Fact]:
        cells, filled, quote = self._cells, self.cells_of(row), (row.start, row.end)
        at = {key: cell for key, _, cell in reversed(filled)}
        type = COLUMNS[self.subject].type or (PERSON if self.subject == "name" and "employer" in at else "")
        subjects = cells.names(at[self.subject], type)[:1] if self.subject in at else []
        qualifiers = Qualifiers()
        for key, header, cell in filled:
            qualifiers = cells.qualified(qualifiers, key, cell, header) if key in QUALIFIERS else qualifiers
        if len(self._others) > 1:  # Whose share or date would it be?
            qualifiers = Qualifiers(title=qualifiers.title, share=qualifiers.share if "owner" in at else None)
        for subject in subjects:
            firms = [subject] if subject.type != PERSON else []
            for key in (key for key in self._others if key in at):
                names = cells.names(at[key], COLUMNS[key].type)
                firms += names if key in ("company", "employer") else ()
                relation = self._relation(key, subject, qualifiers)
                own = qualifiers if len(names) == 1 else qualifiers._replace(share=None, amount=None, currency=None)
                for name in names if relation else ():
                    source, target = (name, subject) if COLUMNS[key].inward else (subject, name)
                    yield Fact(source, relation, target, *quote, qualifiers=own)
            for key in (key for key in PLACES if key in at and self.subject not in _ONE_OF_TWO_SIDES):
                for holder in firms[:1] if key == "seat" else [subject]:
                    yield from (place_fact(holder, key, place, quote) for place in cells.names(at[key], LOCATION))

    def _relation(self, key: str, subject: Span, qualifiers: Qualifiers) -> str:
        relation = COLUMNS[key].relation
        if relation != "works_at":
            return relation
        if qualifiers.title:
            return "" if is_nomination(qualifiers.title) else relation_of_post(qualifiers.title) or relation
        return (
            "owns"
            if qualifiers.share and key == "company"
            else relation
            if PERSON in (subject.type, COLUMNS[key].type)
            else ""
        )
