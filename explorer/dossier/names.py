"""What an entity is called and numbered, each with a place where that is written."""

from collections import defaultdict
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
    # Of spellings that differ only in endings or punctuation, the shortest is nearest to the dictionary's.
    spellings = {name_key(name): name for name in (*sorted(subject.aliases, key=len, reverse=True), subject.name)}
    own = spellings.pop(name_key(subject.name))
    first = exact.get(fold(own)) or inflected.get(name_key(own)) or next(iter(mentions), None)
    others = {name: at for key, name in spellings.items() if (at := exact.get(fold(name)) or inflected.get(key))}
    texts = {text.path: text for text in reader.texts({at.document for at in (first, *others.values()) if at})}

    def row(kind: str, name: str, at: Quote) -> list[Words]:
        return [say(kind), Line(name, (sentence_at(texts[at.document], at.start, at.end),))]

    rows = [row("name", own, first)] if first else []
    for kind, written in sorted(_particulars(reader, subject, namings), key=lambda each: each[0] not in REGISTRATIONS):
        rows.append([say.words["schemes"].get(kind, kind.upper()), written])
    return say.table("name_columns", [*rows, *(row("alias", *each) for each in reversed(others.items()))])


def _particulars(reader: Reader, subject: Node, namings: Sequence[Naming]) -> Iterator[tuple[str, Line]]:
    wanted: set[Identifier | Trait] = {
        *subject.identifiers,
        *(trait for trait in subject.traits if trait.kind == "born"),
    }
    addresses = [own.value for own in subject.identifiers if own.scheme == "address"]
    # The same address, with no town.
    wanted -= {Identifier("address", whole.partition(", ")[2]) for whole in addresses}
    given = defaultdict[str | None, set[Identifier | Trait]](set)
    for use in reader.store.derivation.uses(subject.id) if wanted else ():
        given[reader.gate.shown(use.document)].update(use.name.identifiers, use.name.traits)
    for document, mentions in namings:
        for text in reader.texts([document.path]) if wanted & given[document.path] else ():
            for own, start, end in _nearest_first(text, mentions, wanted & given[document.path]):
                if own in wanted:
                    wanted.remove(own)
                    value = " ".join(text.text[start:end].split()) if own[0] == "address" else own.value
                    yield own[0], Line(value, (sentence_at(text, start, end),))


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
