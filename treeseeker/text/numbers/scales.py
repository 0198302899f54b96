"""The word of magnitude after a number: "million", "Mrd.", "crore", "万", "M"."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from treeseeker.text.numbers.locales import magnitudes
from treeseeker.text.words import UNSPACED

_ON_MONEY = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12, "l": 1e5, "cr": 1e7}
_ON_COUNTS = {"k": 1e3, "K": 1e3, "M": 1e6}
# Foreign abbreviations that mean nothing else, and those that English uses for something else.
_UNMISTAKABLE = {"mio", "mrd", "mln", "mld", "tsd", "mds", "tys", "tis"}
_ENGLISH_OTHERWISE = {"mi", "mm", "bin", "bi", "tri", "bio", "bill", "mill", "mia", "rb", "md"}
_DIMENSION = re.compile(r" (?:high|tall|long|wide|deep|above|below|away|from|in|of|and|x)\b")


class Scale(NamedTuple):
    sizes: frozenset[float]
    """Every size that it may have. 1 is among them where it may be no magnitude at all."""
    length: int
    is_certain: bool = True
    """False for a letter, which a claim may fairly leave out: 128M of memory is 128 megabytes."""


NO_SCALE = Scale(frozenset([1.0]), 0)


@cache
def scale_words() -> re.Pattern[str]:
    words = sorted({*magnitudes(), *_ON_MONEY}, key=len, reverse=True)
    unspaced = [word for word in words if re.match(f"[{UNSPACED}\uac00-\ud7af]", word)]
    spaced = "|".join(re.escape(word) for word in words if word not in unspaced)
    return re.compile(rf"[ -]?((?:{spaced})(?![^\W{UNSPACED}]|[/^]\w)|{'|'.join(unspaced)})", re.I)


def scale_at(
    after: str, languages: Callable[[], frozenset[str]], *, is_money: bool, strict: bool
) -> Scale:
    """The magnitude that a text starts with. The languages are asked for only where they matter."""
    if not (match := scale_words().match(after)):
        return NO_SCALE
    written, length = match[1], match.end()
    word = written.lower()
    by_language = magnitudes().get(word, {})
    sizes = frozenset(by_language.values())
    is_short = word.isascii() and len(word) <= 3 and word not in _UNMISTAKABLE
    if not is_short and word not in _ENGLISH_OTHERWISE and len(sizes) == 1:
        return _chained(Scale(sizes, length), after)
    shown = languages()
    is_english = "en" in shown or (not shown and not strict)
    if len(word) == 1 or word in _ON_MONEY:
        if is_english or is_money or not shown:
            return _letter(match, sizes, is_money=is_money, is_english=is_english)
        # In any language, "5 m" and "5 t" are metres and tonnes.
        if written in ("m", "mm", "t", "l"):
            return NO_SCALE
    own = frozenset(size for language, size in by_language.items() if language in shown)
    if is_english and "en" in by_language:
        return _chained(Scale(own or frozenset([by_language["en"]]), length), after)
    if is_english and word in _ENGLISH_OTHERWISE and not is_money:
        return NO_SCALE
    if own:
        return Scale(own, length, is_certain=len(word) > 1)
    return Scale(sizes | {1.0} if is_short or word in _ENGLISH_OTHERWISE else sizes, length)


def _letter(
    match: re.Match[str], sizes: frozenset[float], *, is_money: bool, is_english: bool
) -> Scale:
    letter, length = match[1], match.end()
    is_attached = match.start(1) == 0
    if is_money and letter.lower() in _ON_MONEY:
        return Scale(frozenset([_ON_MONEY[letter.lower()]]), length)
    if is_attached and letter in _ON_COUNTS:
        return Scale(frozenset([_ON_COUNTS[letter]]), length, is_certain=False)
    rest = match.string[length:]
    may_be_millions = is_attached and re.match(" [a-z]", rest) and not _DIMENSION.match(rest)
    if (
        not is_english
        or letter in ("k", "K", "M", "B", "T", "Cr")
        or (letter == "m" and may_be_millions)
    ):
        return Scale(sizes | {1.0}, length, is_certain=False)
    return NO_SCALE


def _chained(scale: Scale, after: str) -> Scale:
    """With a greater magnitude that multiplies it, as in "hundred thousand"."""
    match = scale_words().match(after, scale.length)
    size = magnitudes().get(match[1].lower(), {}).get("en", 0) if match else 0
    if match and len(match[1]) > 3 and size > max(scale.sizes):
        return Scale(frozenset(own * size for own in scale.sizes), match.end())
    return scale
