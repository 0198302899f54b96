"""What units are called in each language, from CLDR."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from treeseeker.text.numbers.locales import locales

if TYPE_CHECKING:
    from babel import Locale

# The units that documents use. The names of CLDR's others ("point", "chain") mostly count things.
_UNITS = {
    "length": "kilometer meter centimeter millimeter micrometer nanometer mile yard foot inch "
    "nautical-mile light-year",
    "area": "square-kilometer square-meter square-centimeter square-mile square-foot hectare acre",
    "volume": "cubic-kilometer cubic-meter cubic-foot hectoliter liter milliliter gallon",
    "mass": "tonne kilogram gram milligram microgram ton pound ounce",
    "duration": "century decade year month week day hour minute second millisecond microsecond "
    "nanosecond",
    "speed": "kilometer-per-hour meter-per-second mile-per-hour knot",
    "temperature": "celsius fahrenheit kelvin",
    "power": "gigawatt megawatt kilowatt watt horsepower",
    "energy": "kilowatt-hour kilojoule joule kilocalorie",
    "digital": "petabyte terabyte gigabyte megabyte kilobyte byte gigabit megabit kilobit bit",
    "concentr": "percent permille",
}


def _names(locale: "Locale", length: str) -> Iterator[tuple[str, str]]:
    # Babel can format a unit, but has no public way to list the forms of its name.
    patterns = locale._data["unit_patterns"]
    for kind, units in _UNITS.items():
        for unit in units.split():
            for form in patterns.get(f"{kind}-{unit}", {}).get(length, {}).values():
                name = unicodedata.normalize("NFKC", form).replace("{0}", "").strip(" .\u200f")
                yield name, unit.replace("-", "_")


@cache
def unit_languages() -> dict[str, set[str]]:
    """The languages that have each full name of a unit."""
    found = defaultdict(set)
    for locale in locales():
        for name, _ in _names(locale, "long"):
            found[name.lower()].add(locale.language)
    return dict(found)


@cache
def units_by_name() -> dict[str, str]:
    """Full names in lower case and symbols as written. English wins where languages differ."""
    found: dict[str, str] = {}
    for locale in locales():
        for name, unit in _names(locale, "long"):
            found.setdefault(name.lower(), unit)
        for name, unit in _names(locale, "short"):
            if locale.language in ("en", "de") or not name.isascii():
                found.setdefault(name, unit)
    return found
