"""Tavily's search and extract endpoints on loopback. Pass `url` as `tavily_base_url`."""

from tests.servers.site import Response, Server, json_response


def refusal(status, message, headers=None):
    return json_response({"detail": {"error": message}}, status, headers)


def keyless_limit(retry_after_seconds, window="day"):
    error = {
        "code": "keyless_limit_reached",
        "message": "Keyless limit reached.",
        "window": window,
        "retry_after_seconds": retry_after_seconds,
        "next_actions": [],
    }
    return json_response({"error": error}, 429)


class TavilyServer(Server):
    """Ignores domain and date filters, as a provider may, and gives dates only when asked.

    `results` is a list of `{"url", "title", "content"}`, or a function from the query to such a
    list or to a `Response`. `pages` maps an address to the Markdown that extract gives for it.
    With `key`, no other key is accepted.
    """

    def __init__(self, results=(), *, pages=None, key=None, tls=None):
        super().__init__(tls=tls)
        self.results = results
        self.pages = dict(pages or {})
        self.key = key

    @property
    def queries(self):
        return [request.json["query"] for request in self.requests if request.path == "/search"]

    def respond(self, request):
        key = request.headers.get("Authorization", "").removeprefix("Bearer ")
        keyless = request.headers.get("X-Tavily-Access-Mode") == "keyless"
        if not keyless and (not key or self.key not in (None, key)):
            return refusal(401, "Unauthorized: missing or invalid API key.")
        if request.path == "/search":
            return self._search(request.json)
        if request.path == "/extract":
            return self._extract(request.json["urls"])
        return json_response({"detail": "Not Found"}, 404)

    def _search(self, asked):
        query, limit = asked["query"], asked.get("max_results", 5)
        if len(query) > 400:
            return refusal(400, "Query is too long. Max query length is 400 characters.")
        if limit > 20:
            return refusal(400, "max_results must be at most 20.")
        results = self.results(query) if callable(self.results) else self.results
        if isinstance(results, Response):
            return results
        results = [{"score": 0.9, "raw_content": None, **result} for result in results[:limit]]
        if asked.get("topic") != "news" and not asked.get("include_published_date"):
            results = [{k: v for k, v in r.items() if k != "published_date"} for r in results]
        return json_response({"query": query, "results": results, "response_time": 0.01})

    def _extract(self, urls):
        read = [{"url": url, "raw_content": self.pages[url]} for url in urls if url in self.pages]
        failed = [{"url": url, "error": "Failed to fetch"} for url in urls if url not in self.pages]
        return json_response({"results": read, "failed_results": failed, "response_time": 0.01})
