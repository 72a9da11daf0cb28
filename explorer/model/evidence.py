"""What is stored for one document. It depends on that document alone; the graph is derived from it."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from explorer.model.card import FIELDS, CardValue, Field, Party
from explorer.model.checklist import Fields, TableReading
from explorer.model.facts import Origin, Qualifiers, Statement
from explorer.model.identifiers import Identifier, Trait
from explorer.model.parsed import State
from explorer.text import fold, stable_id

Role = Literal["entity", "document", "section", "item", "tag", "identifier", "folder"]
"""No node is an `identifier`: such a name only points from a number to its holder."""

BLOCK_LENGTH = 12
HEADING_JOINT = " › "


def form_id(block: str, key: str) -> str:
    """The id of one way to name a thing.

    `block` is a coarse key, such as a transliterated surname, shared by all forms that might be the same thing.
    Identity is decided block by block, so a changed file disturbs only the blocks that it names.
    """
    return stable_id(block, length=BLOCK_LENGTH) + stable_id(key, length=8)


def is_id(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{20}", text))


def document_form(path: str) -> str:
    """Also the id of the document's node."""
    return form_id(f"document:{path}", "")


def tag_form(tag: str) -> str:
    return form_id(f"tag:{fold(tag)}", "")


def block_of(form_or_node_id: str) -> str:
    return form_or_node_id[:BLOCK_LENGTH]


@dataclass(frozen=True, slots=True)
class Document:
    """A line of the ledger. `path` is relative, with forward slashes. `stamp` tells whether to read it again.

    A message in a mailbox, an attachment or a file in an archive has the path of its `container`, and lies below it.
    `hidden` has the spans of text that the file holds but does not show. No passage crosses the edge of one.
    """

    path: str
    title: str
    state: State
    reason: str | None = None
    encoding: str | None = None
    date: str | None = None
    stamp: str = ""
    container: str = ""
    hidden: tuple[tuple[int, int], ...] = ()
    kind: str | None = None
    number: str | None = None
    card: tuple[CardValue, ...] = ()
    """Where the title, kind, date and number come from. The user's values stand before those that were read."""
    parties: tuple[Party, ...] = ()
    """Filled in from the graph when the workspace lists its documents."""
    tables: tuple[TableReading, ...] = ()
    """In a checklist, how its tables were read, the doubtful ones first."""
    url: str | None = None
    """For a document from the web, where this version came from on the day `fetched`."""
    fetched: str | None = None

    @property
    def label(self) -> str:
        """Its node's name. Many papers bear one title, and their dates tell them apart."""
        is_paper = self.kind and self.kind not in ("mail", "article", "checklist", "law")
        return f"{self.title}, {self.date}" if is_paper and self.date else self.title

    def value(self, field: Field) -> CardValue | None:
        return next((value for value in self.card if value.field == field), None)

    def corrected(self, values: Mapping[Field, str]) -> "Document":
        """With these as the user's values, in place of any earlier ones. An empty one clears its field."""
        read = [value for value in self.card if value.basis != "user"]
        # A title from the outline has no value on the card, nor has what an older release stored.
        read += [CardValue(f, own, "header") for f in FIELDS if (own := getattr(self, f)) and not self.value(f)]
        card = (*(CardValue(field, value, "user") for field, value in values.items()), *read)
        first = {value.field: value.value for value in reversed(card)}
        kind, date, number = (first.get(field) or None for field in FIELDS[1:])
        return replace(self, title=first.get("title", ""), kind=kind, date=date, number=number, card=card)

    def hides(self, start: int, end: int) -> bool:
        """Whether any of this span of its text is hidden."""
        following = bisect_right(self.hidden, start, key=lambda span: span[1])
        return following < len(self.hidden) and self.hidden[following][0] < end

    @property
    def is_problem(self) -> bool:
        """Whether some of its text, or all of it, could not be read."""
        return self.state not in ("indexed", "empty")


@dataclass(frozen=True, slots=True)
class Passage:
    """A searchable stretch of a document. `heading` is the title and the headings above it, joined by " › ".

    `tags` are folded, and include those of its sections and its document. `context` has a line for each thing further
    up that it cannot be read without: the title of its clause, its table's caption and the column headers.
    """

    id: str
    document: str
    start: int
    end: int
    page: int | None
    heading: str
    text: str
    tags: tuple[str, ...] = ()
    context: str = ""

    @property
    def embedded_text(self) -> str:
        return "\n".join([*filter(None, (self.heading, self.context)), self.text])

    @property
    def digest(self) -> str:
        """Keys whatever is computed from the content, such as a vector, so that it outlives a move or a rename."""
        return stable_id(self.embedded_text, length=24)


class Name(NamedTuple):
    """One form as one document uses it. A document has one `Name` for each form.

    `key` is the normalised spelling that identity rules read, and `name` the dictionary form to show.
    `salience` is how much the document cares about it: 1 for an ordinary name. With no `mentions` the name
    only refers to something, as a link does, and makes no node. `stands_for` is a form that the document says
    is the same thing, such as the long form of an abbreviation.
    """

    form: str
    key: str
    name: str
    type: str
    role: Role = "entity"
    mentions: int = 1
    salience: float = 1.0
    spellings: tuple[str, ...] = ()
    stands_for: str = ""
    description: str = ""
    origin: Origin = "rules"
    standing: Literal["", "party", "background"] = ""
    """In a document that has parties, whether it is one."""
    traits: tuple[Trait, ...] = ()
    identifiers: tuple[Identifier, ...] = ()
    fields: Fields = ()
    read_as: str = "concept"
    """The type that the rules gave it, if a later extractor gave it another."""


class Mention(NamedTuple):
    """Where a form occurs. Extractors give the first three fields; `passage` is filled in later."""

    form: str
    start: int
    end: int
    passage: str = ""


@dataclass(frozen=True, slots=True)
class Findings:
    """Every form used by a mention or a statement has its `Name`. Each list is a tuple, or `packed`."""

    names: Sequence[Name] = ()
    mentions: Sequence[Mention] = ()
    statements: Sequence[Statement] = ()


@dataclass(frozen=True, slots=True)
class DocumentEvidence:
    """All that is stored for a document, written and removed as one. `bold` and `code` are spans of its text."""

    document: Document
    text: str = ""
    page_starts: tuple[int, ...] = ()
    passages: tuple[Passage, ...] = ()
    findings: Findings = Findings()
    bold: tuple[tuple[int, int], ...] = ()
    code: tuple[tuple[int, int], ...] = ()
    prose: tuple[tuple[int, int], ...] = ()
    """The spans of its paragraphs and list items."""
    roles: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each party's form, with patterns for the words that mean it without naming it."""
    withdrawn: tuple[Statement, ...] = ()
    """Extracted statements that the user has corrected, confirmed or overruled. An undo puts them back."""


class NameUse(NamedTuple):
    """A stored `Name`, its document, and the node that it belongs to at present ("" for none)."""

    document: str
    name: Name
    node: str = ""


class Claim(NamedTuple):
    """A stored `Statement` between two nodes, reduced to what a relation needs. `date` is its document's."""

    source: str
    type: str
    target: str
    negated: bool
    strength: float
    origin: Origin
    document: str
    fingerprint: str
    date: str | None = None
    qualifiers: Qualifiers = Qualifiers()
    confidence: float = 1.0


@dataclass(slots=True)
class Identity:
    """The uses that are one thing. `id` lies in the block of one of them; `lookalikes` might be it too."""

    id: str
    name: str
    type: str
    role: Role
    uses: list[NameUse]
    lookalikes: tuple[str, ...] = ()
    note: str = ""


def place(document: str, page: int | None) -> str:
    return document if page is None else f"{document}, page {page}"
