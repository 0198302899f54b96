"""Numbers that English spells out."""

import math
from collections.abc import Iterator, Sequence

SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: number for number, word in enumerate(SMALL_NUMBERS.split())}
_ALL = {
    **_SMALL,
    **{word: number for number, word in enumerate(_TEENS.split(), start=13)},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), start=2)},
}
_SCALES = {"thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9}
_SCALES |= {"trillion": 1e12}
_LARGER = f"{_TEENS} {_TENS} hundred dozen half third quarter fifth tenth"
_BEYOND_SPELLING = {word + plural for word in _LARGER.split() for plural in ("", "s")}
NUMBER_WORDS = frozenset([*_SMALL, *_SCALES])


def spelled_quantity(words: Sequence[str]) -> float | None:
    """The value of "three" or "two million". Longer phrases have too many forms to be sure of."""
    found = [_SMALL[word] for word in words if word in _SMALL]
    if len(found) != 1 or _BEYOND_SPELLING & set(words):
        return None
    return found[0] * math.prod(_SCALES.get(word, 1.0) for word in words)


def spelled_values(words: Sequence[str]) -> Iterator[float]:
    """What a claim may put into digits: each of "twenty-two", "six hundred" and "two million"."""
    value: float | None = None
    for word in [*words, ""]:
        if value and (size := 100 if word == "hundred" else _SCALES.get(word)):
            value *= size
        elif value and value >= 20 and value % 10 == 0 and 0 < _ALL.get(word, 0) < 10:
            value += _ALL[word]
        else:
            if value is not None:
                yield value
            value = _ALL.get(word)
