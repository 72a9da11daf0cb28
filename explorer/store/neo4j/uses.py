"""A `Use` node: one name in one document, with its mentions and the passages that state something of it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from explorer.model.evidence import DocumentEvidence, Mention, Name, block_of
from explorer.model.parsed import page_at
from explorer.store.codec import decode, decode_all, encode, encode_all, to_json
from explorer.store.neo4j.rows import items
from explorer.store.neo4j.statements import group_of


class UseRow(NamedTuple):
    """`target` is the block that it stands for."""

    form: str
    target: str | None
    name: str
    mentions: str
    passages: str
    stated_in: str


class StoredMention(NamedTuple):
    """With what a quote needs, so that listing a node's mentions reads no text."""

    start: int
    end: int
    text: str
    page: int | None = None
    passage: str = ""

    def of(self, form: str) -> Mention:
        return Mention(form, self.start, self.end, self.passage)


CREATE_USES = """FOREACH (u IN row.uses | CREATE (:GraphRAG_Use {{
    _key: $w + {form} + id, _target: $w + {target}, document: path, date: date, _name: {name}, _mentions: {mentions},
    passages: {passages}, _stated_in: {stated_in}
}}))
""".format_map(items("u", UseRow._fields))


def use_rows(evidence: DocumentEvidence) -> Iterator[list[Any]]:
    findings, pages = evidence.findings, evidence.page_starts
    mentions: dict[str, dict[tuple[int, int], StoredMention]] = defaultdict(dict)
    for m in findings.mentions:
        stored = StoredMention(m.start, m.end, evidence.text[m.start : m.end], page_at(pages, m.start), m.passage)
        mentions[m.form].setdefault((m.start, m.end), stored)
    stated_in: dict[str, set[str]] = defaultdict(set)
    for statement in findings.statements:
        stated_in[statement.subject].add(group := group_of(statement))
        stated_in[statement.object].add(group)
    for name in findings.names:
        own = sorted(mentions[name.form].values())
        yield list(
            UseRow(
                name.form,
                block_of(name.stands_for) or None,
                to_json(encode(name)),
                encode_all(StoredMention, own),
                " ".join(sorted({mention.passage for mention in own})),
                " ".join(sorted(stated_in[name.form])),
            )
        )


def name_from(stored: str) -> Name:
    return decode(Name, json.loads(stored))


def mentions_from(stored: str) -> list[StoredMention]:
    return decode_all(StoredMention, stored)
