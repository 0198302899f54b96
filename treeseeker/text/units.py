"""Units of measure: which one a text names, and a value in another."""

import re
from functools import cache, lru_cache
from typing import Any

from treeseeker.text.numbers.unit_names import units_by_name

_LONGEST_NAME = 4
# Usual in print, but not in CLDR.
_SPELLINGS = {
    "tonne": "tonne tonnes",
    "pound": "lbs",
    "second": "s secs",
    "minute": "mins",
    "hour": "h hrs",
    "year": "yrs",
    "percent": "pct",
    "knot": "kn",
    "liter": "l",
    "milliliter": "ml",
    "kilobyte": "KB",
    "kilometer_per_hour": "kph kmh",
    **{unit: unit for unit in ("KiB", "MiB", "GiB", "TiB", "Wh", "MWh", "GWh", "TWh")},
}
_PINT_NAMES = {"celsius": "degC", "fahrenheit": "degF", "decade": "ten_years"}


@cache
def _units() -> dict[str, str]:
    found = {name: unit for unit, names in _SPELLINGS.items() for name in names.split()}
    found["per cent"] = "percent"
    for name, unit in units_by_name().items():
        found.setdefault(name.replace("^", ""), unit)
    return found


@lru_cache(maxsize=4096)
def unit_at(text: str) -> tuple[str, int] | None:
    """The unit that a text starts with, and where it ends."""
    ends = [word.end() for word in re.finditer(r"[^\s,;:.()]+|(?<=\w)\.(?= )", text[:60])]
    ends = [*(slash.start() for slash in re.finditer("/", text[:20])), *ends[:_LONGEST_NAME]]
    for end in sorted(ends, reverse=True):
        name = re.sub(r"(?<=met)re|(?<=lit)re", "er", text[:end].strip(" -"))
        name = re.sub(r"^sq\.? ?(k?m|mi|ft)$", r"\g<1>2", name).replace("^", "")
        # "5 in 2020" has no inches.
        if name == "in" and text[end:].strip():
            return None
        spellings = (text[:end].strip(), name, name.lower() if len(name) > 3 else "")
        if unit := next(filter(None, map(_units().get, filter(None, spellings))), None):
            return unit, end
    return None


def is_unit(name: str) -> bool:
    return name in _units().values()


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    registry.define("ten_years = 10 * year")  # Its own decade is a factor of ten.
    return registry


def _pint_name(unit: str) -> str:
    return _PINT_NAMES.get(unit) or re.sub(
        "(?<=square)_|(?<=cubic)_|_(?=per_)|(?<=_per)_", " ", unit
    )


def convert(value: float, unit: str, target: str) -> float | None:
    """None where the two measure different things."""
    if unit == target:
        return value
    registry = _registry()
    source, wanted = (registry.Unit(_pint_name(name)) for name in (unit, target))
    # To pint, a byte and a percent are both plain numbers.
    if registry.get_root_units(source)[1] != registry.get_root_units(wanted)[1]:
        return None
    return float(f"{registry.Quantity(value, source).to(wanted).magnitude:.12g}")
