"""The whole text of one snapshot of the index, laid out for scans and tables."""

import json
from collections import Counter, defaultdict

from tantivy import Query, Searcher

from treeseeker.tools.collection.corpus import Corpus, lay_out, natural_key
from treeseeker.tools.document import Passage
from treeseeker.tools.index.entries import header_of
from treeseeker.tools.index.lookup import numbers, passage_at, top


def corpus_of(searcher: Searcher) -> Corpus:
    # In the order of their addresses, each compressed block of entries is unpacked once.
    hits = top(searcher, Query.all_query(), searcher.num_docs)
    hits.sort(key=lambda hit: (hit.segment_ord, hit.doc))
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    records = []
    fields = (numbers(searcher, field, hits) for field in ("document", "position", "ordinal"))
    for hit, key, position, ordinal in zip(hits, *fields, strict=True):
        entry = searcher.doc(hit)
        texts[key][position] = json.loads(entry["passage"][0])["text"]
        if position == 0:
            records.append((header_of(entry), ordinal, key))
    records.sort(key=lambda record: (natural_key(record[0].uri), record[0].uri, *record[1:]))
    keys, firsts, counted = [key for *_, key in records], [], Counter[str]()
    for header, _, key in records:
        firsts.append(counted[header.uri])
        counted[header.uri] += len(texts[key])

    def fetch(document: int, nth: int) -> tuple[int, Passage]:
        passage = passage_at(searcher, keys[document], nth, firsts[document])
        return passage.position, passage

    documents = ([text for _, text in sorted(texts.pop(key).items())] for key in keys)
    text, document_starts, passage_starts = lay_out(documents)
    return Corpus(text, [header for header, *_ in records], document_starts, passage_starts, fetch)
