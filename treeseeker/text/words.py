"""Lexical comparison of short texts, blind to case, accents and punctuation."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Chinese and Japanese script, in which a character is the nearest thing to a word."""
_TOKEN = re.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_UNACCENTED = str.maketrans("ıłøđð", "ilodd")
_STOP_WORDS = """a about also an and are as at be been both by can did do does for from had has have
he her his how i if in into is it its many much of on or s she so than that the their them there
these they this those to was were what when where which who whom whose why will with"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


@lru_cache(maxsize=8192)
def tokens(text: str) -> tuple[str, ...]:
    if text.isascii():
        return tuple(_TOKEN.findall(text.lower()))
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return tuple(_TOKEN.findall(bare.casefold().translate(_UNACCENTED)))


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """What a text is about: its word stems, and its pairs of unspaced characters."""
    words = tokens(text)
    stems = {_stem(word) for word in words if word not in STOP_WORDS and not is_unspaced(word)}
    pairs = {a + b for a, b in pairwise(words) if is_unspaced(a) and is_unspaced(b)}
    return frozenset(stems | pairs)


def _stem(word: str) -> str:
    return word if word[0].isdigit() else word.removesuffix("s")[:6]


def coverage(query: str, text: str) -> float:
    """The share of the query's terms that the text has."""
    wanted = terms(query)
    return len(wanted & terms(text)) / len(wanted) if wanted else 0.0


def most_relevant(query: str, items: Iterable[T], text: Callable[[T], str], limit: int) -> list[T]:
    """The items that share most with the query. Rare terms count more; ties keep their order."""
    wanted = terms(query)
    shared = [(item, wanted & terms(text(item))) for item in items]
    weight = by_rarity(has for _, has in shared)
    shared.sort(key=lambda pair: -weight(pair[1]))
    return [item for item, _ in shared[:limit]]


def by_rarity(held: Iterable[frozenset[str]]) -> Callable[[frozenset[str]], float]:
    """Weighs a set of terms: the fewer of these sets hold a term, the more it counts."""
    holders = Counter(term for has in held for term in has)
    return lambda found: sum(holders[term] ** -0.5 for term in sorted(found))


def contains(text: str, phrase: str) -> bool:
    """Whether the phrase's words stand in the text, whole and in a row."""
    wanted = " ".join(tokens(phrase))
    return bool(wanted) and f" {wanted} " in f" {' '.join(tokens(text))} "


def same_words(a: str, b: str) -> bool:
    return tokens(a) == tokens(b)


def within(a: str, b: str) -> bool:
    """Whether one name is a shorter form of the other, as "Curie" is of "Marie Curie"."""
    first, second = (set(tokens(name)) - STOP_WORDS or set(tokens(name)) for name in (a, b))
    return bool(first and second) and (first <= second or second <= first)


def clip(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def fingerprint(*texts: str) -> str:
    """Equal for texts with the same words."""
    words = "\n".join(" ".join(tokens(text)) for text in texts)
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:12]


def keywords(question: str) -> str:
    return " ".join(word for word in question.split() if terms(word)).rstrip("?")


def unique(ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(ids))
