"""Documents out of one snapshot of the index: the best for a query, or the one at a URI."""

import hashlib
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Any, cast

from tantivy import DocAddress, FieldType, Occur, Query, Searcher

from treeseeker.tools.document import Document, Passage
from treeseeker.tools.index.entries import (
    SCHEMA,
    having,
    header_of,
    key_of,
    passage_of,
)
from treeseeker.tools.index.ranking import ranking

PASSAGES_SHOWN = 3
_HITS_AT_ONCE = 100


def best_documents(searcher: Searcher, text: str, limit: int, since: date | None) -> list[Document]:
    query = ranking(text, searcher)
    keys = islice(_ranked_keys(searcher, query, since), max(limit, 0))
    return [_excerpt(searcher, key, query) for key in keys]


def whole_document(searcher: Searcher, uri: str) -> Document | None:
    """Records that share a URI are opened as one document, so that none hides another."""
    records, first = [], 0
    for key, start in _records(searcher, uri):
        record = header_of(searcher.doc(start))
        record.passages = _passages(searcher, _all(searcher, having("document", key)), first)
        first += len(record.passages)
        records.append(record)
    if len(records) < 2:
        return records[0] if records else None
    digests = "".join(sorted(record.digest for record in records))
    dates = {record.published for record in records}
    return records[0].model_copy(
        update={
            "passages": [passage for record in records for passage in record.passages],
            "links": [link for record in records for link in record.links],
            "published": dates.pop() if len(dates) == 1 else None,
            "digest": hashlib.sha256(digests.encode()).hexdigest(),
        }
    )


def first_documents(searcher: Searcher, limit: int) -> list[Document]:
    """Without their passages."""
    return [header_of(searcher.doc(hit)) for hit in top(searcher, having("position", 0), limit)]


def document_count(searcher: Searcher) -> int:
    return _count(searcher, having("position", 0))


def _ranked_keys(searcher: Searcher, query: Query, since: date | None) -> Iterator[int]:
    """Documents in the order of their best passages."""
    clauses = [(Occur.Must, query)]
    if since:
        day = since.year * 10_000 + since.month * 100 + since.day
        older = Query.range_query(SCHEMA, "latest_day", FieldType.Integer, 0, day - 1)
        clauses.append((Occur.MustNot, older))
    while True:
        hits = top(searcher, Query.boolean_query(clauses), _HITS_AT_ONCE)
        keys = list(dict.fromkeys(numbers(searcher, "document", hits)))
        yield from keys
        if len(hits) < _HITS_AT_ONCE:
            return
        # One long document can take every hit, so ask again without those already seen.
        clauses.append((Occur.MustNot, Query.term_set_query(SCHEMA, "document", keys)))


def _excerpt(searcher: Searcher, key: int, query: Query) -> Document:
    within = having("document", key)
    [start] = top(searcher, within.and_must_match(having("position", 0)), 1)
    document = header_of(searcher.doc(start))
    shown = top(searcher, within, PASSAGES_SHOWN + 1)
    if len(shown) > PASSAGES_SHOWN:
        shown = top(searcher, within.and_must_match(query), PASSAGES_SHOWN)
        document.whole = False
    keys = [other for other, _ in _records(searcher, document.uri)]
    if len(keys) > 1:
        document.whole = False
    first = sum(_count(searcher, having("document", other)) for other in keys[: keys.index(key)])
    document.passages = _passages(searcher, shown, first)
    return document


def _records(searcher: Searcher, uri: str) -> list[tuple[int, DocAddress]]:
    """The key and the first entry of each record at `uri`, in the order of their lines."""
    starts = _all(searcher, having("uri", key_of(uri)))
    fields = (numbers(searcher, field, starts) for field in ("ordinal", "document"))
    return [(key, start) for _, key, start in sorted(zip(*fields, starts, strict=True))]


def _count(searcher: Searcher, query: Query) -> int:
    return cast(Any, searcher.search(query, 1)).count or 0


def top(searcher: Searcher, query: Query, limit: int) -> list[DocAddress]:
    return [address for _, address in searcher.search(query, limit, count=False).hits]


def _all(searcher: Searcher, query: Query) -> list[DocAddress]:
    limit = _HITS_AT_ONCE
    while len(hits := top(searcher, query, limit)) == limit:
        limit *= 10
    return hits


def numbers(searcher: Searcher, field: str, hits: list[DocAddress]) -> list[int]:
    return cast(list[int], searcher.fast_field_values(field, hits))


def _passages(searcher: Searcher, hits: list[DocAddress], first: int) -> list[Passage]:
    placed = sorted(zip(numbers(searcher, "position", hits), hits, strict=True))
    return [passage_of(searcher.doc(hit), first + position) for position, hit in placed]
