"""Plain text for what only looks convey: raised text, boxes to tick, the numbers of lists."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_DIGITS = re.compile(r"[\d+−-]+")
_NEEDS_NO_SIGN = re.compile(r"st|nd|rd|th|er|re|ème|[eºª°®™©*†‡]+|(\[.*\])", re.IGNORECASE)


class Run(NamedTuple):
    text: str
    position: str | None = None
    """Word's names: "superscript" or "subscript". Anything else is on the line."""


def joined(runs: Iterable[Run]) -> str:
    """Editors split runs anywhere, so neighbours are joined first: 10^12, not 10^1^2."""
    text = ""
    for position, group in groupby(runs, key=lambda run: run.position):
        part = "".join(run.text for run in group)
        if position == "superscript":
            part = raised(text, part)
        text += lowered(part) if position == "subscript" else part
    return text


def box(is_ticked: bool) -> str:
    """The words beside an empty box must not read as a statement."""
    return "[ticked]" if is_ticked else "[not ticked]"


def raised(before: str, text: str) -> str:
    """After a digit it is 10^6, since search and comparison fold 10⁶ into 106."""
    mark = text.strip()
    if not mark or _NEEDS_NO_SIGN.fullmatch(mark):
        return text
    if _DIGITS.fullmatch(mark) and not re.search(r"\d[.,]?$", before[-2:]):
        return text.translate(_RAISED)
    return text.replace(mark, f"^{mark}" if re.fullmatch(r"[+−-]?[\w.]+", mark) else f"^({mark})")


def lowered(text: str) -> str:
    mark = text.strip()
    if not mark or _DIGITS.fullmatch(mark):
        return text.translate(_LOWERED)
    return text.replace(mark, f"_{mark}" if mark.isalnum() else f"_({mark})")


def numeral(number: int, form: str) -> str:
    """A list's number in a form that Word names, such as lowerLetter or upperRoman."""
    if form.endswith("Letter") and 0 < number < 1000:
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif form.endswith("Roman") and 0 < number < 4000:
        text = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    else:
        text = {"none": "", "decimalZero": f"{number:02}"}.get(form, str(number))
    return text.upper() if form.startswith("upper") else text
