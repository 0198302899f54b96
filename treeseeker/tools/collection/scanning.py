"""Every line that matches a pattern, with conditions on the document around it."""

import re
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice

from treeseeker.tools.collection.corpus import BETWEEN_DOCUMENTS, Corpus, file_name
from treeseeker.tools.collection.patterns import Pattern
from treeseeker.tools.collection.results import QueryError, ScanRequest, ScanResult
from treeseeker.tools.document import Document

MAX_SCAN_SECONDS = 20
MAX_PATTERNS = 20
# RE2 cannot be interrupted, so it gets the text in windows, and the clock is read in between.
_WINDOW_BYTES = 250_000
_MAX_WINDOW_BYTES = 2_000_000
_OVERLAP_BYTES = 2_000
_NOT_BLANK = re.compile(rb"\S")

Span = tuple[int, int]


def scan(corpus: Corpus, request: ScanRequest, unreadable: Sequence[Document]) -> ScanResult:
    if len(request.having) + len(request.without) + len(request.show) > MAX_PATTERNS:
        raise QueryError(f"a scan takes at most {MAX_PATTERNS} conditions and lines to show")
    pattern = Pattern(request.pattern)
    having, without, show = (
        [Pattern(source) for source in sources]
        for sources in (request.having, request.without, request.show)
    )
    chosen = _in_scope(corpus.layout.headers, request)
    scanned, search = len(chosen), _Search(corpus)
    offset, limit = max(request.offset, 0), max(request.limit, 0)
    if request.is_by_document:
        for condition in [pattern, *having]:
            chosen = list(search.first_lines(condition, chosen))
        for condition in without:
            barred = search.first_lines(condition, chosen)
            chosen = [document for document in chosen if document not in barred]
        matches = sum(1 for _ in search.lines(pattern, chosen))
        page = chosen[offset : offset + limit]
        shown = [search.first_lines(each, page) for each in [pattern, *having, *show]]
        spans = [span for document in page for span in _one_a_line(corpus, shown, document)]
        left = len(chosen) - offset - len(page)
    else:
        found: dict[int, None] = {}
        matches, spans = 0, []
        for document, span in search.lines(pattern, chosen):
            found[document] = None
            if offset <= matches < offset + limit:
                spans.append(span)
            matches += 1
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


class _Search:
    """The searches of one scan, under one deadline."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._deadline = time.monotonic() + MAX_SCAN_SECONDS

    def first_lines(self, pattern: Pattern, documents: list[int]) -> dict[int, Span]:
        return dict(self.lines(pattern, documents, only_first=True))

    def lines(
        self, pattern: Pattern, documents: list[int], *, only_first: bool = False
    ) -> Iterator[tuple[int, Span]]:
        """The first match of each line, with its document."""
        text, starts = self._corpus.text, self._corpus.layout.document_starts
        at = document = next_document = 0
        for begin, end, reach in self._windows(documents):
            at = max(at, begin)
            while at < end:
                if time.monotonic() > self._deadline:
                    raise pattern.refusal(
                        f"ran past the limit of {MAX_SCAN_SECONDS} seconds;"
                        " make it simpler or rarer, or scan fewer documents"
                    )
                if not (span := pattern.find(text, at, reach)) or span[0] >= end:
                    break
                start, stop = span
                # A match that opens with a line break belongs to the line of its first word.
                if text[start] <= 32 and (word := _NOT_BLANK.search(text, start, stop)):
                    start = word.start()
                if start >= next_document:
                    document = self._corpus.document_at(start)
                    next_document = starts[document + 1]
                if start >= next_document - len(BETWEEN_DOCUMENTS):
                    at = next_document
                    continue
                yield document, (start, stop)
                at = next_document if only_first else max(text.find(b"\n", start) + 1, stop - 1)

    def _windows(self, documents: list[int]) -> Iterator[tuple[int, int, int]]:
        """Where matches may begin, and how far they may reach. Only huge documents are cut."""
        starts = self._corpus.layout.document_starts
        for first, last in _runs(documents):
            begin = starts[first]
            while begin < starts[last]:
                end = starts[bisect_left(starts, begin + _WINDOW_BYTES, first, last)]
                reach = end
                if end - begin > _MAX_WINDOW_BYTES:
                    end = self._corpus.text.find(b"\n", begin + _MAX_WINDOW_BYTES) + 1
                    reach = min(end + _OVERLAP_BYTES, reach)
                yield begin, end, reach
                begin = end


def _runs(numbers: list[int]) -> Iterator[Span]:
    """Each stretch of consecutive numbers, as a half-open range."""
    if not numbers:
        return
    first = last = numbers[0]
    for number in islice(numbers, 1, None):
        if number != last + 1:
            yield first, last + 1
            first = number
        last = number
    yield first, last + 1
