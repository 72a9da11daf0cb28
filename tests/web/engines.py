"""SearXNG and Tavily, as strict as their documentation, to be served by a `Site`."""

import json
from urllib.parse import parse_qs

from explorer import Services

KEY = "tvly-test-key"


def _json(value, status=200):
    return status, {"Content-Type": "application/json"}, json.dumps(value)


class Engine:
    """Turns the service on. `queries` are those that it has answered."""

    def __init__(self, site, kind, results):
        self.results, self.queries, self.formats = results, [], ["html", "json"]
        site.pages["/search"] = getattr(self, kind)
        keyed = {"key_variable": "SEARCH_KEY"} if kind == "tavily" else {}
        self.service = Services().add(kind, url=site.url, on=True, **keyed)

    def searxng(self, asked):
        form = {name: value for name, (value,) in parse_qs(asked.body.decode()).items()}
        if form.get("format", "html") not in self.formats:
            return 403
        if not form.get("q"):
            return _json({"error": "No query"}, 400)
        self.queries.append(form["q"])
        results = [{"engine": "duckduckgo", "publishedDate": None} | result for result in self.results]
        return _json({"query": form["q"], "results": results, "answers": [], "unresponsive_engines": []})

    def tavily(self, asked):
        if asked.headers.get("Authorization") != f"Bearer {KEY}":
            return _json({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
        body = json.loads(asked.body)
        if not (0 < len(body["query"]) <= 400 and 0 <= body.get("max_results", 5) <= 20):
            return _json({"detail": {"error": "Query is too long. Max query length is 400 characters."}}, 400)
        self.queries.append(body["query"])
        results = [{"score": 0.8, "raw_content": None} | result for result in self.results]
        return _json({"query": body["query"], "results": results[: body.get("max_results", 5)], "response_time": 1})


def plan(route, *queries):
    return json.dumps({"route": route, "queries": queries})


def grade(*relevant, next_query=""):
    return json.dumps({"relevant": relevant, "next_query": next_query})
