"""Documents with their parties, which the graph holds."""

from collections import defaultdict
from dataclasses import replace

from explorer.model.card import Party
from explorer.model.evidence import document_form
from explorer.model.graph import PARTY_TO, Relation
from explorer.store.protocol import Store


class Cards:
    """The ledger by path, as of one revision. What has not changed since the `earlier` one is taken from there.

    Parties come in the order in which their document names them.
    """

    def __init__(self, store: Store, earlier: "Cards | None" = None) -> None:
        self.revision = store.revision()
        self._stored = {document.path: document for document in store.evidence.documents()}
        self.ledger = dict(self._stored)
        ties = [tie for tie in store.graph.relations_of_type([PARTY_TO]) if not tie.negated]
        self._paths: dict[str, str] = earlier._paths if earlier else {}
        if not self._paths.keys() >= {tie.target for tie in ties}:
            forms = {path: form for form, path in self._paths.items()}
            self._paths = {forms.get(path) or document_form(path): path for path in self._stored}
        ties = [tie for tie in ties if self._paths.get(tie.target) in self._stored]
        self._parties: dict[Relation, Party] = {}
        for tie in ties:
            path = self._paths[tie.target]
            if earlier and tie in earlier._parties and earlier._stored[path] is self._stored[path]:
                self._parties[tie] = earlier._parties[tie]
        self._read_parties(store, [tie for tie in ties if tie not in self._parties])
        nodes = store.graph.nodes({tie.source for tie in ties})
        by_path: dict[str, list[Party]] = defaultdict(list)
        for tie in (tie for tie in ties if tie.source in nodes):
            by_path[self._paths[tie.target]].append(self._parties[tie]._replace(name=nodes[tie.source].name))
        for path, own in by_path.items():
            self.ledger[path] = replace(self._stored[path], parties=tuple(sorted(own, key=_in_reading_order)))

    def _read_parties(self, store: Store, ties: list[Relation]) -> None:
        quotes = store.graph.evidence([tie.key for tie in ties], 1)
        for tie in ties:
            self._parties[tie] = party = Party("", tie.qualifiers.title or "", node=tie.source)
            for quote in quotes.get(tie.key, ()):
                self._parties[tie] = party._replace(quote=quote.text, start=quote.start, end=quote.end)


def _in_reading_order(party: Party) -> tuple[bool, int, str]:
    return not party.quote, party.start, party.name
