"""Dates as sources write them."""

import re
from functools import lru_cache

from treeseeker.text.words import STOP_WORDS, tokens

_MONTH_NAMES = """january,jan,januar february,feb,februar march,mar,marz april,apr may,mai
june,jun,juni july,jul,juli august,aug september,sep,sept october,oct,oktober november,nov
december,dec,dezember"""
MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES.split(), start=1)
    for name in names.split(",")
}
_NUMERIC_DATE = re.compile(r"(?<!\d)(\d{4})\s?[-/年]\s?(\d{1,2})(?!\d)(?:\s?[-/月]\s?(\d{1,2}))?")
_ERAS = {"bc": -1, "bce": -1, "ad": 1, "ce": 1}
DATE_FILLERS = STOP_WORDS | {"st", "nd", "rd", "th", "c", "circa", "年", "月", "日", *_ERAS}


@lru_cache(maxsize=4096)
def calendar_date(text: str) -> tuple[int, ...] | None:
    """(year), (year, month) or (year, month, day), for a value that is a date and no more."""
    words = [word for word in tokens(text) if word not in DATE_FILLERS]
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
