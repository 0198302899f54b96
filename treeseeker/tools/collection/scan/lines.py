"""The lines that match one pattern, in the documents chosen, within a limit of time."""

import re
import time
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from treeseeker.tools.collection.corpus import BETWEEN_DOCUMENTS, Corpus
from treeseeker.tools.collection.scan.patterns import Pattern

MAX_SCAN_SECONDS = 20
# RE2 cannot be interrupted, so it gets the text in windows, and the clock is read in between.
_WINDOW_BYTES = 250_000
_MAX_WINDOW_BYTES = 2_000_000
_OVERLAP_BYTES = 2_000
_BYTES_WORTH_SKIPPING = 1_000
_NOT_BLANK = re.compile(rb"\S")

Span = tuple[int, int]
_Window = tuple[int, int, int]
"""From where to where matches may begin, and how far they may reach."""


class Search:
    """The searches of one scan, under one deadline. `documents` are always in rising order."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._deadline = time.monotonic() + MAX_SCAN_SECONDS
        self._cpu_deadline = time.thread_time() + MAX_SCAN_SECONDS

    def first_lines(self, pattern: Pattern, documents: list[int]) -> dict[int, Span]:
        spans = (
            span for batch in self.lines(pattern, documents, only_first=True) for span in batch
        )
        return {self._corpus.document_at(span[0]): span for span in spans}

    def lines(
        self, pattern: Pattern, documents: list[int], *, only_first: bool = False
    ) -> Iterator[list[Span]]:
        """The first match of each line, in batches. One that is to be shown needs `exact`."""
        literals, text, at = pattern.literals, self._corpus.text, 0
        for window in self._windows(documents):
            self._check_time(pattern)
            found: list[Span] = []
            if not literals:
                at = self._match(pattern, window, at, found, only_first)
            elif literals.are_whole:
                at = self._take(pattern, literals.ends(text, *window[:2]), at, found, only_first)
            else:
                ends = literals.ends(text, window[0], window[2])
                is_dense = len(ends) * _BYTES_WORTH_SKIPPING > window[1] - window[0]
                for near in (
                    [window] if is_dense else self._around(ends, pattern.line_breaks, window)
                ):
                    at = self._match(pattern, near, at, found, only_first)
            yield found

    def exact(self, pattern: Pattern, span: Span) -> Span:
        """The search for plain words tells only which line they are in."""
        if not (pattern.literals and pattern.literals.are_whole):
            return span
        text = self._corpus.text
        return pattern.find(text, text.rfind(b"\n", 0, span[0]) + 1, span[1]) or span

    def _take(
        self, pattern: Pattern, ends: list[int], at: int, found: list[Span], only_first: bool
    ) -> int:
        """Like `_match`, where each literal is a match."""
        corpus, text = self._corpus, self._corpus.text
        has_edges, near = pattern.has_ascii_edges, len(pattern.source)
        for end in ends:
            if end <= at:
                continue
            at = text.find(b"\n", end)
            is_in_doubt = has_edges and (end < near or not text[end - near : end + 1].isascii())
            if is_in_doubt and not pattern.find(text, text.rfind(b"\n", 0, end) + 1, at):
                continue
            found.append((end, at))
            if only_first:
                at = corpus.layout.document_starts[corpus.document_at(end) + 1]
        return at

    def _match(
        self, pattern: Pattern, window: _Window, at: int, found: list[Span], only_first: bool
    ) -> int:
        """Searches on from `at`, and returns where the next search may begin."""
        corpus, text = self._corpus, self._corpus.text
        begin, end, reach = window
        while (first := max(at, begin)) < end:
            self._check_time(pattern)
            if not (span := pattern.find(text, first, reach)) or span[0] >= end:
                break
            start, stop = span
            if BETWEEN_DOCUMENTS[0] in (text[start], text[start - 1]):
                at = text.find(b"\n", start) + 1
                continue
            # A match that opens with a line break belongs to the line of its first word.
            if text[start] <= ord(" ") and (word := _NOT_BLANK.search(text, start, stop)):
                start = word.start()
            at = max(text.find(b"\n", start) + 1, stop - 1)
            found.append((start, stop))
            if only_first:
                at = corpus.layout.document_starts[corpus.document_at(start) + 1]
        return at

    def _around(
        self, ends: list[int], line_breaks: int | None, window: _Window
    ) -> Iterator[_Window]:
        """The parts of the window in which a match with one of these literals can lie."""
        corpus, text = self._corpus, self._corpus.text
        begin, end, reach = window
        done = 0
        for offset in ends:
            if offset <= done:
                continue
            if line_breaks is None:
                document = corpus.document_at(offset)
                first, done = corpus.layout.document_starts[document : document + 2]
                last = done
            else:
                first, done = text.rfind(b"\n", 0, offset) + 1, text.find(b"\n", offset) + 1
                last = done
                for _ in range(line_breaks):
                    first = text.rfind(b"\n", 0, max(first - 1, 0)) + 1
                    last = text.find(b"\n", last) + 1 or last
            yield max(first, begin), min(done, end), min(last, reach)

    def _windows(self, documents: list[int]) -> Iterator[_Window]:
        """Only a huge document is cut."""
        starts = self._corpus.layout.document_starts
        for first, last in _runs(documents):
            begin = starts[first]
            while begin < starts[last]:
                end = reach = starts[bisect_left(starts, begin + _WINDOW_BYTES, first, last)]
                if end - begin > _MAX_WINDOW_BYTES:
                    end = self._corpus.text.find(b"\n", begin + _MAX_WINDOW_BYTES) + 1
                    reach = min(end + _OVERLAP_BYTES, reach)
                yield begin, end, reach
                begin = end

    def _check_time(self, pattern: Pattern) -> None:
        # Time spent waiting for other threads is no fault of the pattern's.
        if time.monotonic() > self._deadline and time.thread_time() > self._cpu_deadline:
            raise pattern.refusal(
                f"ran past the limit of {MAX_SCAN_SECONDS} seconds;"
                " make it simpler or rarer, or scan fewer documents"
            )


def _runs(numbers: list[int]) -> Iterator[Span]:
    """Each stretch of consecutive numbers, as a half-open range."""
    if not numbers:
        return
    first = last = numbers[0]
    if numbers[-1] - first >= len(numbers):
        for number in islice(numbers, 1, None):
            if number != last + 1:
                yield first, last + 1
                first = number
            last = number
    yield first, numbers[-1] + 1
