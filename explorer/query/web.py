"""Web search for one question: what may be asked of the engine, and its results as sources from outside."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from explorer.errors import InputError
from explorer.gate import Gate
from explorer.llm.line import Line, listen
from explorer.messages import Message
from explorer.model.answer import Event, Outside
from explorer.model.web import WEB_STRATEGIES
from explorer.query.library import Material, outside_material
from explorer.query.tools import TOOLS, tool_of
from explorer.services import Services
from explorer.services.search import LONGEST_QUERY, Result, SearchEngine
from explorer.services.service import ServiceFailure

if TYPE_CHECKING:
    from explorer.query.inquiry import Inquiry

MOST_SEARCHES, RESULTS = 4, 5
_NOTE = "Sources that begin with web: are excerpts of web pages, not the user's documents. Say so where you use one."


class WebSearch:
    def __init__(self, inquiry: "Inquiry", gate: Gate) -> None:
        self._inquiry, self._gate = inquiry, gate
        self.place = _engine().place
        self._searches, self._has_failed = 0, False

    @property
    def notice(self) -> Message:
        return Message(
            "If the documents are not enough, queries that the model writes go to {place}.", place=self.place
        )

    def worded(self, query: str) -> str:
        """As it would leave."""
        return " ".join(self._gate.prose(query).split())

    def search(self, query: str) -> Material:
        """Raises an `InputError` that says why there is nothing. If the engine is at fault, the user is warned too."""
        if len(query := self.worded(query)) > LONGEST_QUERY:
            raise InputError("A web query may have {count} characters. Use a few keywords.", count=LONGEST_QUERY)
        if self._has_failed or self._searches >= MOST_SEARCHES:
            raise InputError("No more web searches can be made for this question.")
        try:
            engine = _engine(self.place)
            self._searches += 1
            results = self._heard(engine, query)
        except (ServiceFailure, InputError) as error:
            self._has_failed = True
            self._inquiry.search_warnings.append(failure := Message("The web search failed. {reason}", reason=error))
            raise InputError(failure) from error
        pages = [(Outside("web", f"{r.title} ({r.date})" if r.date else r.title, r.url), r.text) for r in results]
        return replace(outside_material(pages), notes=(_NOTE,) * bool(pages))

    @property
    def has_tried_the_folder(self) -> bool:
        return any(step.action in TOOLS for step in self._inquiry.trace)

    def _heard(self, engine: SearchEngine, query: str) -> list[Result]:
        def ask(_: Line) -> Iterator[list[Result]]:
            yield engine.search(query, RESULTS)

        with closing(listen(ask)) as news:
            while (results := next(news)) is None:
                self._inquiry.on_event(Event("waiting"))
        return results


def allow_web(inquiry: "Inquiry", gate: Gate) -> None:
    """Give the adaptive strategy its route to the web, and the agent its tool."""
    if inquiry.strategy not in WEB_STRATEGIES:
        raise InputError("Web search needs the adaptive or the agent strategy.")
    if gate.clearance.hidden_text:
        inquiry.search_warnings.append(
            Message("The web is not searched when the model is given hidden text, since its queries could repeat that.")
        )
        return
    inquiry.web = WebSearch(inquiry, gate)
    inquiry.tools.append(tool_of(web_search, inquiry.web))


def web_search(
    web: WebSearch, query: Annotated[str, Field(min_length=1, description="A few keywords, with nothing confidential")]
) -> Material:
    """Search the web for what the documents lack. Search the documents first."""
    if not web.has_tried_the_folder:
        raise InputError("Search the documents first. The web is for what they lack.")
    return web.search(query)


def _engine(place: str = "") -> SearchEngine:
    """Looked up for each search, so that turning it off takes effect at once."""
    if engine := next((each for each in Services().on(SearchEngine) if place in ("", each.place)), None):
        return engine
    raise InputError(
        "No web search service is on. Add SearXNG or Tavily under Tools → Outside services, or with `services add`."
    )
