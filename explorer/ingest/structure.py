"""A document's outline as evidence: document → section → item, with tags and links."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from explorer.ingest.checklist import Checklist
from explorer.ingest.checklist.lines import Case
from explorer.ingest.links import link_targets, stem_form
from explorer.lang import ANY
from explorer.lang.sentences import sentence_around
from explorer.model.evidence import Findings, Mention, Name, Role, document_form, form_id, tag_form
from explorer.model.facts import Statement
from explorer.model.parsed import Block
from explorer.profile import Profile
from explorer.text import fold, last_gap

LONGEST_NAME = 200
_SALIENCE: dict[Role, float] = {"document": 1.0, "section": 0.4, "item": 0.1}
_COLOUR = r"(?:(?=[a-f]*\d)(?:[\da-f]{3}){1,2}|(?P<digit>[a-f])(?P=digit){2,5})\b"
_SHEET_ERROR = f"(?-i:{ANY.documents.sheet_error})"
_HASHTAG = re.compile(
    rf"(?<![^\s(,;，。；：])#(?!{_COLOUR}|{_SHEET_ERROR})(?P<tag>[^\W\d_](?:[\w\u0300-\u036f]|[/-](?=\w))*)", re.I
)
_RECITALS = re.compile(rf"\W*(?:{ANY.documents.recitals})\W*", re.IGNORECASE)
_OPERATIVE = re.compile(ANY.documents.operative, re.IGNORECASE)
_CHECKBOX = re.compile(r"(?:\[[ xX\u0445\u0425]?\]|[☐☑☒□✓✔✅])\s*")


@dataclass(eq=False, slots=True)
class Part:
    """The document, a section or an item. `headings` leads from the title down to it."""

    form: str
    parent: "Part | None"
    headings: tuple[str, ...]
    level: int = 0
    tags: set[str] = field(default_factory=set)
    stands_alone: bool = False
    """A test with its fields shares no passage with another."""

    def inherited_tags(self) -> set[str]:
        tags, part = set(self.tags), self.parent
        while part:
            tags, part = tags | part.tags, part.parent
        return tags


@dataclass(frozen=True, slots=True)
class Outline:
    """`owners` has, for each block, the innermost part that it belongs to."""

    title: str
    owners: list[Part]
    findings: Findings


def outline(checklist: Checklist, path: str, profile: Profile, container: str = "") -> Outline:
    return _Outliner(checklist, path, profile, container).run()


def folders_above(path: str, quote: tuple[int, int]) -> Findings:
    names, statements, held = [], [], document_form(path)
    for folder in PurePosixPath(path).parents[:-1]:
        form = form_id(f"folder:{folder}", "")
        names.append(Name(form, str(folder), folder.name, "folder", "folder", origin="structure"))
        statements.append(Statement(form, "contains", held, *quote, origin="structure"))
        held = form
    return Findings(tuple(names), (), tuple(statements))


class _Outliner:
    def __init__(self, checklist: Checklist, path: str, profile: Profile, container: str) -> None:
        self.parsed, self.path, self.levels, self.container = checklist.parsed, path, profile.levels, container
        self.cases, self.details, self.reads_tests = checklist.cases, checklist.details, profile.reads_tests
        self.marks = sorted(self.parsed.marks, key=lambda mark: mark.start)
        self.names: dict[str, Name] = {}
        self.mentions: list[Mention] = []
        self.statements: list[Statement] = []
        self.repeats: Counter[tuple[str, str]] = Counter()

    def run(self) -> Outline:
        title_block = self._title_block()
        title = self._name(title_block) if title_block else " ".join(self.parsed.title.split())[:LONGEST_NAME]
        root = self._document(title, title_block)
        ranks = {block.level for block in self.parsed.blocks if block.kind == "heading"}
        # A file with a rank to spare, and no single title, holds several of the profile's documents.
        spare_rank = not title_block and len(ranks) > len(self.levels.sections) > 1
        sections, owners = [root], []
        items: list[Part] = []
        shown: tuple[list[Part], list[Part]] | None = None
        for number, block in enumerate(self.parsed.blocks):
            # Hidden text hangs below the outline: its headings and tags must not reach the passages that are shown.
            if block.hidden and not shown:
                shown = sections, items
                sections, items = [replace(part, tags=set(part.tags)) for part in sections], []
            elif shown and not block.hidden:
                (sections, items), shown = shown, None
            if block is title_block:
                owner = root
            elif block.kind == "heading":
                items.clear()
                while len(sections) > 1 and sections[-1].level >= block.level:
                    sections.pop()
                depth = len(sections) - spare_rank
                kind = self.levels.section(depth) if depth else self.levels.document
                sections.append(owner := self._child(sections[-1], block, "section", kind))
            elif block.kind == "item":
                case = self.cases.get(number)
                while case and case.rank and len(sections) > 1 and sections[-1].level >= case.rank:
                    sections.pop()
                while items and items[-1].level >= block.level:
                    items.pop()
                parent = (items or sections)[-1]
                if self.reads_tests and not (case or block.hidden):  # An item with tests nested in it.
                    kind = self.levels.section(max(1, len(sections) + len(items) - spare_rank))
                    owner = self._child(parent, block, "section", kind)
                else:
                    owner = self._child(parent, block, "item", self.levels.item, case)
                    owner.stands_alone = number + 1 in self.details
                items.append(owner)
            elif number in self.details and items:
                owner = items[-1]
            else:
                owner = sections[-1]
            owners.append(owner)
            self._tags_and_links(owner, block)
            if len(sections) > 1 and self._ends_recitals(sections[-1], block):
                sections.pop()
                items.clear()
        findings = Findings(tuple(self.names.values()), tuple(self.mentions), tuple(self.statements))
        return Outline(self.names[root.form].name, owners, findings)

    def _ends_recitals(self, section: Part, block: Block) -> bool:
        """The clauses that follow often have no heading, and would all be cited as recitals."""
        is_in_recitals = _RECITALS.fullmatch(section.headings[-1].replace(" ", ""))
        return bool(is_in_recitals and _OPERATIVE.search(self.parsed.text[block.start : block.end]))

    def _title_block(self) -> Block | None:
        """The first heading, if it opens the text and outranks all the others."""
        headings = [block for block in self.parsed.blocks if block.kind == "heading" and not block.hidden]
        if not headings or any(other.level <= headings[0].level for other in headings[1:]):
            return None
        first = headings[0]
        if first.level == 1 and first in self.parsed.blocks[:3]:
            return first
        return first if fold(self._name(first)) == fold(self.parsed.title) else None

    def _document(self, title: str, block: Block | None) -> Part:
        form = document_form(self.path)
        name = title or PurePosixPath(self.path).stem
        self.names[form] = Name(
            form,
            self.path,
            name,
            self.levels.document,
            "document",
            stands_for=stem_form(self.path),
            origin="structure",
        )
        root = Part(form, None, (title,) if title else ())
        if block:
            self.mentions.append(Mention(form, block.start, block.end))
        # Front matter is not part of the text, so its tags quote the opening words.
        opening = block or next(iter(self.parsed.blocks), Block("paragraph", 0, 0))
        for tag in self.parsed.tags:
            self._tag(root, tag.lstrip("#").strip(), self._quote(opening, opening.start, opening.start))
        if self.container:
            holder = document_form(self.container)
            self.names[holder] = Name(holder, "", "", "", "document", mentions=0, origin="structure")
            quote = self._quote(opening, opening.start, opening.start)
            self.statements.append(Statement(holder, "contains", form, *quote, origin="structure"))
        elif self.reads_tests:
            folders = folders_above(self.path, self._quote(opening, opening.start, opening.start))
            self.names |= {name.form: name for name in folders.names}
            self.statements += folders.statements
        return root

    def _child(self, parent: Part, block: Block, role: Role, kind: str, case: Case | None = None) -> Part:
        name = self._name(block, case.name if case else "")
        self.repeats[parent.form, name] += 1
        form = form_id(f"document:{self.path}", f"{parent.form}/{name}/{self.repeats[parent.form, name]}")
        while form in self.names:  # The short hash can collide in a file of many thousand items.
            form = form_id(f"document:{self.path}", form)
        fields = case.fields if case else ()
        self.names[form] = Name(form, "", name, kind, role, salience=_SALIENCE[role], origin="structure", fields=fields)
        limit = block.start + 3 * LONGEST_NAME
        quote = (block.start, block.end if block.end <= limit else last_gap(self.parsed.text, block.start + 1, limit))
        self.mentions.append(Mention(form, *quote))
        self.statements.append(Statement(parent.form, "contains", form, *quote, origin="structure"))
        return Part(form, parent, (*parent.headings, name) if role == "section" else parent.headings, block.level)

    def _name(self, block: Block, core: str = "") -> str:
        """`core` is the part of the block that holds the name, if not all of it does."""
        if core and (start := self.parsed.text.find(core, block.start, block.end)) >= 0:
            block = block._replace(start=start, end=start + len(core))
        text, pieces, position = self.parsed.text, [], block.start
        if block.kind == "item" and (checkbox := _CHECKBOX.match(text, block.start, block.end)):
            position = checkbox.end()
        for hashtag in self._hashtags(block):
            pieces.append(text[position : hashtag.start()])
            position = hashtag.end()
        pieces.append(text[position : block.end])
        ending = " ,:：" if self.reads_tests else " ,"
        name = " ".join("".join(pieces).split()).rstrip(ending) or text[block.start : block.end]
        return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1].rsplit(" ", 1)[0] + "…"

    def _marks_in(self, block: Block) -> range:
        return range(*(bisect_left(self.marks, edge, key=lambda mark: mark.start) for edge in (block.start, block.end)))

    def _hashtags(self, block: Block) -> list[re.Match[str]]:
        content = self.parsed.text[block.start : block.end]
        if block.kind in ("code", "struck") or "#" not in content:
            return []
        code = (self.marks[index] for index in self._marks_in(block) if self.marks[index].kind == "code")
        in_code = {offset for mark in code for offset in range(mark.start, mark.end)}
        found = _HASHTAG.finditer(self.parsed.text, block.start, block.end)
        return [hashtag for hashtag in found if hashtag.start() not in in_code]

    def _tags_and_links(self, owner: Part, block: Block) -> None:
        for hashtag in self._hashtags(block):
            self._tag(owner, hashtag["tag"], self._quote(block, *hashtag.span()))
            self.mentions.append(Mention(tag_form(hashtag["tag"]), *hashtag.span("tag")))
        for index in self._marks_in(block):
            if (mark := self.marks[index]).kind == "link":
                for target in link_targets(mark.target, self.path):
                    form = stem_form(target, target)
                    self.names.setdefault(form, Name(form, target, "", "", "document", mentions=0, origin="structure"))
                    quote = self._quote(block, mark.start, mark.end)
                    self.statements.append(
                        Statement(document_form(self.path), "links_to", form, *quote, origin="structure")
                    )

    def _tag(self, owner: Part, tag: str, quote: tuple[int, int]) -> None:
        if not tag:
            return
        form = tag_form(tag)
        known = self.names.get(form, Name(form, fold(tag), tag, "tag", "tag", mentions=0, origin="structure"))
        self.names[form] = known._replace(mentions=known.mentions + 1)
        owner.tags.add(fold(tag))
        self.statements.append(Statement(owner.form, "tagged", form, *quote, origin="structure"))

    def _quote(self, block: Block, start: int, end: int) -> tuple[int, int]:
        if block.kind in ("heading", "item") and block.end - block.start <= 3 * LONGEST_NAME:
            return block.start, block.end
        return sentence_around(self.parsed.text, start, end, block.start, block.end)
