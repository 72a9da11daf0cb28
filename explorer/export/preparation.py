"""Completing a selection with its texts, and clearing it of all that is hidden."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from explorer.export.content import Content
from explorer.export.redaction import Redactor, without_folders, without_home
from explorer.export.selection import Scope
from explorer.model.facts import Qualifiers
from explorer.model.graph import Quote, Theme
from explorer.store.protocol import Store


def add_documents(store: Store, scope: Scope, content: Content) -> None:
    """The whole ledger with its texts; for a part of the graph, the documents that it quotes."""
    documents = [document for document in store.evidence.documents() if document.path not in scope.excluded]
    if scope.is_partial:
        quoted = {q.document for quotes in (*content.mentions.values(), *content.evidence.values()) for q in quotes}
        documents = [document for document in documents if document.path in quoted]
    content.documents = [(document, store.evidence.text(document.path)) for document in documents]


def redactor_for(store: Store, scope: Scope) -> Redactor:
    """Knows every spelling of the hidden nodes, and the paths of the excluded files, to which others may link."""

    def phrases() -> Iterator[str]:
        hidden = store.graph.nodes(scope.hidden).values()
        for node in hidden:
            yield from (node.name, *node.aliases)
        for quotes in store.graph.mentions([node.id for node in hidden if node.role == "entity"]).values():
            yield from (quote.text for quote in quotes)
        if scope.excluded:
            kept = {PurePosixPath(d.path).name for d in store.evidence.documents() if d.path not in scope.excluded}
            for path in map(PurePosixPath, scope.excluded):
                if path.name not in kept:
                    yield from (str(path), path.name) if path.suffix else ()
                elif path.parent.name:
                    yield str(path)

    return Redactor(phrases())


def add_themes(scope: Scope, content: Content, themes: Sequence[Theme]) -> None:
    """Themes keep their places, and so their colours. A label is made of names, which may have been left out."""
    names = {node.id: node.name for node in content.nodes}
    for theme in themes:
        members = tuple(node for node in theme.nodes if node in names)
        label = theme.label if members else ""
        if scope.hidden or scope.narrows_sources:
            shown = [names[node] for node in members]
            label = " · ".join([part for part in label.split(" · ") if part in shown] or shown[:2])
        content.themes.append(Theme(theme.id, label, members, ()))


def clear(scope: Scope, content: Content, redact: Redactor) -> None:
    """Take hidden names and local paths out of every text."""
    content.title = redact(without_folders(content.title))
    content.answer = redact(without_home(content.answer))
    content.documents = [
        (replace(document, reason=document.reason and redact(without_folders(document.reason))), text)
        for document, text in content.documents
    ]
    content.nodes = [node._replace(note=without_home(node.note)) if node.note else node for node in content.nodes]
    if not (scope.hidden or scope.excluded):
        return
    path = _Paths(redact)
    texts = {document.path: redact(text) for document, text in content.documents}

    def blotted(value: Qualifiers) -> Qualifiers:
        return Qualifiers._make(redact(field) if isinstance(field, str) else field for field in value)

    def cleared(quotes: Sequence[Quote]) -> list[Quote]:
        return [
            q._replace(
                document=path[q.document],
                text=texts[q.document][q.start : q.end] if texts else redact(q.text),
                statement=q.statement and q.statement._replace(qualifiers=blotted(q.qualifiers)),
            )
            for q in quotes
        ]

    content.documents = [
        (replace(document, path=path[document.path], title=redact(document.title)), texts[document.path])
        for document, _ in content.documents
    ]
    content.nodes = [
        node._replace(
            name=redact(node.name),
            aliases=tuple(alias for alias in node.aliases if redact(alias) == alias),
            description=redact(node.description),
            note=redact(node.note),
        )
        for node in content.nodes
    ]
    content.relations = [
        r._replace(qualifiers=blotted(r.qualifiers), history=tuple(map(blotted, r.history))) for r in content.relations
    ]
    content.mentions = {node: cleared(quotes) for node, quotes in content.mentions.items()}
    content.evidence = {key: cleared(quotes) for key, quotes in content.evidence.items()}
    content.excerpts = {
        node: [excerpt._replace(document=path[excerpt.document]) for excerpt in excerpts]
        for node, excerpts in content.excerpts.items()
    }
    content.themes = [replace(theme, label=redact(theme.label)) for theme in content.themes]


class _Paths(dict[str, str]):
    """Blotted paths that still tell documents apart."""

    def __init__(self, redact: Redactor) -> None:
        self._redact = redact
        self._uses: dict[str, int] = {}

    def __missing__(self, path: str) -> str:
        blotted = self._redact(path)
        self._uses[blotted] = uses = self._uses.get(blotted, 0) + 1
        self[path] = blotted if uses == 1 else f"{blotted} ({uses})"
        return self[path]
