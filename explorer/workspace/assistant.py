"""Questions put to an LLM, with the workspace as its evidence."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, TypedDict, Unpack, get_args

from explorer.errors import InputError
from explorer.gate import Clearance
from explorer.gate.copies import in_copies
from explorer.llm.connections import Connection
from explorer.model.answer import MOST_ROUNDS, ROUNDS, Answer, Approve, Conversation, OnEvent, Preview, Strategy, ignore
from explorer.model.diagnosis import RunFile
from explorer.model.evidence import Passage
from explorer.model.search import Filter, Mode, SearchResult
from explorer.store.protocol import Store
from explorer.workspace.browse import Browser
from explorer.workspace.indexing import stored_settings
from explorer.workspace.library import Library, Search

if TYPE_CHECKING:
    from explorer.query.inquiry import Inquiry
    from explorer.services.traces import Trace

_PASSAGES = 8


class AskOptions(TypedDict, total=False):
    """`mode`, `k` and `within` are those of a search, and `found` is a search for the question already made.

    Passages that are `unticked`, by id, are not sent. With `anyway`, the nearest passages are sent even if the
    search judges the question off-topic. `hidden_text` lets out what the files hold and do not show.
    `conversation` is what came before the question. `scope` holds the paths of the only documents to search; a chat
    chooses it itself unless it is given, and an empty one stands for all documents. `rounds` are a debate's.

    The agent has the tools of the user's MCP servers only if there is someone to `approve` their calls.
    With `web`, the adaptive strategy and the agent may ask the search service for what the documents lack.
    With the `log` of failing tests, and their `coverage`, the agent answers, and begins from what `diagnose` finds.
    """

    strategy: Strategy
    mode: Mode
    k: int
    within: Filter | None
    found: SearchResult | None
    unticked: Collection[str]
    anyway: bool
    hidden_text: bool
    conversation: Conversation
    scope: Collection[str]
    rounds: int
    approve: Approve
    web: bool
    log: RunFile | None
    coverage: RunFile | None


class Assistant:
    def __init__(self, store: Store, search: Search, browser: Browser) -> None:
        self._store, self._search, self._browser = store, search, browser

    def prepare(self, question: str, llm: Connection, **options: Unpack[AskOptions]) -> Preview:
        """What `ask` would send first with these options, where to, and what it would leave out."""
        from explorer.query.answer import preview

        inquiry = self._inquiry(question, llm, ignore, options)
        return replace(preview(inquiry, _with_tools(inquiry, options)), scope=_scope(options))

    def ask(
        self,
        question: str,
        llm: Connection,
        *,
        on_event: OnEvent = ignore,
        keep_trace: "Callable[[Trace], object] | None" = None,
        **options: Unpack[AskOptions],
    ) -> Answer:
        """Raises `ModelError` if no reply begins, and `Stopped`, a `Cancelled`, if `on_event` cancels it."""
        from explorer.query.answer import answer
        from explorer.workspace.tracing import traced

        inquiry = self._inquiry(question, llm, on_event, options)
        return traced(
            inquiry,
            lambda: answer(inquiry, _with_tools(inquiry, options)),
            keep_trace,
            hidden_text=options.get("hidden_text", False),
        )

    def library(self, within: Filter | None = None, *, hidden_text: bool = False) -> Library:
        return self.library_for({"within": within, "hidden_text": hidden_text})

    def library_for(self, options: AskOptions) -> Library:
        unticked = self._unticked(options)
        clearance = Clearance(
            options.get("within"),
            unticked=[*unticked, *in_copies(self._store, unticked)],
            hidden_text=options.get("hidden_text", False),
        )
        mode = options.get("mode", "hybrid")
        return Library(self._store, self._search, self._browser, mode, clearance, _scope(options))

    def _unticked(self, options: AskOptions) -> list[Passage]:
        """A search made before the file changed may hold passages that the workspace no longer has."""
        found, ids = options.get("found"), set(options.get("unticked", ()))
        earlier = {hit.passage.id: hit.passage for hit in (found.hits if found else ()) if hit.passage.id in ids}
        return list((earlier | self._browser.passages(ids)).values())

    def _inquiry(self, question: str, llm: Connection, on_event: OnEvent, options: AskOptions) -> "Inquiry":
        from explorer.llm.chat import Chat
        from explorer.query.inquiry import Inquiry

        if unknown := options.keys() - AskOptions.__annotations__.keys():
            raise TypeError(f"Unknown options: {', '.join(sorted(unknown))}")
        if options.get("rounds", ROUNDS) not in range(1, MOST_ROUNDS + 1):
            raise InputError("A debate has 1 to {count} rounds.", count=MOST_ROUNDS)
        if not question.strip():
            raise InputError("The question is empty.")
        log = options.get("log")
        if (strategy := options.get("strategy", "rag") if log is None else "agent") not in get_args(Strategy):
            raise InputError(
                "There is no strategy {strategy}. Choose from: {known}.",
                strategy=strategy,
                known=list(get_args(Strategy)),
            )
        library = self.library_for(options)
        inquiry = Inquiry(
            question.strip(),
            strategy,
            Chat(llm),
            library,
            options.get("k", _PASSAGES),
            options.get("conversation", Conversation()),
            self._unticked(options),
            options.get("found"),
            options.get("anyway", False),
            on_event,
            _scope(options),
            options.get("rounds", ROUNDS),
        )
        if strategy == "agent" and (log is not None or _has_code(self._store)):
            from explorer.workspace.code_tools import CodeTools

            code = CodeTools(self._store, library)
            inquiry.tools += code.tools()
            inquiry.briefing = None if log is None else code.briefing(log, options.get("coverage"))
        if options.get("web"):
            from explorer.query.web import allow_web

            allow_web(inquiry, library.gate)
        return inquiry


def _with_tools(inquiry: "Inquiry", options: AskOptions) -> AbstractContextManager[None]:
    if inquiry.strategy != "agent" or "approve" not in options:
        return nullcontext()
    from explorer.query.outside_tools import outside_tools

    # Leave to show hidden text to one model is no leave to pass it on.
    return outside_tools(inquiry, options["approve"], always_ask=options.get("hidden_text", False))


def _has_code(store: Store) -> bool:
    settings = stored_settings(store)
    return any(profile.reads_code for profile in (settings.profile, *settings.profiles.values()))


def _scope(options: AskOptions) -> tuple[str, ...]:
    return () if options.get("strategy") == "direct" else tuple(options.get("scope", ()))
