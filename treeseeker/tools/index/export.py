"""The whole text of one snapshot of the index, laid out for scans and tables."""

import json
import sys
from collections import Counter, defaultdict
from typing import Any

from pydantic import BaseModel
from tantivy import Query, Searcher

from treeseeker.tools.collection.corpus import (
    BETWEEN_DOCUMENTS,
    Corpus,
    Layout,
    PassageText,
    lay_out,
    natural_key,
)
from treeseeker.tools.document import Passage
from treeseeker.tools.index.entries import IndexedPassage, header_of
from treeseeker.tools.index.lookup import numbers, top

EXPORT_VERSION = 2
"""Raise it with any change to `Export` or to the way the text is laid out."""


class Export(BaseModel):
    """All but the text."""

    layout: Layout
    positions: list[int]
    """Of each passage. Records that share a URI are counted through, as `open` joins them."""
    other_fields: dict[int, dict[str, Any]]
    """Of the few passages that have more than a text, a page and a heading."""

    def corpus(self, text: bytes) -> Corpus:
        layout = self.layout

        def fetch(number: int) -> tuple[int, Passage]:
            start, end = layout.passage_starts[number : number + 2]
            passage = IndexedPassage(
                text=text[start:end].removesuffix(BETWEEN_DOCUMENTS)[:-1].decode(),
                page=layout.pages[number],
                heading=layout.headings[number],
                position=self.positions[number],
                **self.other_fields.get(number, {}),
            )
            return passage.position, passage

        return Corpus(text, layout, fetch)


def export(searcher: Searcher) -> tuple[bytes, Export]:
    # In the order of their addresses, each compressed block of entries is unpacked once.
    hits = top(searcher, Query.all_query(), max(searcher.num_docs, 1))
    hits.sort(key=lambda hit: (hit.segment_ord, hit.doc))
    passages: dict[int, dict[int, PassageText]] = defaultdict(dict)
    others: dict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    records = []
    fields = (numbers(searcher, field, hits) for field in ("document", "position", "ordinal"))
    for hit, key, nth, ordinal in zip(hits, *fields, strict=True):
        entry = searcher.doc(hit)
        stored = json.loads(entry["passage"][0])
        text, page, heading = (stored.pop(field, None) for field in ("text", "page", "heading"))
        passages[key][nth] = text, page, heading and sys.intern(heading)
        if stored:
            others[key][nth] = stored
        if nth == 0:
            records.append((header_of(entry), ordinal, key))
    records.sort(key=lambda record: (natural_key(record[0].uri), record[0].uri, *record[1:]))
    positions: list[int] = []
    other_fields: dict[int, dict[str, Any]] = {}
    counted = Counter[str]()
    for header, _, key in records:
        other_fields |= {len(positions) + nth: stored for nth, stored in others[key].items()}
        first = counted[header.uri]
        counted[header.uri] += len(passages[key])
        positions += range(first, counted[header.uri])
    text, layout = lay_out(
        (header, [passage for _, passage in sorted(passages.pop(key).items())])
        for header, _, key in records
    )
    return text, Export(layout=layout, positions=positions, other_fields=other_fields)
