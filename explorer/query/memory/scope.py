"""The documents that a chat is about, and whether the next question is about them too."""

import re
from collections.abc import Collection, Sequence

from explorer.lang import ANY
from explorer.lang.tokens import name_key
from explorer.model.chat import Turn
from explorer.model.search import Filter
from explorer.query.citations import without_citations
from explorer.query.memory.names import FindNames, Named
from explorer.query.retrieve.intent import content_tokens, is_broad
from explorer.store.protocol import Store

_MOST_DOCUMENTS, _LONGEST_READ, _PASSAGES_TRIED = 12, 600, 5
_ENOUGH_WORDS = 2 / 3
_NO_PAPERS = (None, "article", "checklist")
_PAPER, _MANY, _POINTS_BACK, _SAME_OF_ANOTHER, _GOES_ON = (
    re.compile(getattr(ANY.chat, name), re.IGNORECASE)
    for name in ("paper", "many_papers", "points_back", "same_of_another", "goes_on")
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class Scopes:
    def __init__(self, store: Store, find_names: FindNames) -> None:
        self._store, self._find_names = store, find_names

    def discussed(self, turns: Sequence[Turn], within: Filter | None = None) -> tuple[str, ...]:
        """The papers that the last answer rests on. Talk of a person or a firm takes in all that name them.

        A chat about notes or articles has none: there the next answer is as likely to lie in any other file.
        """
        answer = next((turn.answer for turn in reversed(turns) if turn.answer.strategy != "direct"), None)
        if answer is None:
            return ()
        kinds = {document.path: document.kind for document in self._store.evidence.documents()}
        paths = list(answer.scope)
        if not paths:
            is_of_paper = bool(_PAPER.search(answer.question))
            first = answer.sources[:1] if is_of_paper or answer.status != "not_found" else ()
            paths = [citation.document for citation in answer.citations] or [source.quote.document for source in first]
            if not is_of_paper:
                if all(kinds.get(path) in _NO_PAPERS for path in paths):
                    return ()
                names = [*self._names(answer.question), *self._names(without_citations(answer.text))]
                paths += sorted(set().union(*map(self._naming, names)))
        present = self._store.search.documents(within) if within else kinds
        paths = [path for path in dict.fromkeys(paths) if path in present]
        return tuple(paths) if len(paths) <= _MOST_DOCUMENTS else ()

    def of(self, question: str, turns: Sequence[Turn], within: Filter | None) -> tuple[str, ...]:
        """The documents under discussion, or none if the question turns to something else."""
        if turns and question == turns[-1].question:
            return turns[-1].answer.scope
        if _MANY.search(question) or is_broad(question) or not (paths := self.discussed(turns, within)):
            return ()
        pointer, paper = _POINTS_BACK.search(question), _PAPER.search(question)
        if names := self._names(question):
            is_about_them = all(not self._naming(name).isdisjoint(paths) for name in names)
            return paths if pointer and (pointer.start() < names[0].start or is_about_them) else ()
        if pointer:
            return paths
        another = _SAME_OF_ANOTHER.search(question)
        if _YEAR.search(question) or (paper and (another or not self._is_the_same_paper(paper[0], turns, paths))):
            return ()
        # A paper may well lack the clause that a follow-up asks for. Any other question must find its words there.
        is_follow_up = paper or another or _GOES_ON.search(question)
        return paths if is_follow_up or self._have_words(paths, content_tokens(question)) else ()

    def _names(self, text: str) -> list[Named]:
        return [name for name in self._find_names(text[:_LONGEST_READ]) if name.type in ("person", "organization")]

    def _naming(self, name: Named) -> set[str]:
        ids = [node.id for node in self._store.graph.nodes_named(name.name)]
        return {use.document for node in ids for use in self._store.derivation.uses(node)}

    def _is_the_same_paper(self, word: str, turns: Sequence[Turn], paths: Collection[str]) -> bool:
        """Whether the chat, or the title or kind of one of these documents, has called it so."""
        documents = [document for document in self._store.evidence.documents() if document.path in paths]
        called = [*(turn.question for turn in turns), *(f"{each.title} {each.kind or ''}" for each in documents)]
        return f" {name_key(word)} " in f" {name_key(' '.join(called))} "

    def _have_words(self, paths: Sequence[str], terms: Sequence[str]) -> bool:
        index = self._store.search
        [best] = index.keyword([terms], _PASSAGES_TRIED, Filter(documents=tuple(paths)))
        held = (index.measure(list(best), terms, None).counts > 0).sum(axis=1)
        return bool(held.max(initial=0) >= _ENOUGH_WORDS * len(terms))
