"""Whether a source bears out the numbers of a claim."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from treeseeker.text.dates import MONTHS
from treeseeker.text.numbers.locales import magnitudes
from treeseeker.text.numbers.scan import Number, normalised, numbers, part_values
from treeseeker.text.numbers.separators import is_ambiguous, readings
from treeseeker.text.numbers.spelled import spelled_values
from treeseeker.text.words import tokens

_RANGE = re.compile(r" ?(?:[-–—~]|to|and|or|bis|und|à|et|a|y|e|至|到) ?\D{0,3}")
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.(?:\d\d){1,2}|\d{4}\.\d\d?\.\d\d?")
_VERSION = re.compile(r"\d+\.\d+")
_BEFORE_VERSION = re.compile(r"(?:[A-Z][\w+#]*|\b(?:version|v|release|section|in|since)|§):? ?$")
_UNIT = re.compile(r" ?(?:[%°]|(?:percent|[kcm]?m|[km]?g|[kMGT]B|m?s)\b)")
_HEADER_SCALES = {
    r"[$€£¥] ?(?:k|'?000s?)\b|\('?000s?\)|\bT(?:EUR|CHF|€)": 1e3,
    r"(?:[$€£¥]|\b(?:USD|EUR|GBP|CHF)) ?(?:mm?|MM?)\b|\bM(?:EUR|USD|SEK|€)": 1e6,
    r"[$€£¥] ?(?:bn|B)\b": 1e9,
}


def numbers_occur(claim: str, source: str) -> bool:
    """Whether each number of the claim is in the source, at the same scale."""
    return not missing_numbers(claim, source)


def missing_numbers(claim: str, source: str) -> list[str]:
    """The claim's numbers, as it writes them, that the source does not bear out."""
    text, found = normalised(claim), numbers(claim)
    return [
        text[number.start : number.end]
        for number, scale in zip(found, _shared_scales(text, found), strict=True)
        if not _stated(source).bears_out(number, text, scale)
    ]


def _key(value: float) -> str:
    return f"{value + 0.0:.15g}"


def _written(number: Number, text: str) -> str:
    return "".join(text[number.start : number.end].lower().split())


class _Stated:
    """The numbers of a source, in every form in which a claim may repeat them."""

    def __init__(self, source: str) -> None:
        self._text = text = normalised(source)
        self._found = found = numbers(source)
        self._written = {_written(number, text) for number in found}
        self._written |= {number.digits for number in found if not number.is_scale_certain}
        self._written |= set(re.findall(r"(?:\^|(?<=m))(\d+)", text))
        for digits in (number.digits for number in found if not number.values):
            # What holds for version 3.10.2 is said of 3.10.
            self._written |= {digits[: dot.start()] for dot in re.finditer(r"\.", digits[:40])}

    @cached_property
    def _by_value(self) -> dict[str, list[Number | None]]:
        """Each value with the numbers that have it, or with None where it is only implied."""
        text, found = self._text, self._found
        by_value: dict[str, list[Number | None]] = defaultdict(list)
        words = tokens(text)
        others = [*spelled_values(words), *(MONTHS[word] for word in words if word in MONTHS)]
        header = _header_scales(text, found)
        for number, shared in zip(found, _shared_scales(text, found), strict=True):
            values = _certain(number)
            for value in values:
                by_value[_key(value)].append(number)
            scales = {shared, *header} - {1} if number.scale == 1 else set()
            others += [value * scale for value in values for scale in scales]
            if text[number.start - 1 : number.start] == "(" and text[number.end :][:1] == ")":
                others += [-value for value in values]
            if _may_be_several(number, text):
                others += [value for part in part_values(number) for value in part]
        for value in others:
            by_value[_key(value)].append(None)
        return by_value

    def bears_out(self, number: Number, claim: str, shared_scale: float) -> bool:
        if _written(number, claim) in self._written:
            return True
        values = {value * scale for value in _claimed(number) for scale in (1, shared_scale)}
        for value in values:
            for stated in self._by_value.get(_key(value), ()):
                if not (stated and _are_other_versions(number, claim, stated, self._text)):
                    return True
        if not _may_be_several(number, claim) or _is_dotted_name(number):
            return False
        return all(any(_key(v) in self._by_value for v in part) for part in part_values(number))


_stated = lru_cache(maxsize=256)(_Stated)


def _certain(number: Number) -> frozenset[float]:
    """What a source's number bears out: nothing but itself while its separator is in doubt."""
    is_open = number.value is None and is_ambiguous(readings(number.digits))
    if is_open and number.digits.endswith("000") and number.scale == 1:
        return frozenset([max(number.values, key=abs)])
    return frozenset() if is_open else number.values


def _claimed(number: Number) -> frozenset[float]:
    if number.value is None and number.digits.endswith("000") and number.scale == 1:
        return _certain(number)
    if number.value is None and not number.is_scale_certain:  # Or "12B" would pass for "12M".
        return number.values - {min(number.values, key=abs, default=0)}
    return number.values


def _is_dotted_name(number: Number) -> bool:
    is_dotted = not number.values and "," not in number.digits
    return is_dotted and not _DOTTED_DATE.fullmatch(number.digits)


def _may_be_several(number: Number, text: str) -> bool:
    """As "4.5.2021" is, and "120 300" or ",120,300" may be in a row of a table."""
    if not number.values:
        return True
    in_a_row = " " in number.digits or text[number.start - 1 : number.start] == ","
    return in_a_row and not number.currency and not re.search(r"[ ,]0\d", number.digits)


def _are_other_versions(claimed: Number, claim: str, stated: Number, source: str) -> bool:
    """Whether equal decimals name different things, as Python 3.1 and 3.10 do."""
    pair = (claimed, claim), (stated, source)
    for number, text in pair:
        is_measured = number.currency or number.scale != 1 or _UNIT.match(text, number.end)
        if is_measured or not _VERSION.fullmatch(number.digits):
            return False
    is_named = [bool(_BEFORE_VERSION.search(t[max(n.start - 24, 0) : n.start])) for n, t in pair]
    is_alone = [text.strip() == number.digits for number, text in pair]
    return is_named[0] or (is_alone[0] and (is_named[1] or is_alone[1]))


def _shared_scales(text: str, found: tuple[Number, ...]) -> Iterator[float]:
    """For each number, the magnitude that it takes from the end of its range: "4 to 5 million"."""
    for number, following in zip(found, [*found[1:], None], strict=False):
        is_range = following and _RANGE.fullmatch(text, number.end, following.start)
        yield following.scale if following and is_range and number.scale == 1 else 1.0


def _header_scales(text: str, found: tuple[Number, ...]) -> set[float]:
    """The magnitudes that follow no number, since a table gives its scale once, in the header."""
    if not found:
        return set()
    edges = [0, *(edge for n in found if n.scale != 1 for edge in (n.start, n.end)), len(text)]
    rest = "\n".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    scales = {size for sign, size in _HEADER_SCALES.items() if re.search(sign, rest)}
    for word in set(re.findall(r"[千万萬亿億百]+|[^\W\d_千万萬亿億百]+", rest.lower())):
        sizes = magnitudes().get(word, {})
        if len(word) > 3 or not word.isascii() or word in ("mn", "bn", "mio", "mrd", "mln", "tsd"):
            scales |= {sizes["en"]} if "en" in sizes else set(sizes.values())
    return scales
