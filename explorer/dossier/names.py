"""What an entity is called and numbered, each with a place where that is written."""

from collections.abc import Iterator, Sequence

from explorer.dossier.reading import Naming, Reader, sentence_at
from explorer.dossier.wording import Wording
from explorer.ingest.extract.requisites import find_requisites
from explorer.lang.tokens import name_key
from explorer.model.graph import Node, Quote
from explorer.model.identifiers import REGISTRATIONS, Identifier, Trait
from explorer.model.paper import Block, Line, Words
from explorer.store.protocol import DocumentText
from explorer.text import fold


def names(reader: Reader, say: Wording, subject: Node, namings: Sequence[Naming]) -> list[Block]:
    """A name or a number that no cleared text gives is left out."""
    mentions = [mention for naming in namings for mention in naming.mentions]
    exact = {fold(" ".join(mention.text.split())): mention for mention in reversed(mentions)}
    inflected = {name_key(text): mention for text, mention in exact.items()}
    spelt = {name: exact.get(fold(name)) or inflected.get(name_key(name)) for name in (subject.name, *subject.aliases)}
    spelt[subject.name] = spelt[subject.name] or next(iter(mentions), None)
    written: dict[Quote, str] = {}
    for name, mention in spelt.items():
        if mention:
            written.setdefault(mention, name)
    texts = {text.path: text for text in reader.texts({mention.document for mention in written})}
    rows: list[list[Words]] = [
        [
            say("name" if name == subject.name else "alias"),
            Line(name, (sentence_at(texts[at.document], at.start, at.end),)),
        ]
        for at, name in written.items()
    ]
    numbers: list[list[Words]] = [
        [say.words["schemes"].get(own[0], own[0].upper()), Line(own.value, (quote,))]
        for own, quote in sorted(
            _particulars(reader, subject, namings), key=lambda each: each[0][0] not in REGISTRATIONS
        )
    ]
    return say.table("name_columns", [*rows[:1], *numbers, *rows[1:]])


def _particulars(
    reader: Reader, subject: Node, namings: Sequence[Naming]
) -> Iterator[tuple[Identifier | Trait, Quote]]:
    wanted = {*subject.identifiers, *(trait for trait in subject.traits if trait.kind == "born")}
    uses = reader.store.derivation.uses(subject.id) if wanted else []
    given = {
        use.document: {*use.name.identifiers, *use.name.traits}
        for use in uses
        if use.name.identifiers or use.name.traits
    }
    for document, mentions in namings:
        for text in reader.texts([document.path]) if wanted & given.get(document.path, set()) else ():
            for own, start, end in _nearest_first(text, mentions, wanted & given[document.path]):
                if own in wanted:
                    wanted.remove(own)
                    yield own, sentence_at(text, start, end)


def _nearest_first(
    text: DocumentText, mentions: Sequence[Quote], wanted: set[Identifier | Trait]
) -> list[tuple[Identifier | Trait, int, int]]:
    """An address may be written for several firms, and the place beside this one's name is the proof."""
    name_ends = {mention.start: mention.end for mention in mentions}
    found = [(each.value, each.start, each.end) for each in find_requisites(text.text, (), name_ends)]
    found = [each for each in found if each[0] in wanted]
    # A table's column has its label far from the number.
    for own in sorted(wanted.difference(each[0] for each in found)):
        if isinstance(own, Identifier) and (start := text.text.find(own.value)) >= 0:
            found.append((own, start, start + len(own.value)))
    return sorted(found, key=lambda each: min((abs(each[1] - mention.end) for mention in mentions), default=0))
