"""Plain text becomes a ranking: BM25 over words, with more for exact words, phrases and titles."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise, product

from tantivy import Occur, Query, Searcher

from treeseeker.tools.index.entries import SCHEMA, stems_field
from treeseeker.tools.index.languages import STEMMERS, stems
from treeseeker.tools.index.terms import (
    exact_terms,
    identifiers,
    is_unspaced,
    prepare,
    spaced_words,
    terms,
)

PRESENCE_WEIGHT = 1.0
TITLE_WEIGHT = 0.3
PHRASE_WEIGHT = 0.2
NAME_WEIGHT = 0.8
CAPITAL_WEIGHT = 1.5
EXACT_WEIGHT = 0.2
IDENTIFIER_WEIGHT = 2.0
FORM_WEIGHT = 1.5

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
    written = list(dict.fromkeys(spaced_words(text)[:MAX_TERMS]))
    clauses = [
        *_words(weights, rarity),
        *_exact_words(written, rarity),
        *_other_forms(written, weights, searcher),
        *_identifiers(text, rarity),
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


def _exact_words(written: list[str], rarity: dict[str, float]) -> Iterator[Query]:
    """Operator and operation share a stem, and the word that was asked for comes first."""
    for word in dict.fromkeys(exact_terms(" ".join(written))):
        if gain := EXACT_WEIGHT * sum(rarity.get(term, 0) for term in terms(word)):
            yield Query.const_score_query(Query.term_query(SCHEMA, "exact", word, "basic"), gain)


def _other_forms(
    written: list[str], weights: dict[str, float], searcher: Searcher
) -> Iterator[Query]:
    """A passage that lacks a word gains a little less for another form of it in its language."""
    languages = [language for language in STEMMERS if searcher.doc_freq("language", language)]
    kept = {term: word for word in written for term in terms(word) if term in weights}
    for language, (term, word) in product(languages, kept.items()):
        field = stems_field(language)
        for stem in stems(word, language):
            if count := searcher.doc_freq(field, stem):
                form = Query.term_query(SCHEMA, field, stem, "basic")
                itself = Query.term_query(SCHEMA, "text", term, "basic")
                only_form = Query.boolean_query([(Occur.Must, form), (Occur.MustNot, itself)])
                # Counted with the word itself, so that a rare form cannot outrank it.
                rarity = _idf(count + searcher.doc_freq("text", term), searcher)
                yield Query.const_score_query(only_form, FORM_WEIGHT * weights[term] * rarity)


def _identifiers(text: str, rarity: dict[str, float]) -> Iterator[Query]:
    for identifier in sorted(identifiers(prepare(text)))[:MAX_TERMS]:
        gain = IDENTIFIER_WEIGHT * sum(rarity.get(term, 0) for term in terms(identifier))
        whole = Query.term_query(SCHEMA, "identifier", identifier, "basic")
        yield Query.const_score_query(whole, gain)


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
    return _idf(searcher.doc_freq("text", word), searcher)


def _idf(count: int, searcher: Searcher) -> float:
    return math.log(1 + searcher.num_docs / (count + 0.5))
