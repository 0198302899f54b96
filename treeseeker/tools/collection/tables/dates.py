"""The dates of a column, read together so that one 25/03 settles every 04/03."""

import re
from collections.abc import Collection
from datetime import date

from treeseeker.tools.reading.dates import iso_date

_TIME = re.compile(
    r"[T ,]+(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?([AP]M)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?$", re.I
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_YEAR_FIRST = re.compile(r"\d{4}(?:[-/.]\d\d?[-/.]\d\d?|[-/]\d\d| ?年 ?\d\d? ?月(?: ?\d\d? ?日)?)")
_IN_WORDS = re.compile(
    r"(?:\d\d?(?:st|nd|rd|th|er|\.)?[- ](?:de |of )?)?[^\W\d_]{3,10}\.?[- ]"
    r"(?:\d\d?(?:st|nd|rd|th)?,? )?(?:de )?\d{4}"
)
_SHORT_YEAR_IN_WORDS = re.compile(r"(\d\d?-[^\W\d_]{3}-)(\d\d)")
_SAMPLE = 12


class AmbiguousDatesError(Exception):
    """No cell shows whether the day or the month comes first."""


def column_dates(cells: Collection[str]) -> dict[str, str]:
    """The ISO form of each distinct cell that is a date, if about half of them are."""
    # A date in words is slow to read, so a few cells decide whether the rest are tried.
    sample = [_TIME.sub("", cell) for cell in list(cells)[:: len(cells) // _SAMPLE + 1]]
    shaped = [day for day in sample if _YEAR_LAST.fullmatch(day) or _unambiguous(day)]
    if len(shaped) * 3 < len(sample):
        return {}
    days = {cell: _TIME.sub("", cell) for cell in cells}
    distinct = set(days.values())
    read = _year_last(distinct) | {day: iso for day in distinct if (iso := _unambiguous(day))}
    return {cell: read[day] + _time(cell) for cell, day in days.items() if day in read}


def _unambiguous(text: str) -> str | None:
    if short := _SHORT_YEAR_IN_WORDS.fullmatch(text):
        text = f"{short[1]}{_year(short[2])}"
    iso = iso_date(text) if _YEAR_FIRST.fullmatch(text) or _IN_WORDS.fullmatch(text) else None
    return iso if iso and len(iso) > 4 else None


def _year_last(texts: set[str]) -> dict[str, str]:
    matches = [match for text in texts if (match := _YEAR_LAST.fullmatch(text))]
    day_first, month_first = (
        {m[0]: iso for m in matches if (iso := _checked(_year(m[4]), int(m[month]), int(m[day])))}
        for day, month in ((1, 3), (3, 1))
    )
    # Wherever dates are written with dots, the day comes first.
    if day_first == month_first or all(match[2] == "." for match in matches):
        return day_first
    if day_first.keys() > month_first.keys():
        return day_first
    if month_first.keys() > day_first.keys():
        return month_first
    raise AmbiguousDatesError


def _year(digits: str) -> int:
    """Two digits are read as spreadsheets read them: 29 is 2029, and 30 is 1930."""
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 30 else 1900)


def _checked(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None


def _time(cell: str) -> str:
    if not (match := _TIME.search(cell)):
        return ""
    hour, half = int(match[1]), (match[4] or "").upper()
    if half:
        hour = hour % 12 + 12 * (half == "PM")
    return f" {hour:02}:{match[2]}:{match[3] or '00'}"
