"""Whether a value is of the kind that its question asks for, and how much of it is the answer."""

import re

from treeseeker.judges.comparisons import asks_yes_or_no, offers_a_choice
from treeseeker.judges.countries import country
from treeseeker.state.values import calendar_date, date_within, quantity
from treeseeker.state.words import contains, tokens

_WANTS_A_DATE = re.compile(
    r"^when\b|\b(what|which) (is the |was the )?(birth )?(date|year)\b", re.I
)
_WANTS_A_YEAR = re.compile(r"\b(what|which) (is the |was the )?year\b", re.I)
_WANTS_A_NUMBER = re.compile(r"^how (many|much|tall|high|long|old)\b", re.I)
_A_PLACE = r"^where\b|\b(what|which) (is the |was the )?(place|birthplace|city|town|county|state)\b"
_WANTS_A_PLACE = re.compile(_A_PLACE, re.I)
_WANTS_A_COUNTRY = re.compile(r"\b(what|which) (is the )?country\b", re.I)
_WANTS_A_NAME = re.compile(rf"^who\b|{_A_PLACE}|{_WANTS_A_COUNTRY.pattern}", re.I)
_PREPOSITION = re.compile(r"^(in|at|near|on) (the )?(?=[A-Z])")


def fitting(question: str, said: str) -> str | None:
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
    """The year of a date, or one part of an address. The claim behind it keeps the whole value."""
    if _WANTS_A_YEAR.search(question) and (date := calendar_date(value)) and date[0] > 0:
        return str(date[0])
    if offers_a_choice(question):
        return value
    parts = _PREPOSITION.sub("", value).split(", ")
    if _WANTS_A_COUNTRY.search(question) and country(parts[-1]):
        return parts[-1]
    is_an_address = all(part[:1].isupper() and " and " not in part for part in parts)
    if _WANTS_A_PLACE.search(question) and is_an_address and not parts[-1].endswith("D.C"):
        return parts[0]
    return value
