"""What CLDR knows of each language's numbers. Babel is loaded on first use, as it takes a while."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

_LOCALES = """en en_IN de fr es es_MX pt pt_PT it nl sv da nb fi pl cs ru uk tr id ar he hi zh
zh_Hant ja ko"""
# Usual in the press and in accounts, but not in CLDR.
_ABBREVIATIONS = {
    "en": {"mn": 1e6, "mln": 1e6, "bn": 1e9, "bln": 1e9, "tn": 1e12, "trn": 1e12, "hundred": 1e2},
    "de": {"tsd": 1e3, "mill": 1e6},
    "fr": {"mds": 1e9},
    "zh": {
        "千": 1e3,
        "十万": 1e5,
        "百万": 1e6,
        "千万": 1e7,
        "十亿": 1e9,
        "百亿": 1e10,
        "千亿": 1e11,
    },
    "ja": {
        "千": 1e3,
        "百万": 1e6,
        "千万": 1e7,
        "百萬": 1e6,
        "千萬": 1e7,
        "十億": 1e9,
        "千億": 1e11,
    },
    "ko": {"백만": 1e6, "천만": 1e7, "천억": 1e11},
}


@cache
def locales() -> list["Locale"]:
    from babel import Locale

    return [Locale.parse(name) for name in _LOCALES.split()]


@cache
def decimal_mark(locale: str) -> str:
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(locale)


@cache
def decimal_marks(language: str) -> frozenset[str]:
    """Spanish has two, since Mexico writes a point."""
    return frozenset(decimal_mark(str(own)) for own in locales() if own.language == language)


@cache
def groups_by_point(language: str) -> bool:
    from babel.numbers import get_group_symbol

    return any(get_group_symbol(own) == "." for own in locales() if own.language == language)


@cache
def magnitudes() -> Mapping[str, Mapping[str, float]]:
    """Each word of magnitude, in lower case, with its size in each language that has it."""
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for locale in locales():
        for word, size in _compact_words(locale):
            # Portugal's "Bi" is not Brazil's.
            differs = found[word].get(locale.language, size) != size and locale.territory
            found[word].setdefault(str(locale) if differs else locale.language, size)
    for language, words in _ABBREVIATIONS.items():
        for word, size in words.items():
            found[word][language] = size
    for word, sizes in list(found.items()):
        if "en" in sizes and len(word) > 3:
            found[f"{word}s"].setdefault("en", sizes["en"])
    return dict(found)


def _compact_words(locale: "Locale") -> Iterator[tuple[str, float]]:
    for length in ("long", "short"):
        for patterns in locale.compact_decimal_formats[length].values():
            for size in sorted(patterns, key=int):
                pattern = unicodedata.normalize("NFKC", patterns[size].pattern).lower()
                word = pattern.replace("'", "").strip("0. \u200f")
                if word and "0" in pattern:
                    yield word, int(size) / 10 ** (pattern.count("0") - 1)
