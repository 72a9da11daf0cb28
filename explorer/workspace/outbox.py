"""The passages that one run of refining may send."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from explorer.batches import batches
from explorer.errors import InputError
from explorer.gate import Clearance, Gate
from explorer.model.evidence import Passage
from explorer.model.graph import LABEL_JOINT, Theme
from explorer.model.search import Filter
from explorer.query.citations import mentions
from explorer.store.protocol import Store
from explorer.workspace.browse import Browser

_DOCUMENTS_AT_ONCE = 100


class Outbox:
    """`passages` are as the workspace stores them, in the order of their documents."""

    def __init__(
        self,
        store: Store,
        browser: Browser,
        documents: Collection[str],
        entities: Collection[str],
        *,
        hidden_text: bool,
    ) -> None:
        self._store, self._browser = store, browser
        self._gate = Gate(store, Clearance(hidden_text=hidden_text))
        self._is_part = bool(documents or entities)
        chosen = self._chosen(documents, entities)
        allowed = self._gate.passages(chosen) if self._gate.narrows else chosen
        self.passages = sorted((chosen[key] for key in allowed), key=lambda passage: (passage.document, passage.start))

    def cleared(self, passages: Sequence[Passage]) -> list[Passage]:
        """As they may be sent at this moment. None if one has been changed or removed since the run began."""
        ids = [passage.id for passage in passages]
        self._gate = self._gate.renewed()
        stored, cleared = self._store.evidence.passages(ids), self._gate.passages(ids)
        is_whole = all(each.id in cleared and stored.get(each.id, each).digest == each.digest for each in passages)
        return [cleared[key] for key in ids] if is_whole else []

    def themes(self) -> Iterator[tuple[Theme, list[Passage]]]:
        """With their key passages. Unless all may be sent, a label keeps only the names in those passages."""
        allowed = {passage.id: passage for passage in self.passages}
        for theme in self._browser.themes():
            passages = [allowed[key] for key in theme.passages if key in allowed]
            if not self.cleared(passages) or (self._is_part and len(passages) < len(theme.passages)):
                continue
            if self._is_part or self._gate.narrows:
                text = "\n".join(passage.text for passage in passages)
                names = (name for name in theme.label.split(LABEL_JOINT) if mentions(text, name))
                yield replace(theme, label=LABEL_JOINT.join(names)), passages
            else:
                yield theme, passages

    def _chosen(self, documents: Collection[str], entities: Collection[str]) -> dict[str, Passage]:
        known = [document.path for document in self._store.evidence.documents()]
        paths: set[str] = set() if self._is_part else set(known)
        for glob in documents:
            matching = set(filter(re.compile(Filter((glob,)).path_pattern).fullmatch, known))
            if not matching:
                raise InputError("No document of this workspace matches {mask}.", mask=glob)
            paths |= matching
        nodes = [self._browser.meant(name).id for name in entities]
        passages = self._browser.passages({quote.passage for node in nodes for quote in self._browser.mentions(node)})
        for batch in batches(paths, _DOCUMENTS_AT_ONCE):
            passages |= {p.id: p for evidence in self._store.evidence.load(batch) for p in evidence.passages}
        return passages
