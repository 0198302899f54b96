"""What a run of digits means with a decimal point, and what with a decimal comma."""

import re

DIGITS = r"\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,٫]\d+)?|\d+(?:[.,٫]\d+)*"


def _valid(decimal: str, group: str) -> re.Pattern[str]:
    threes = rf"(?!0)\d{{1,3}}(?:(?:{group}\d{{3}})+|(?:[ ']\d{{3}})+)"
    indian = r"|(?!0)\d{1,2}(?:,\d\d)+,\d{3}" if group == "," else ""
    return re.compile(rf"(?:\d*|{threes}{indian})(?:[{decimal}٫]\d+)?")


_VALID = {".": _valid(".", ","), ",": _valid(",", r"\.")}
PLAIN_DIGITS = {".": str.maketrans("٫", ".", ", '"), ",": str.maketrans("٫,", "..", ". '")}
"""For each decimal mark, the table that turns digits into what `float` reads."""


def readings(digits: str) -> dict[str, float]:
    """The value under each decimal mark that fits. "1,365" has two, "2.5" one, "26.3.4" none."""
    return {
        mark: float(digits.translate(PLAIN_DIGITS[mark]))
        for mark, valid in _VALID.items()
        if valid.fullmatch(digits)
    }


def is_ambiguous(found: dict[str, float]) -> bool:
    return len(found) == 2 and found["."] != found[","]


def grouping_reading(digits: str) -> str:
    """The decimal mark under which ambiguous digits are a whole number."""
    return "." if "," in digits else ","


def parts(digits: str) -> list[str]:
    """The numbers that the digits hold if they are a list, a date or a version."""
    for separator in " ',.٫":
        if separator in digits:
            pieces = digits.split(separator)
            return [part for p in pieces for part in ([p] if readings(p) else parts(p))]
    return [digits]
