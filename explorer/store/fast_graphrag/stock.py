"""A working directory that the stock library built. It is only ever read: we browse a converted copy."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from explorer.batches import batches
from explorer.lang import CAPITAL, SMALL
from explorer.lang.sentences import sentences
from explorer.messages import Message
from explorer.model.evidence import Document, DocumentEvidence, Findings, Mention, Name, Passage, form_id
from explorer.model.facts import Statement
from explorer.model.graph import RELATED
from explorer.settings import app_folder
from explorer.store.fast_graphrag.files import fingerprint
from explorer.store.fast_graphrag.unpickle import Chunk, Edge, Entity, StockGraph, read_stock
from explorer.store.protocol import Record
from explorer.store.sqlite import SqliteStore
from explorer.text import fold, stable_id, well_formed

DESCRIPTIONS = "descriptions written by the LLM"
_CONVERTED = ("fast-graphrag", "converted")
_TYPE_SPELLINGS = {"organisation": "organization", "company": "organization", "place": "location"}


class StockDirectory(SqliteStore):
    """The copy is in the application's data folder, with any corrections, chats and vectors added to it."""

    def __init__(self, directory: Path, folder: Path) -> None:
        self.directory = directory
        copy = app_folder("data") / f"fast-graphrag-{stable_id(directory.resolve())}.graph"
        content = fingerprint(folder)
        # A directory that is refused leaves no copy behind.
        graph = None if copy.exists() else read_stock(folder)
        super().__init__(copy, create=True)
        try:
            if self.records.get(*_CONVERTED) != content:
                self._convert(graph or read_stock(folder), content)
        except BaseException:
            self.close()
            raise

    def _convert(self, graph: StockGraph, content: str) -> None:
        with self.writing():
            self.evidence.remove([document.path for document in self.evidence.documents()])
            for batch in batches(_documents(graph), 500):
                self.evidence.replace(batch)
            self.records.put([Record(*_CONVERTED, content)])


def _documents(graph: StockGraph) -> Iterator[DocumentEvidence]:
    edges: dict[int, list[Edge]] = defaultdict(list)
    for edge in graph.edges:
        for chunk_id in edge.chunks:
            edges[chunk_id].append(edge)
    for number, (chunk_id, chunk) in enumerate(graph.chunks.items(), 1):
        yield _chunk_document(number, chunk, edges[chunk_id])
    yield _descriptions(graph)


def _name(entity: Entity, mentions: int) -> Name:
    """Each has a block of its own: the library has decided identity already."""
    kind = "_".join(re.findall("[a-z0-9]+", entity.type.lower()))[:40].lstrip("0123456789_") or "concept"
    form = form_id(f"fast-graphrag:{entity.name}", "")
    name = Name(form, fold(entity.name), entity.name, _TYPE_SPELLINGS.get(kind, kind), mentions=mentions, origin="llm")
    return name._replace(description=entity.description)


def _chunk_document(number: int, chunk: Chunk, edges: list[Edge]) -> DocumentEvidence:
    """The library keeps no offsets, so an edge quotes the sentences in which its two names come closest."""
    text = chunk.content
    labels = (chunk.metadata.get(key) for key in ("document", "source", "file", "filename", "path", "title", "id"))
    label = next((re.split(r"[\\/]", str(label))[-1] for label in labels if isinstance(label, str | int)), "")
    label = well_formed(label)
    path = f"chunk {number}/{label}" if label else f"chunk {number}"
    passage = Passage(stable_id(path), path, 0, len(text), None, "", text)
    spans = list(sentences(text))
    names: dict[Entity, Name] = {}
    mentions: list[Mention] = []
    homes: dict[Entity, list[tuple[int, int]]] = {}
    for entity in dict.fromkeys(end for edge in edges for end in (edge.source, edge.target)):
        pattern = rf"(?<![{SMALL}{CAPITAL}]){re.escape(entity.name)}(?![A-Za-z])"
        found = [match.span() for match in re.finditer(pattern, text, re.IGNORECASE) if match[0]]
        names[entity] = _name(entity, max(1, len(found)))
        mentions += [Mention(names[entity].form, start, end, passage.id) for start, end in found]
        homes[entity] = [span for span in spans if any(span[0] <= start < span[1] for start, _ in found)]
    statements = []
    for source, target, *_ in edges:
        covers = ((min(a[0], b[0]), max(a[1], b[1])) for a in homes[source] for b in homes[target])
        start, end = min(covers, key=lambda span: span[1] - span[0], default=(0, len(text)))
        statement = Statement(names[source].form, RELATED, names[target].form, start, end, origin="llm")
        statements.append(statement._replace(passage=passage.id, fingerprint=stable_id(text[start:end])))
    findings = Findings(tuple(names.values()), tuple(mentions), tuple(statements))
    return DocumentEvidence(Document(path, label or path, "indexed"), text, (), (passage,), findings)


def _descriptions(graph: StockGraph) -> DocumentEvidence:
    """Every entity, and each edge's description as a quote. It has no passages: a model's words are not a source."""
    names = {entity.name: _name(entity, 1)._replace(salience=0.01) for entity in graph.entities}
    lines, statements, start = [], [], 0
    for source, target, description, _ in graph.edges:
        lines.append(line := f"{source.name} — {target.name}: {description}")
        statement = Statement(names[source.name].form, RELATED, names[target.name].form, start, start + len(line))
        statements.append(statement._replace(strength=0.1, origin="llm", fingerprint=stable_id(line)))
        start += len(line) + 1
    document = Document(
        DESCRIPTIONS, DESCRIPTIONS, "indexed", Message("Written by a model: shown on edges, never searched.")
    )
    return DocumentEvidence(document, "\n".join(lines), findings=Findings(tuple(names.values()), (), tuple(statements)))
