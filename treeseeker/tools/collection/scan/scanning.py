"""Every line that matches a pattern, with conditions on the document around it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from treeseeker.tools.collection.corpus import Corpus, file_name
from treeseeker.tools.collection.results import QueryError, ScanRequest, ScanResult
from treeseeker.tools.collection.scan.lines import Search, Span
from treeseeker.tools.collection.scan.patterns import Pattern
from treeseeker.tools.document import Document

MAX_PATTERNS = 20


def scan(corpus: Corpus, request: ScanRequest, unreadable: Sequence[Document]) -> ScanResult:
    if len(request.having) + len(request.without) + len(request.show) > MAX_PATTERNS:
        raise QueryError(f"a scan takes at most {MAX_PATTERNS} conditions and lines to show")
    pattern = Pattern(request.pattern)
    having, without, show = (
        [Pattern(source) for source in sources]
        for sources in (request.having, request.without, request.show)
    )
    chosen = _in_scope(corpus.layout.headers, request)
    scanned, search = len(chosen), Search(corpus)
    offset, limit = max(request.offset, 0), max(request.limit, 0)
    if request.is_by_document:
        for condition in [pattern, *having]:
            chosen = list(search.first_lines(condition, chosen))
        for condition in without:
            barred = search.first_lines(condition, chosen)
            chosen = [document for document in chosen if document not in barred]
        matches = sum(map(len, search.lines(pattern, chosen)))
        page = chosen[offset : offset + limit]
        shown = [
            {n: search.exact(each, span) for n, span in search.first_lines(each, page).items()}
            for each in [pattern, *having, *show]
        ]
        spans = [span for document in page for span in _one_a_line(corpus, shown, document)]
        left = len(chosen) - offset - len(page)
    else:
        found: dict[int, None] = {}
        matches, spans = 0, []
        for batch in search.lines(pattern, chosen):
            found |= dict.fromkeys(_documents_of(corpus, batch))
            on_page = batch[max(offset - matches, 0) : max(offset + limit - matches, 0)]
            spans += [search.exact(pattern, span) for span in on_page]
            matches += len(batch)
        chosen, left = list(found), matches - offset - len(spans)
    return ScanResult(
        scanned=scanned,
        unreadable=[unreadable[number].uri for number in _in_scope(unreadable, request)],
        matches=matches,
        documents=[corpus.layout.headers[document] for document in chosen],
        hits=[corpus.hit(*span) for span in spans],
        left=max(left, 0),
    )


def _in_scope(headers: Sequence[Document], request: ScanRequest) -> list[int]:
    chosen = list(range(len(headers)))
    if request.uris is not None:
        uris = set(request.uris)
        chosen = [n for n in chosen if headers[n].uri in uris]
    if request.names:
        # On lines of their own, so that ^ and $ hold for each.
        names = Pattern(request.names)
        chosen = [
            n
            for n in chosen
            if names.occurs_in(f"{file_name(headers[n].uri)}\n\n{headers[n].title}")
        ]
    if request.admits:
        chosen = [n for n in chosen if request.admits(headers[n])]
    return chosen


def _one_a_line(corpus: Corpus, shown: list[dict[int, Span]], document: int) -> list[Span]:
    lines: dict[int, Span] = {}
    for spans in shown:
        if span := spans.get(document):
            lines.setdefault(corpus.text.find(b"\n", span[0]), span)
    return list(lines.values())


def _documents_of(corpus: Corpus, spans: list[Span]) -> Iterator[int]:
    index = 0
    while index < len(spans):
        yield (document := corpus.document_at(spans[index][0]))
        index = bisect_left(spans, (corpus.layout.document_starts[document + 1],), index)
