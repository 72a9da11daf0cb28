"""Questions put to an LLM, with the workspace as its evidence."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol, TypedDict, Unpack, get_args

from explorer.errors import InputError
from explorer.llm.connections import Connection
from explorer.model.answer import Answer, Conversation, OnEvent, Preview, Strategy, ignore
from explorer.model.evidence import Passage
from explorer.model.graph import Hop, Node, Quote, RelationKey, Subgraph, Theme
from explorer.model.search import Filter, Mode, SearchResult
from explorer.workspace.browse import Browser

if TYPE_CHECKING:
    from explorer.query.inquiry import Inquiry

_PASSAGES = 8
_QUOTES_EACH = 8
_MATCHES = 5


class Search(Protocol):
    def __call__(self, question: str, *, mode: Mode, k: int, within: Filter | None) -> SearchResult: ...


class AskOptions(TypedDict, total=False):
    """`mode`, `k` and `within` are those of a search, and `found` is a search for the question already made.

    Passages that are `unticked`, by id, are not sent. With `anyway`, the nearest passages are sent even if the
    search judges the question off-topic. `conversation` is what came before the question.
    """

    strategy: Strategy
    mode: Mode
    k: int
    within: Filter | None
    found: SearchResult | None
    unticked: Collection[str]
    anyway: bool
    conversation: Conversation


class Assistant:
    def __init__(self, search: Search, browser: Browser) -> None:
        self._search, self._browser = search, browser

    def prepare(self, question: str, llm: Connection, **options: Unpack[AskOptions]) -> Preview:
        """What `ask` would send first with these options, where to, and what it would leave out."""
        from explorer.query.answer import preview

        return preview(self._inquiry(question, llm, ignore, options))

    def ask(
        self, question: str, llm: Connection, *, on_event: OnEvent = ignore, **options: Unpack[AskOptions]
    ) -> Answer:
        """Raises `ModelError` if no reply begins, and `Stopped`, a `Cancelled`, if `on_event` cancels it."""
        from explorer.query.answer import answer

        return answer(self._inquiry(question, llm, on_event, options))

    def library(self, within: Filter | None = None) -> "Library":
        return Library(self._search, self._browser, "hybrid", within)

    def _inquiry(self, question: str, llm: Connection, on_event: OnEvent, options: AskOptions) -> "Inquiry":
        from explorer.llm.chat import Chat
        from explorer.query.inquiry import Inquiry

        if unknown := options.keys() - AskOptions.__annotations__.keys():
            raise TypeError(f"Unknown options: {', '.join(sorted(unknown))}")
        if not question.strip():
            raise InputError("The question is empty.")
        if (strategy := options.get("strategy", "rag")) not in get_args(Strategy):
            raise InputError(
                "There is no strategy {strategy}. Choose from: {known}.",
                strategy=strategy,
                known=list(get_args(Strategy)),
            )
        found, unticked = options.get("found"), set(options.get("unticked", ()))
        # A search made before the file changed may hold passages that the workspace no longer has.
        withheld = [hit.passage for hit in (found.hits if found else ()) if hit.passage.id in unticked]
        return Inquiry(
            question.strip(),
            strategy,
            Chat(llm),
            Library(self._search, self._browser, options.get("mode", "hybrid"), options.get("within"), bool(unticked)),
            options.get("k", _PASSAGES),
            options.get("conversation", Conversation()),
            [*withheld, *self._browser.passages(unticked).values()],
            found,
            options.get("anyway", False),
            on_event,
        )


@dataclass(frozen=True, slots=True)
class Library:
    """What a model may read. No text from outside the filter comes through it.

    A description or a summary does not say which passage it tells of, so none is given when `_withholding` some.
    """

    _search: Search
    _browser: Browser
    _mode: Mode
    _within: Filter | None
    _withholding: bool = False

    def search(self, question: str, k: int) -> SearchResult:
        return self._search(question, mode=self._mode, k=k, within=self._within)

    def find(self, name: str) -> Sequence[Node]:
        nodes = list(self._browser.nodes([name]).values()) or self._browser.find(name, _MATCHES)
        if not (self._within or self._withholding):
            return nodes
        return [node._replace(description="", aliases=()) for node in nodes if self.mentions(node.id, 1)]

    def neighbours(self, node: str, limit: int) -> Subgraph:
        return self._browser.relations([node], limit, self._within)

    def paths(self, source: str, target: str) -> Sequence[Sequence[Hop]]:
        paths = self._browser.paths(source, target) if source != target else []
        if not self._within:
            return paths
        quotes = self.evidence({hop.relation.key for path in paths for hop in path})
        narrowed = [[replace(hop, quotes=tuple(quotes[hop.relation.key])) for hop in path] for path in paths]
        return [path for path in narrowed if all(hop.quotes for hop in path)]

    def themes(self) -> Sequence[Theme]:
        """Themes are those of the whole workspace, so a filter allows none."""
        themes = [] if self._within else self._browser.themes()
        return [replace(theme, summary="") for theme in themes] if self._withholding else themes

    def passages(self, ids: Collection[str]) -> Mapping[str, Passage]:
        return self._browser.passages(ids, self._within)

    def mentions(self, node: str, limit: int) -> Sequence[Quote]:
        return self._browser.mentions(node, limit, self._within)

    def evidence(self, keys: Collection[RelationKey]) -> Mapping[RelationKey, Sequence[Quote]]:
        return {key: self._browser.evidence(key, _QUOTES_EACH, self._within) for key in keys}
