"""Numbers as sources write them."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from treeseeker.text.dates import MONTHS
from treeseeker.text.words import tokens

_SCALES = {
    **dict.fromkeys(["thousand", "tausend", "千"], 1e3),
    **dict.fromkeys(["万", "萬"], 1e4),
    **dict.fromkeys(["million", "millions", "millionen", "millones", "mio", "mn", "百万"], 1e6),
    **dict.fromkeys(["亿", "億"], 1e8),
    **dict.fromkeys(["billion", "milliarde", "milliarden", "milliards", "mrd", "bn"], 1e9),
    **dict.fromkeys(["trillion", "万亿"], 1e12),
}
_NUMBER = re.compile(
    r"(?P<sign>(?<![^\s(:=])[-−])?(?P<digits>\d+(?:[.,]\d+)*)"
    rf"(?:\s?(?P<scale>{'|'.join(sorted(_SCALES, key=len, reverse=True))})(?![a-z]))?"
)
SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLED = {word: float(number) for number, word in enumerate(SMALL_NUMBERS.split())}
_LARGER = "twenty thirty forty fifty sixty seventy eighty ninety hundred dozen half third quarter"
_BEYOND_SPELLING = {word + plural for word in _LARGER.split() for plural in ("", "s")}


class Number(NamedTuple):
    written: float
    scale: float

    @property
    def value(self) -> float:
        return self.written * self.scale


@lru_cache(maxsize=4096)
def numbers(text: str) -> tuple[Number, ...]:
    """The numbers written in digits, each with the scale word that follows it."""
    return tuple(
        Number(-part if match["sign"] else part, _SCALES.get(match["scale"], 1.0))
        for match in _NUMBER.finditer(unicodedata.normalize("NFKC", text).lower())
        for part in _read_digits(match["digits"])
    )


def _read_digits(digits: str) -> list[float]:
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
        return [float(digits.replace(",", ""))]
    if re.fullmatch(r"\d{1,3}((\.\d{3}){2,}(,\d+)?|\.\d{3},\d+)", digits):
        return [float(digits.replace(".", "").replace(",", "."))]
    parts = re.split("[.,]", digits)
    return [float(".".join(parts))] if len(parts) <= 2 else [float(part) for part in parts]


def quantity(text: str) -> float | None:
    """The one number that a value such as "4.2 million people" or "three" stands for."""
    found = [number.value for number in numbers(text)]
    words = tokens(text)
    if not found and not _BEYOND_SPELLING & set(words):
        scale = math.prod(_SCALES.get(word, 1.0) for word in words)
        found = [_SPELLED[word] * scale for word in words if word in _SPELLED]
    return found[0] if len(found) == 1 else None


def numbers_occur(claim: str, source: str) -> bool:
    """Whether each number of the claim is in the source, at the same scale."""
    words = tokens(source)
    stated = numbers(source)
    known = [number.value for number in stated]
    known += [_SPELLED.get(word, MONTHS.get(word, math.nan)) for word in words]
    # A table gives its scale once, in the header.
    scales = {scale for word, scale in _SCALES.items() if word in words}
    known += [number.value * scale for number in stated if number.scale == 1 for scale in scales]
    return all(any(math.isclose(n.value, k) for k in known) for n in numbers(claim))


@lru_cache(maxsize=4096)
def unit_of(value: str) -> str:
    return _NUMBER.sub(" ", value.lower())
