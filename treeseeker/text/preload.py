"""Reads the tables of locales, units and countries, whose first use would block an event loop."""

from functools import cache

from treeseeker.text.countries import country
from treeseeker.text.numbers.currencies import currency
from treeseeker.text.numbers.languages import languages_of
from treeseeker.text.numbers.locales import magnitudes
from treeseeker.text.units import convert, unit_at


@cache
def preload() -> None:
    magnitudes()
    currency("Euro")
    languages_of("im Januar")
    unit_at("km")
    convert(1, "meter", "kilometer")
    country("Chile")
