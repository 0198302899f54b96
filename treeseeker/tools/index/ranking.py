"""Plain text becomes a ranking: BM25 over words, with more for phrases, titles and names."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from tantivy import Occur, Query, Searcher

from treeseeker.tools.index.entries import SCHEMA
from treeseeker.tools.index.terms import is_unspaced, terms

PRESENCE_WEIGHT = 1.0
TITLE_WEIGHT = 0.3
PHRASE_WEIGHT = 0.2
NAME_WEIGHT = 0.8
CAPITAL_WEIGHT = 1.5

MAX_TERMS = 256
MAX_NAME_TERMS = 24

# "Who" and "did" are rare in statements, so BM25 would take them for the point of a question.
# In capitals, as in "the WHO", they are names and stay.
_FUNCTION_WORDS = (
    "a|an|the|and|or|of|in|on|at|to|for|from|by|with|as|that|this|it|its|is|are|was|were|be|"
    "been|do|does|did|has|have|had|who|whom|whose|what|which|when|where|why|how"
)
_FUNCTION_WORD = re.compile(rf"\b(?:{_FUNCTION_WORDS}|{_FUNCTION_WORDS.title()})\b")


def ranking(text: str, searcher: Searcher) -> Query:
    """Built from terms and never parsed, so no character of `text` is an operator."""
    words = terms(text)[:MAX_TERMS]
    weights = _weights(text, words)
    rarity = {word: weight * _rarity(word, searcher) for word, weight in weights.items()}
    clauses = [
        *_words(weights, rarity),
        *_phrases(words, weights),
        *_names(words, rarity, searcher),
    ]
    return Query.boolean_query([(Occur.Should, clause) for clause in clauses])


def _weights(text: str, words: list[str]) -> dict[str, float]:
    """The words that carry the query. Capitals mark those that it is about."""
    rest = _FUNCTION_WORD.sub(" ", unicodedata.normalize("NFC", text))
    kept = set(terms(rest))
    capitalized = set(terms(" ".join(word for word in rest.split() if word != word.lower())))
    return {
        word: CAPITAL_WEIGHT if word in capitalized and not is_unspaced(word) else 1.0
        for word in [word for word in words if word in kept] or words
    }


def _words(weights: dict[str, float], rarity: dict[str, float]) -> Iterator[Query]:
    for word, weight in weights.items():
        in_text = Query.term_query(SCHEMA, "text", word, "freq")
        yield Query.boost_query(in_text, weight)
        # The floor of BM25+: a long passage with every word beats a short one that repeats a few.
        yield Query.const_score_query(in_text, PRESENCE_WEIGHT * rarity[word])
        in_title = Query.term_query(SCHEMA, "title", word, "freq")
        yield Query.boost_query(in_title, weight * TITLE_WEIGHT)


def _phrases(words: list[str], weights: dict[str, float]) -> Iterator[Query]:
    """Neighbours in the query that are neighbours in the text. Unspaced terms already are."""
    for pair in dict.fromkeys(pairwise(words)):
        if any(word in weights for word in pair) and not any(map(is_unspaced, pair)):
            yield Query.boost_query(Query.phrase_query(SCHEMA, "text", list(pair)), PHRASE_WEIGHT)


def _names(words: list[str], rarity: dict[str, float], searcher: Searcher) -> Iterator[Query]:
    """A page whose whole title occurs in the query gains as much as that title is rare.

    This sets an entity's own page above the pages that mention it.
    """
    covered = 0
    for start in range(len(words)):
        # Only the longest name counts: "New York Times" does not ask for the page "York".
        for end in range(min(start + MAX_NAME_TERMS, len(words)), max(start, covered), -1):
            name = " ".join(words[start:end])
            if searcher.doc_freq("name", name):
                covered = end
                gain = NAME_WEIGHT * sum(rarity.get(word, 0) for word in words[start:end])
                if gain:
                    named = Query.term_query(SCHEMA, "name", name, "basic")
                    yield Query.const_score_query(named, gain)
                break


def _rarity(word: str, searcher: Searcher) -> float:
    return math.log(1 + searcher.num_docs / (searcher.doc_freq("text", word) + 0.5))
