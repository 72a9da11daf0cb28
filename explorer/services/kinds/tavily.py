"""Web search through Tavily."""

from typing import TYPE_CHECKING

from explorer.messages import Message
from explorer.services.search import SearchEngine

if TYPE_CHECKING:
    import httpx


class Tavily(SearchEngine):
    kind = "tavily"
    title = Message("Web search: Tavily")
    key_use = "required"
    default_address = "https://api.tavily.com"

    def request(self, client: "httpx.Client", query: str, count: int) -> "httpx.Request":
        return client.build_request(
            "POST",
            f"{self.address.rstrip('/').removesuffix('/search')}/search",
            json={"query": query, "max_results": count, "search_depth": "basic"},
            headers={"Authorization": f"Bearer {self.key()}"},
        )


KIND = Tavily
