"""The word of magnitude after a number: "million", "Mrd.", "crore", "万", "M"."""

import re
from functools import cache
from typing import NamedTuple

from treeseeker.text.numbers.context import Context
from treeseeker.text.numbers.locales import magnitudes
from treeseeker.text.numbers.separators import readings
from treeseeker.text.words import UNSPACED

_ON_MONEY = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12, "l": 1e5, "cr": 1e7}
_ON_COUNTS = {"k": 1e3, "K": 1e3, "M": 1e6}
_ON_DECIMALS = {"B": 1e9, "T": 1e12, "Cr": 1e7}
_UNITS = {"m", "mm", "t", "l", "mi"}
# Foreign magnitudes that are something else in English, and short ones that are nothing else.
_ENGLISH_OTHERWISE = {"mi", "bin", "bi", "tri", "bio", "bill", "mill", "mia", "rb", "md"}
_UNMISTAKABLE = {"mio", "mrd", "mln", "mld", "tsd", "mds", "tys", "tis", "mn"}
# English has these, but too seldom to be assumed.
_SELDOM_ENGLISH = {"billions", "bln", "tn"}
_DIMENSION = re.compile(r" (?:high|tall|long|wide|deep|above|below|away|from|in|of|and|x)\b")
# After these, 千 and 兆 are the kilo and mega of a unit.
_PREFIXED_UNIT = "(?<=[千兆])[克米瓦卡焦帕赫伏升字]"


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
    return re.compile(
        rf"[ -]?((?:{spaced})(?![^\W{UNSPACED}]|\^\d)"
        rf"|(?:{'|'.join(unspaced)})(?!{_PREFIXED_UNIT}))",
        re.IGNORECASE,
    )


def scale_at(after: str, digits: str, context: Context, *, is_money: bool) -> Scale:
    """The magnitude that the text after a number starts with."""
    if not (match := scale_words().match(after)):
        return NO_SCALE
    word, length = match[1].lower(), match.end()
    by_language = magnitudes().get(word, {})
    sizes = frozenset(by_language.values())
    if not sizes:
        return NO_SCALE
    is_short = word.isascii() and len(word) <= 3 and word not in _UNMISTAKABLE
    is_doubtful = is_short or word in _ENGLISH_OTHERWISE
    if not is_doubtful and len(sizes) == 1:
        # The Korean for "trillion" is also that for the "Article" of a law.
        return _chained(Scale(sizes, length, is_certain=word != "조"), after)

    shown = context.languages()
    has_decimal_comma = list(readings(digits)) == [","] and "," in digits
    may_assume = not (
        context.strict or has_decimal_comma or (word in _SELDOM_ENGLISH and not is_money)
    )
    is_english = shown == {"en"} or (may_assume and ("en" in shown or not shown))
    own = frozenset(size for name, size in by_language.items() if name[:2] in shown)
    if len(own) > 1 and context.locale in by_language:
        return Scale(frozenset([by_language[context.locale]]), length)
    if is_doubtful and (len(word) == 1 or word in _ON_MONEY):
        if is_english or not own:
            is_indian = context.locale == "en_IN" and match[1] in ("L", "Cr")
            is_plain = is_english or (match[1] in _UNITS and not context.strict)
            return _letter(match, digits, sizes, is_money=is_money or is_indian, is_plain=is_plain)
        if match[1] in _UNITS and not is_money:
            return NO_SCALE
    if is_english and "en" in by_language:
        return _chained(Scale(frozenset([by_language["en"]]), length), after)
    if is_english and word in _ENGLISH_OTHERWISE and (shown or word in _UNITS) and not is_money:
        return NO_SCALE
    if own:
        return Scale(own, length, is_certain=len(word) > 1)
    return Scale(sizes | {1.0} if is_doubtful else sizes, length)


def _letter(
    match: re.Match[str], digits: str, sizes: frozenset[float], *, is_money: bool, is_plain: bool
) -> Scale:
    """A letter may as well be a unit, or part of a name: 300 K, flat 12B."""
    letter, length = match[1], match.end()
    is_attached = match.start(1) == 0
    if is_money and letter.lower() in _ON_MONEY:
        # "7 T€" is German for thousands, and "€7 B" Turkish.
        if letter in "tTB" and (not is_attached or match.string[length:].startswith("€")):
            return Scale(sizes, length)
        return Scale(frozenset([_ON_MONEY[letter.lower()]]), length)
    size = _ON_COUNTS.get(letter) or ("." in digits and _ON_DECIMALS.get(letter))
    if is_attached and size:
        return Scale(frozenset([size]), length, is_certain=False)
    rest = match.string[length:]
    counts_something = is_attached and re.match(" [a-z]", rest) and not _DIMENSION.match(rest)
    if not is_plain or letter in _ON_COUNTS | _ON_DECIMALS or (letter == "m" and counts_something):
        return Scale(sizes | {1.0}, length, is_certain=False)
    return NO_SCALE


def _chained(scale: Scale, after: str) -> Scale:
    """With a greater magnitude that multiplies it, as in "hundred thousand"."""
    match = scale_words().match(after, scale.length)
    size = magnitudes().get(match[1].lower(), {}).get("en", 0) if match else 0
    if match and len(match[1]) > 3 and size > max(scale.sizes):
        return Scale(frozenset(own * size for own in scale.sizes), match.end())
    return scale
