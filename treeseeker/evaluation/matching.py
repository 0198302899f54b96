"""Exact match and F1 as HotpotQA scores them, extended to scripts that have no spaces."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence

from treeseeker.text.words import UNSPACED

_ARTICLES = re.compile(r"\b(a|an|the)\b")
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_VERDICTS = (["yes"], ["no"])


def _is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character).startswith("P")


def _words(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKC", text).lower() if not _is_punctuation(c))
    # An answer such as "A" or "?" would otherwise be empty, and so equal to any other like it.
    return _WORD.findall(_ARTICLES.sub(" ", bare)) or bare.split() or text.split()


def exact_match(answer: str | None, right: Sequence[str]) -> bool:
    return answer is not None and any(_words(answer) == _words(one) for one in right)


def f1(answer: str | None, right: Sequence[str]) -> float:
    return max(_overlap(_words(answer or ""), _words(one)) for one in right)


def _overlap(given: list[str], right: list[str]) -> float:
    if given != right and (given in _VERDICTS or right in _VERDICTS):
        return 0.0
    shared = (Counter(given) & Counter(right)).total()
    return 2 * shared / (len(given) + len(right)) if shared else 0.0
