"""Whether a value is of the kind that its question asks for, and how much of it is the answer."""

import re

from treeseeker.compact.comparisons import asks_yes_or_no, offers_a_choice
from treeseeker.text.dates import calendar_date, date_within
from treeseeker.text.numbers import quantity
from treeseeker.text.words import contains, tokens

_WHICH = r"\b(what|which) (is the |was the )?"
_WANTS_A_DATE = re.compile(rf"^when\b|{_WHICH}(birth )?(date|year)\b(?!-)", re.I)
_WANTS_A_YEAR = re.compile(r"\b(what|which) year (?!end)", re.I)
_WANTS_A_NUMBER = re.compile(r"^how (many|much|tall|high|long|old)\b", re.I)
_WANTS_A_NAME = re.compile(rf"^(who|where)\b|{_WHICH}(place|birthplace|country|city|town)\b", re.I)
_WANTS_ONE_TOWN = re.compile(
    r"^where\b.* (born|die)\W*$|^wh\w+ (is|was) the (place of (birth|death)|birthplace)\b", re.I
)
_PREPOSITION = re.compile(r"^in (?=[A-Z])")


def as_expected_type(question: str, said: str) -> str | None:
    """The value, unless it is of the wrong kind or only repeats the question."""
    if asks_yes_or_no(question):
        return said.lower() if said.lower() in ("yes", "no") else None
    # Only a choice has its answer among its own words.
    if not tokens(said) or contains(question, said) != offers_a_choice(question):
        return None
    if _WANTS_A_DATE.search(question):
        return date_within(said)
    if _WANTS_A_NUMBER.search(question):
        return said if quantity(said) is not None else None
    if _WANTS_A_NAME.search(question) and (said.islower() or date_within(said) == said):
        return None
    return said


def as_asked(question: str, value: str) -> str:
    """The year of a date, or the town of a birth or death. The claim keeps the whole value."""
    if _WANTS_A_YEAR.search(question) and (date := calendar_date(value)) and date[0] > 0:
        return str(date[0])
    parts = _PREPOSITION.sub("", value).split(", ")
    are_names = all(part[:1].isupper() and not part.endswith("D.C") for part in parts)
    return parts[0] if are_names and _WANTS_ONE_TOWN.search(question) else value
