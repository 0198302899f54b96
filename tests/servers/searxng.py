"""SearXNG's JSON API on loopback. Pass `url` as `searxng_url`."""

from tests.servers.site import Response, Server, json_response

API_CALLS_AN_HOUR = 4


class SearxngServer(Server):
    """`results` is a list of `{"url", "title", "content"}`, or a function from the query to such
    a list or to a `Response`. `unresponsive` holds pairs of an engine and its trouble.
    """

    def __init__(self, results=(), *, unresponsive=(), formats=("html", "json"), limiter=False):
        super().__init__()
        self.results = results
        self.unresponsive = unresponsive
        self.formats = formats
        self.limiter = limiter

    @property
    def queries(self):
        return [request.params["q"] for request in self.requests]

    def respond(self, request):
        if request.path not in ("/", "/search"):
            return Response("Page not found", 404)
        if (form := request.params.get("format", "html")) not in self.formats:
            return Response("Forbidden", 403)
        if form == "html":
            return Response("<html><body>SearXNG</body></html>")
        if self.limiter and len(self.requests) > API_CALLS_AN_HOUR:
            return Response("Too Many Requests", 429)
        query = request.params["q"]
        results = self.results(query) if callable(self.results) else self.results
        if isinstance(results, Response):
            return results
        return json_response(
            {
                "query": query,
                "results": [{"engine": "brave", "publishedDate": None, **r} for r in results],
                "answers": [],
                "infoboxes": [],
                "suggestions": [],
                "unresponsive_engines": list(self.unresponsive),
            }
        )
