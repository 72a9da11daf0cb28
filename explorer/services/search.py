"""What the web search engines share. Only the engine is asked: no page that it names is fetched."""

import json
import re
from typing import TYPE_CHECKING, Any, NamedTuple

from explorer.messages import Message
from explorer.services.service import Service, ServiceFailure
from explorer.text import shortened, well_formed

if TYPE_CHECKING:
    import httpx

LONGEST_QUERY = 200
_LARGEST_REPLY = 5 * 2**20
_LONGEST_TITLE, _LONGEST_EXCERPT = 200, 1_500
_ADDRESS = re.compile(r"(?i)https?://[^\s/@\\]+(?:/\S{0,2000})?")


class Result(NamedTuple):
    """`text` is the engine's excerpt of the page, and `date` its day of publication, where known."""

    url: str
    title: str
    text: str
    date: str = ""


class SearchEngine(Service):
    @property
    def sends(self) -> Message:
        return Message(
            "When you ask with web search, it gets short queries that the model writes. "
            "They may hold names and other words from your question, the chat and the documents."
        )

    @property
    def is_remote(self) -> bool:
        """One on this machine passes the query on."""
        return True

    def probe(self) -> Message:
        return Message("A search for “test” gave results: {count}.", count=len(self.search("test", 5)))

    def search(self, query: str, count: int) -> list[Result]:
        """The best pages, each once. Those with no web address or no text are left out."""
        with self.client() as client:
            response, body = client.send(self.request(client, query, count), stream=True), bytearray()
            self.check(response)
            for chunk in response.iter_bytes():
                if len(body := body + chunk) > _LARGEST_REPLY:
                    raise ServiceFailure("The server sent over {size} MB, and was cut off.", size=_LARGEST_REPLY >> 20)
            found = [result for entry in self.entries(json.loads(body)) if (result := _result(entry))]
        return [result for at, result in enumerate(found) if result.url not in (r.url for r in found[:at])][:count]

    def request(self, client: "httpx.Client", query: str, count: int) -> "httpx.Request":
        raise NotImplementedError

    def check(self, response: "httpx.Response") -> None:
        self.accepted(response)

    def entries(self, reply: dict[str, Any]) -> list[dict[str, Any]]:
        return list(reply["results"])


def _result(entry: dict[str, Any]) -> Result | None:
    url, title, text = (" ".join(well_formed(str(entry.get(key) or "")).split()) for key in ("url", "title", "content"))
    if not (text and url.isprintable() and _ADDRESS.fullmatch(url)):
        return None
    day = re.match(r"\d{4}-\d\d-\d\d", str(entry.get("publishedDate") or entry.get("published_date")))
    return Result(
        url, shortened(title or url, _LONGEST_TITLE), shortened(text, _LONGEST_EXCERPT), day[0] if day else ""
    )
