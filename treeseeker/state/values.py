"""Numbers and dates as sources write them, and when two values say the same."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from treeseeker.state.words import STOP_WORDS, contains, same_words, terms, tokens, within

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
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLED = {word: float(number) for number, word in enumerate(_SMALL_NUMBERS.split())}
_LARGER = "twenty thirty forty fifty sixty seventy eighty ninety hundred dozen half third quarter"
_BEYOND_SPELLING = {word + plural for word in _LARGER.split() for plural in ("", "s")}
_MONTH_NAMES = """january,jan,januar february,feb,februar march,mar,marz april,apr may,mai
june,jun,juni july,jul,juli august,aug september,sep,sept october,oct,oktober november,nov
december,dec,dezember"""
MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES.split(), start=1)
    for name in names.split(",")
}
_NUMERIC_DATE = re.compile(r"(?<!\d)(\d{4})\s?[-/年]\s?(\d{1,2})(?!\d)(?:\s?[-/月]\s?(\d{1,2}))?")
_BETWEEN_MEMBERS = re.compile(r"[,;]\s+(?:and\s+)?|[，；、]|\s+and\s+")
_ERAS = {"bc": -1, "bce": -1, "ad": 1, "ce": 1}
_DATE_FILLERS = STOP_WORDS | {"st", "nd", "rd", "th", "c", "circa", "年", "月", "日", *_ERAS}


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
def calendar_date(text: str) -> tuple[int, ...] | None:
    """(year), (year, month) or (year, month, day), for a value that is a date and no more."""
    words = [word for word in tokens(text) if word not in _DATE_FILLERS]
    if not words or not all(word.isdecimal() or word in MONTHS for word in words):
        return None
    if match := _NUMERIC_DATE.search(text):
        parts = tuple(int(part) for part in match.groups() if part)
        return parts if parts[1] <= 12 and len(parts) == len(words) else None
    era = next((_ERAS[word] for word in tokens(text) if word in _ERAS), None)
    digits = [word for word in words if word.isdecimal()]
    years = [int(word) for word in digits if len(word) in (3, 4) or (era and len(digits) == 1)]
    months = [MONTHS[word] for word in words if word in MONTHS]
    days = [int(word) for word in digits if len(word) <= 2 and int(word) not in years]
    if len(years) != 1 or len(months) > 1 or len(days) > len(months):
        return None
    return (years[0] * (era or 1), *months, *days)


def date_within(text: str) -> str | None:
    """The longest run of words in a text that is a date."""
    words = text.split()[:24]
    runs = [words[a:b] for a in range(len(words)) for b in range(a + 1, min(a + 5, len(words)) + 1)]
    texts = (" ".join(run).strip("(),.;") for run in runs if run[0].lower() not in STOP_WORDS)
    dates = [(found, run) for run in texts if (found := calendar_date(run))]
    return max(dates, key=lambda date: len(date[0]))[1] if dates else None


def same_value(a: str, b: str) -> bool:
    """Whether two spellings give one value, to the same precision."""
    if (first := calendar_date(a)) and (second := calendar_date(b)):
        return first == second
    return same_words(_unit(a), _unit(b)) and numbers_occur(a, b) and numbers_occur(b, a)


@lru_cache(maxsize=4096)
def _unit(value: str) -> str:
    return _NUMBER.sub(" ", value.lower())


def compatible(a: str, b: str) -> bool:
    """Whether two values can both be right, one being at most a refinement of the other."""
    if (first := calendar_date(a)) and (second := calendar_date(b)):
        return all(x == y for x, y in zip(first, second, strict=False))
    left, right = numbers(a), numbers(b)
    if len(left) == len(right) == 1:
        units = _unit(a), _unit(b)
        same_unit = within(*units) or not all(map(tokens, units))
        return same_unit and (_rounds_to(left[0], right[0]) or _rounds_to(right[0], left[0]))
    return within(a, b)


def agree(a: str, b: str) -> bool:
    """Whether two values are compatible, and not in different currencies."""
    signs = [{sign for sign in value if unicodedata.category(sign) == "Sc"} for value in (a, b)]
    return compatible(a, b) and (signs[0] == signs[1] or not all(signs))


def need_converting(a: str, b: str) -> bool:
    """Whether they are different figures in different units, which may be one amount."""
    if calendar_date(a) or calendar_date(b) or None in (quantity(a), quantity(b)):
        return False
    units = [terms(_unit(value)) - terms(_SMALL_NUMBERS) for value in (a, b)]
    return all(units) and units[0].isdisjoint(units[1]) and quantity(a) != quantity(b)


def _rounds_to(exact: Number, rough: Number) -> bool:
    if rough.scale == 1:
        return math.isclose(exact.value, rough.value)
    decimals = len(f"{rough.written:g}".partition(".")[2])
    return math.isclose(round(exact.value / rough.scale, decimals), rough.written)


def members(value: str) -> list[str]:
    """The parts of a value that lists several things."""
    return [member for member in _BETWEEN_MEMBERS.split(value) if tokens(member)]


def states(text: str, value: str) -> bool:
    """Whether the text holds the value: word for word, or a date or number spelled otherwise."""
    if contains(text, value):
        return numbers_occur(value, text) or bool(calendar_date(value))
    if wanted := calendar_date(value):
        words = [word for word in tokens(text) if word not in _DATE_FILLERS]
        runs = (words[start : start + len(wanted)] for start in range(len(words)))
        return any(calendar_date(sep.join(run)) == wanted for run in runs for sep in " -")
    unit = _unit(value)
    has_unit = not tokens(unit) or contains(text, unit)
    return len(numbers(value)) == 1 and has_unit and numbers_occur(value, text)
