"""Web search through a SearXNG instance."""

import re
from typing import TYPE_CHECKING, Any

from explorer.messages import Message
from explorer.services.search import SearchEngine
from explorer.services.service import ServiceFailure

if TYPE_CHECKING:
    import httpx

# A word that begins so chooses an engine, a language or a timeout, or sends the query on to another site.
_COMMAND = re.compile(r"(?<!\S)[!:<]+")


class SearXng(SearchEngine):
    kind = "searxng"
    title = Message("Web search: SearXNG")
    key_use = "none"

    def request(self, client: "httpx.Client", query: str, count: int) -> "httpx.Request":
        """As a form, which servers do not log."""
        form = {"q": _COMMAND.sub("", query), "format": "json"}
        return client.build_request("POST", f"{self.address.rstrip('/').removesuffix('/search')}/search", data=form)

    def check(self, response: "httpx.Response") -> None:
        if response.status_code == 403:
            raise ServiceFailure(
                "SearXNG at {address} refuses to answer in JSON. Add json to search.formats in its settings.yml.",
                address=self.address,
            )
        super().check(response)

    def entries(self, reply: dict[str, Any]) -> list[dict[str, Any]]:
        if not (results := super().entries(reply)) and (silent := reply.get("unresponsive_engines")):
            names = [str(name)[:40] for name, *_ in silent[:5]]
            raise ServiceFailure("SearXNG found nothing, and these engines did not answer it: {names}.", names=names)
        return results


KIND = SearXng
