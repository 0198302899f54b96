"""The whole text of one snapshot of the index, laid out for scans and tables."""

import json
import sys
from collections import Counter, defaultdict

from pydantic import BaseModel
from tantivy import Query, Searcher

from treeseeker.tools.collection.corpus import Corpus, Layout, PassageText, lay_out, natural_key
from treeseeker.tools.document import Passage
from treeseeker.tools.index.entries import header_of
from treeseeker.tools.index.lookup import numbers, passage_at, top


class Export(BaseModel):
    """All but the text."""

    layout: Layout
    keys: list[int]
    """Of each document in the index."""
    firsts: list[int]
    """For each, how many passages the earlier records with the same URI have."""

    def corpus(self, text: bytes, searcher: Searcher) -> Corpus:
        def fetch(document: int, nth: int) -> tuple[int, Passage]:
            passage = passage_at(searcher, self.keys[document], nth, self.firsts[document])
            return passage.position, passage

        return Corpus(text, self.layout, fetch)


def export(searcher: Searcher) -> tuple[bytes, Export]:
    # In the order of their addresses, each compressed block of entries is unpacked once.
    hits = top(searcher, Query.all_query(), max(searcher.num_docs, 1))
    hits.sort(key=lambda hit: (hit.segment_ord, hit.doc))
    passages: dict[int, dict[int, PassageText]] = defaultdict(dict)
    records = []
    fields = (numbers(searcher, field, hits) for field in ("document", "position", "ordinal"))
    for hit, key, position, ordinal in zip(hits, *fields, strict=True):
        entry = searcher.doc(hit)
        passage = json.loads(entry["passage"][0])
        heading = passage.get("heading")
        passages[key][position] = (
            passage["text"],
            passage.get("page"),
            heading and sys.intern(heading),
        )
        if position == 0:
            records.append((header_of(entry), ordinal, key))
    records.sort(key=lambda record: (natural_key(record[0].uri), record[0].uri, *record[1:]))
    firsts, counted = [], Counter[str]()
    for header, _, key in records:
        firsts.append(counted[header.uri])
        counted[header.uri] += len(passages[key])
    text, layout = lay_out(
        (header, [passage for _, passage in sorted(passages.pop(key).items())])
        for header, _, key in records
    )
    return text, Export(layout=layout, keys=[key for *_, key in records], firsts=firsts)
