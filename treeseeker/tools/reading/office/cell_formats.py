"""A cell's value as its number format shows it. Whole dates are given in ISO form."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne

# Quoted or escaped text, padding, a bracket, a run of digit places, or any other sign.
_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|\.?[0#?][0#?,]*(?:\.[0#?]*)?,*(?:e[+-]0+)?|.',
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\.?[0#?]|general", re.IGNORECASE)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?[\d.]+)\]")
_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, style: str) -> str:
    if isinstance(value, date | time | timedelta):
        return _moment(value, "".join(t for t in _sections(style)[0] if _is_code(t)).lower())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    sections = _sections(style)
    tokens, is_signed = _section_for(value, sections)
    places = [token for token in tokens if _DIGITS.match(token)]
    if not places or (len(places) > 1 and "/" in tokens):
        # A format that hides the number, or makes it a dash or a fraction, is no use in a sum.
        return _general(value)
    number = Decimal(_general(abs(value))) * 100 ** tokens.count("%")
    texts = iter(_filled(number, places))
    text = "".join(next(texts) if _DIGITS.match(token) else _literal(token) for token in tokens)
    # Red alone marks a loss in many formats, and text has no colour.
    is_signed = is_signed and bool(re.search(r"[-−(▲△]|[CD]R", text))
    return "-" * (value < 0 and not is_signed) + text.strip()


@lru_cache(maxsize=1024)
def _sections(style: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(style):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: float, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The part of a format that applies, and whether it is the one for negative numbers."""
    conditions = [_CONDITION.search("".join(section)) for section in sections]
    if any(conditions):
        for section, test in zip(sections, conditions, strict=True):
            if not test or _COMPARISONS.get(test[1], eq)(value, float(test[2])):
                return section, False
        return [], False
    if value < 0 and len(sections) > 1:
        return sections[1], True
    return sections[2 if value == 0 and len(sections) > 2 else 0], False


def _general(value: float | Decimal) -> str:
    return str(value) if isinstance(value, int) else f"{float(value):.15g}"


def _filled(number: Decimal, places: list[str]) -> list[str]:
    if len(places) == 1:
        return [_digits(number, places[0].lower())]
    # The digits of a telephone number or a code are dealt from the right: 000-0000.
    rest = _digits(number, "".join(places).lower())
    parts: list[str] = []
    for place in reversed(places[1:]):
        rest, parts = rest[: -len(place)], [rest[-len(place) :], *parts]
    return [rest, *parts]


def _digits(number: Decimal, place: str) -> str:
    if "general" in place:
        return _general(number)
    mantissa, _, exponent = place.partition("e")
    whole, _, decimals = mantissa.rstrip(",").partition(".")
    if exponent:
        return f"{float(number):.{len(decimals)}E}"
    # Each comma at the end divides by a thousand.
    number = number.scaleb(-3 * (len(mantissa) - len(mantissa.rstrip(","))))
    rounded = number.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT)
    left, _, right = format(rounded, ",f" if "," in whole else "f").partition(".")
    right = right.rstrip("0").ljust(decimals.count("0"), "0")
    return left.zfill(whole.count("0")) + (f".{right}" if right else "")


def _literal(token: str) -> str:
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return "" if token[0] in "_*" else token.strip('"').removeprefix("\\")


def _is_code(token: str) -> bool:
    return len(token) == 1 or bool(re.fullmatch(r"\[[hms]+\]", token, re.IGNORECASE))


def _moment(value: date | time | timedelta, codes: str) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        parts = [minutes, seconds] if "[m" in codes else [*divmod(minutes, 60), seconds]
        first, *rest = parts[: 3 if "s" in codes else 2]
        return "-" * (value < timedelta()) + ":".join([str(first), *(f"{n:02}" for n in rest)])
    clock = "seconds" if "s" in codes else "minutes"
    if isinstance(value, time):
        return value.isoformat(clock)
    if isinstance(value, datetime) and "h" in codes:
        is_dated = "d" in codes or "y" in codes
        return value.isoformat(" ", clock) if is_dated else value.time().isoformat(clock)
    if "y" in codes and "d" not in codes:
        month = _MONTHS.split()[value.month - 1]
        return f"{month} {value.year}" if "m" in codes else str(value.year)
    return value.isoformat()[:10]
