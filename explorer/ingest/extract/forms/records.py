"""Lists, registry extracts and signature blocks: a company, then its people or firms, each with a few fields."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from explorer.ingest.extract.forms.cells import Cells, Place, is_nomination, relation_of_post
from explorer.ingest.extract.forms.fields import Field, fields_in
from explorer.ingest.extract.forms.tables import COLUMNS, PLACES, QUALIFIERS, Table, place_fact
from explorer.ingest.resolve.keys import form_key
from explorer.lang import ANY, sieve
from explorer.lang.firms import firm_of
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Fact, Span
from explorer.model.facts import Qualifiers
from explorer.model.parsed import Block

_CAPTIONS = {relation: re.compile(pattern, re.IGNORECASE) for relation, pattern in ANY.forms.captions.items()}
_INTRODUCES = re.compile(rf"{ANY.forms.introduces}|[:：]$", re.IGNORECASE)
_OTHER_SECTION = re.compile(rf"(?:\d+\.?\s+)?{ANY.forms.other_section}", re.IGNORECASE)
_LINE = re.compile(r"[^\n]+")
_COLON = re.compile("[:：]")
_LINK = re.compile(r" \w{2} (?=\w)")
_OTHER = "other"
_OF_FIRMS_TOO = ("part_of", "owns", "founded")
_LONGEST_LINE, _LONGEST_CAPTION, _LONGEST_HEADING, _LONGEST_QUOTE = 300, 400, 90, 600
_PROSE = 60
"""A line with this much unexplained text ends a block."""

_LONGEST_FORM = 500
"""In rows. A longer table with no known header or caption is data."""

_MOST_IDLE_LINES = _MOST_CELLS = 8
_TELLING_LETTERS = 6


@dataclass
class _Entry:
    """A person or a firm, and what is known so far of its tie to the company."""

    holder: Span
    company: Span | None
    relation: str
    quote: Place
    qualifiers: Qualifiers = field(default_factory=Qualifiers)
    places: list[tuple[str, Span]] = field(default_factory=list)


class Records:
    """Reads a document's blocks in order.

    Two signatures may stand side by side, so a line's second name or post goes with the second company.
    """

    def __init__(self, cells: Cells, parties: Sequence[Span], issuer: Span | None) -> None:
        self._cells, self._parties = cells, {party.name for party in parties}
        self._about = issuer
        """The company that the whole paper is about."""
        self._entries: list[_Entry] = []
        self._idle = self._rows = 0
        self.interrupt()

    def interrupt(self) -> None:
        self._companies: list[Span] = []
        self._section = self._waiting = ""
        self._table: Table | None = None
        self._open: list[_Entry] = []
        self._posts: list[Field] = []
        self._is_extract = self._is_headed = False
        self._is_spilling = False
        """A PDF may set the rest of a row's long cell below it, as paragraphs."""

    def read(self, block: Block, table: Table | None) -> None:
        self._rows = self._rows + 1 if block.kind == "row" else 0
        if self._rows > _LONGEST_FORM and not table and not self._section:
            return
        if table and block.kind == "header":
            self._table, self._open = table, []
            self._section = _section_of(table, self._section)
        elif block.cells and self._table and self._continues(block, table):
            self._row(self._table, block)
        elif self._is_spilling and block.kind == "paragraph" and self._idle < _MOST_IDLE_LINES:
            self._idle += 1
            self._is_spilling = not self._cells.text.endswith(".", 0, block.end)
        elif block.cells:
            self._line(block, [cell for cell in block.cells if cell[0] < cell[1]])
        else:
            for line in _LINE.finditer(self._cells.text, block.start, block.end):
                self._line(block, [line.span()])

    def _continues(self, block: Block, table: Table | None) -> bool:
        """After a page break, a PDF's first row comes as a header."""
        if table or not self._table or not self._section:
            return bool(table)
        return sum(start < end for start, end in block.cells) == sum(map(bool, self._table.headers))

    def _row(self, table: Table, row: Block) -> None:
        filled, cells = table.cells_of(row), self._cells
        at = {key: cell for key, _, cell in reversed(filled)}
        is_personal = self._section in ("works_at", "member_of")
        type = ORGANIZATION if self._section == "part_of" else PERSON if is_personal else COLUMNS[table.subject].type
        if table.subject not in at or len(filled) < 2 <= sum(map(bool, table.headers)):
            return
        names = [name for name in cells.known_in(at[table.subject]) if name.type == PERSON] if is_personal else []
        if not names and self._section:
            names = list(filter(None, [cells.whole(at[table.subject], type)]))
        filled = [one for one in filled if one[0] != "date"]  # That is when they signed.
        for holder in (names or cells.names(at[table.subject], type))[:1]:
            self._open = [self._entry(holder, self._company(0, 1), (row.start, row.end))]
            # With no company, a row can only tell where its holder is.
            for key, header, cell in (one for one in filled if self._open[0].company or one[0] in PLACES):
                self._fill(self._open[0], Field(key, cell, header), (row.start, row.end))
        role = cells.words(at["role"]) if "role" in at else ""
        self._open, self._idle, self._is_spilling = [], 0, len(role) > _PROSE and not role.endswith(".")

    def _line(self, block: Block, segments: Sequence[Place]) -> None:
        if not segments:
            return
        line = segments[0][0], segments[-1][1]
        if self._caption(block, line) or self._board_in_a_line(block, line):
            return
        if not (self._companies or self._section or self._waiting or self._is_extract or self._may_open(line)):
            return
        fields: list[Field] = []
        if line[1] - line[0] <= _LONGEST_LINE or 0 < len(block.cells) <= _MOST_CELLS:
            fields, self._waiting = fields_in(self._cells, segments, self._waiting)
        text = sum(own.place[1] - own.place[0] for own in fields if own.key == "text")
        is_entry = self._section in _OF_FIRMS_TOO and bool(fields and fields[0].name) and text < _PROSE / 2
        is_numbered = block.kind == "item" or self._cells.text[line[0]].isdigit()
        if text and self._section == "member_of" and is_numbered and fields[0].key == PERSON:
            fields, text = fields[:1], 0  # The rest is the member's biography.
        if text and fields[0].key == ORGANIZATION and len(self._open) == 1 and self._is_below(self._open[0]):
            self._open[0].company = fields[0].name
        if text and not is_entry:
            fields = [own for own in fields if own.label]
        self._idle = 0 if fields else self._idle + 1
        if text and not fields and not self._section and self._cells.words(line).isupper():
            self._companies = []  # It may be another company's name.
        is_prose = text > _PROSE or line[1] - line[0] > _LONGEST_LINE
        is_over = is_prose or (block.kind == "heading" and not fields) or self._idle > _MOST_IDLE_LINES
        if is_over and (not self._is_extract or (is_prose and block.kind == "paragraph")):
            self.interrupt()
        elif fields:
            self._take(fields, line, is_item=block.kind == "item")

    def _board_in_a_line(self, block: Block, line: Place) -> bool:
        """As minutes list those present: "Directors: Ida Berg, Tom Reed"."""
        colon = _COLON.search(self._cells.text, *line)
        if not colon or not _CAPTIONS["member_of"].search(self._cells.text, line[0], colon.start()):
            return False
        people = self._cells.names((colon.end(), line[1]))
        if {name.type for name in people} != {PERSON} or not self._caption(block, (line[0], colon.end())):
            return False
        for person in people:
            self._entry(person, self._company(0, 1), line)
        self._section = ""
        return True

    def _may_open(self, line: Place) -> bool:
        """Nothing is stated until a company or a person is named."""
        return bool(self._open) or any(
            name.type != LOCATION and not name.name.islower() for name in self._cells.known_in(line)
        )

    def _caption(self, block: Block, line: Place) -> bool:
        """Opens a section if the line says what the next lines list."""
        if line[1] - line[0] > _LONGEST_CAPTION:
            return False
        words = self._cells.words(line)
        found = ((match.start(), key) for key, own in _CAPTIONS.items() if (match := sieve.search(own, words)))
        relation = min(found, default=(0, ""))[1]
        is_section = bool(_OTHER_SECTION.match(words))
        if not relation and not is_section:
            return False
        names = self._cells.known_in(line)
        is_heading = len(words) < _LONGEST_HEADING and words[-1] not in ".。" and sum(a < b for a, b in block.cells) < 2
        if any(name.type == PERSON for name in names) or relation_of_post(words) in _CAPTIONS.keys() - {"works_at"}:
            return False
        if not (is_heading or is_section or _INTRODUCES.search(words)):
            return False
        firms = [self._without_caption(name, relation) for name in names if name.type == ORGANIZATION]
        self._section = relation if relation and not is_nomination(words) else _OTHER
        self._companies = firms[-1:] or ([] if self._is_extract else self._companies[:1])
        self._open, self._posts, self._table, self._waiting, self._idle = [], [], None, "", 0
        return True

    def _without_caption(self, firm: Span, relation: str) -> Span:
        """Capitals make one name of "Subsidiaries of Acme Ltd"."""
        text = self._cells.text
        caption = _CAPTIONS[relation].search(text, firm.start, firm.end) if relation else None
        rest = _LINK.match(text, caption.end(), firm.end) if caption else None
        return self._cells.coin(rest.end(), firm.end, ORGANIZATION, text[rest.end() : firm.end]) if rest else firm

    def _take(self, fields: Sequence[Field], line: Place, *, is_item: bool) -> None:
        fields = [named for own in fields if (named := self._with_name(own))]
        posts = [own for own in fields if own.key == "role"]
        is_held = {self._section, *(relation_of_post(self._cells.title(post.place)) for post in posts)}
        firms_hold = not is_held.isdisjoint(_OF_FIRMS_TOO)
        firms = [own.name for own in fields if own.name and own.key == ORGANIZATION]
        if self._section == "works_at":  # Among officers, a name with no legal form is a misread one.
            firms = [firm for firm in firms if firm_of(firm.name).legal_form or self._is_party(firm)]
        if firms and len(firms) == len(fields) == len(self._open) and all(map(self._is_below, self._open)):
            for entry, firm in zip(self._open, firms, strict=True):
                entry.company = firm
            self._open = []
        elif firms and not firms_hold:
            self._set_companies(firms, is_labelled=any(own.label for own in fields if own.key == ORGANIZATION))
        is_registered = any(own.key == "number" for own in fields) and len(self._parties) < 2
        if is_registered and not self._section and len(self._companies) == 1:
            self._about, self._is_extract = self._about or self._companies[0], True
        holders = [own.name for own in fields if own.name and (own.key == PERSON or (firms_hold and own.name in firms))]
        holders = list({holder.name: holder for holder in holders}.values())
        is_sure = is_item or self._is_extract or posts or any(own.key in ("share", "seat") for own in fields)
        if self._section in _OF_FIRMS_TOO and not is_sure:
            holders = [holder for holder in holders if self._section == "part_of" and firm_of(holder.name).legal_form]
        if holders:
            self._open = [self._entry(holder, self._company(n, len(holders)), line) for n, holder in enumerate(holders)]
            if [own.key for own in fields] == ["role", PERSON] and not self._companies and not self._section:
                self._open[0].company = self._about  # «Главный бухгалтер Орлова А. П.» under a report's page.
            posts, self._posts = posts or self._posts, []
        elif posts and (not self._open or self._open[0].qualifiers.title):
            posts, self._posts = [], posts
        others = [own for own in fields if own.key in (*QUALIFIERS, *PLACES) and own.key not in ("role", "date")]
        self._share_out([*posts, *others], line, firms_hold=firms_hold)

    def _is_below(self, entry: _Entry) -> bool:
        """Whether a firm's name on the next line is the signer's, since none stood above."""
        return bool(entry.qualifiers.title) and not (self._is_headed or self._section or self._is_extract)

    def _share_out(self, values: Sequence[Field], line: Place, *, firms_hold: bool) -> None:
        for key in dict.fromkeys(value.key for value in values):
            own = [value for value in values if value.key == key]
            own = own * len(self._open) if key == "role" and len(own) == 1 and firms_hold else own
            for entry, value in zip(self._open, own, strict=False) if len(own) == len(self._open) else ():
                self._fill(entry, value, line)
            if key == "seat" and own[0].label and not self._open and not self._section and self._is_extract:
                self._fill(self._entry(self._about or self._companies[0], None, line), own[0], line)

    def _with_name(self, own: Field) -> Field | None:
        """A labelled name as its type. An extract gives a person's name in three fields."""
        cells, last = self._cells, self._open[0] if self._open else None
        if (
            last
            and own.key in ("name", "given", "patronymic")
            and last.holder in cells.coined
            and not last.qualifiers.title
        ):
            *given, surname = last.holder.name.split()
            if len(given) == (own.key == "patronymic"):
                last.holder = cells.coin(*last.holder[:3], " ".join([*given, cells.words(own.place), surname]))
                return None
        if own.key == "surname":
            return own._replace(key=PERSON, name=cells.coin(*own.place, PERSON, cells.words(own.place)))
        if own.key in ("person", "name", "company") and not own.name:
            type = ORGANIZATION if own.key == "company" else PERSON
            name = cells.whole(own.place, type)
            is_name = name and (type == ORGANIZATION or 1 < len(name.name.split()) < 5)
            return own._replace(key=type, name=name) if is_name else None
        return own

    def _set_companies(self, firms: list[Span], *, is_labelled: bool) -> None:
        """A bank among a party's details signs nothing, and a registrar in an extract is not what it is about."""
        is_another = not self._about or form_key(firms[0].name, ORGANIZATION) != form_key(
            self._about.name, ORGANIZATION
        )
        if is_labelled and not self._section and not self._parties - {firms[0].name}:
            self._about, self._is_extract = firms[0] if is_another else self._about, True
        self._is_headed = True
        if (len(self._parties) < 2 or any(map(self._is_party, firms))) and not self._is_extract:
            self._companies, self._open, self._section = list({firm.name: firm for firm in firms}.values()), [], ""

    def _is_party(self, firm: Span) -> bool:
        """Above its signature a party is often spelt otherwise than in the preamble."""
        return _opening(firm.name) in map(_opening, self._parties)

    def _company(self, number: int, count: int) -> Span | None:
        if self._section == _OTHER:
            return None
        if self._is_extract or not self._companies:
            return self._about if self._is_extract or self._section else None
        if len(self._companies) == 1 and (self._section or len(self._parties) < 2):
            return self._companies[0]
        return self._companies[number] if count == len(self._companies) else None

    def _entry(self, holder: Span, company: Span | None, line: Place) -> _Entry:
        """A name under "Officers" needs its post to be sure, and one under "Subsidiaries" does not."""
        relation = "" if self._section in ("works_at", _OTHER) else self._section
        holder = self._cells.signer(holder) if holder.type == PERSON else holder
        self._entries.append(_Entry(holder, company, relation, line))
        return self._entries[-1]

    def _fill(self, entry: _Entry, value: Field, line: Place) -> None:
        cells = self._cells
        if value.key in PLACES and (value.label or entry.holder.type != PERSON):
            places = [value.name] if value.name else cells.names(value.place, LOCATION)
            entry.places += [(value.key, place) for place in places if value.key != "place" or self._table]
        elif value.key in QUALIFIERS:
            entry.qualifiers = cells.qualified(entry.qualifiers, value.key, value.place, value.label)
        if value.key == "role":
            title = cells.title(value.place)
            firms = cells.known_in((value.place[0], value.place[0] + len(title)))
            is_elsewhere = any(
                firm.type == ORGANIZATION and entry.company and firm.name != entry.company.name for firm in firms
            )
            is_a_job = "works_at" if self._table and not is_nomination(title) else ""
            entry.relation = "" if is_elsewhere else relation_of_post(title) or entry.relation or is_a_job
        start, end = min(entry.quote[0], line[0]), max(entry.quote[1], line[1])
        entry.quote = (start, end) if end - start <= _LONGEST_QUOTE else entry.quote

    def facts(self) -> Iterator[Fact]:
        for entry in self._entries:
            yield from (place_fact(entry.holder, key, place, entry.quote) for key, place in entry.places)
            if entry.company and entry.relation:
                relation = "owns" if entry.relation == "founded" and entry.qualifiers.share else entry.relation
                is_near = 0 < entry.quote[1] - entry.company.start <= _LONGEST_QUOTE and not self._is_listed(entry)
                start = min(entry.company.start, entry.quote[0]) if is_near else entry.quote[0]
                yield Fact(entry.holder, relation, entry.company, start, entry.quote[1], qualifiers=entry.qualifiers)

    def _is_listed(self, entry: _Entry) -> bool:
        """A signature is quoted with the company above it, and a member of a list by its own line."""
        return (
            entry.relation in _OF_FIRMS_TOO
            or not entry.qualifiers.title
            or "|" in self._cells.text[slice(*entry.quote)]
        )


def _opening(name: str) -> str:
    return form_key(name, ORGANIZATION).replace(" ", "")[:_TELLING_LETTERS]


def _section_of(table: Table, captioned: str) -> str:
    if table.subject in ("owner", "subsidiary", "founder"):
        return COLUMNS[table.subject].relation
    if table.subject in ("name", "person") and "role" in table.keys and not captioned:
        return "works_at"
    return captioned if table.subject in ("name", "person", "company", "leader") else ""
