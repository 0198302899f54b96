"""Finds the numbers of a text, each with every value that it may have."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from treeseeker.text.numbers.context import Context
from treeseeker.text.numbers.currencies import currency_after, currency_before
from treeseeker.text.numbers.scales import NO_SCALE, scale_at
from treeseeker.text.numbers.separators import DIGITS, is_ambiguous, parts, readings

_NEARBY = 200
_PLAIN = str.maketrans("−’ʼ٬", "-'''", "\u200e\u200f\u061c")
_RAISED = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_FRACTION = re.compile(r"(?:(?<![\d.,])(\d+) ?)?([¼-¾⅐-⅞])")
_NUMBER = re.compile(
    r"(?<=[\w)])\^-?\d+|(?<=[\d ]m)[23]\b|(?<=[\d ][kc]m)[23]\b"  # Footnotes, and the 2 of km².
    rf"|(?P<digits>{DIGITS}|(?<![^\s($=])\.\d+(?![.,]?\d))"
    r"(?:(?: ?[x×*·] ?10\^|[eE](?=[-+]?\d\d?(?![\w-])))(?P<power>[-+]?\d\d?)(?!\d)"
    r"|\^(?P<raised>-?\d\d?)(?!\d))?"
)
_MINUS = re.compile(r"(?<![^\s(\[:=|~≈<>])-$|^–$")
_MONEY_AFTER_LETTER = re.compile(r" ?[A-Za-z] ?(?:[$€£](?! ?\d)|(?i:euros?|eur|usd|dollars)\b)")
_RATE = re.compile(r" ?(?:/|(?:per|pro|par|por|je|an?|each)\b)")


@dataclass(frozen=True)
class Number:
    digits: str
    """As written, with their separators."""
    values: frozenset[float]
    """More than one where the text leaves it open. None for a version or an IP address."""
    start: int
    end: int
    """Its place in the normalised text, with its sign and its word of magnitude."""
    scale: float = 1.0
    is_scale_certain: bool = True
    is_negative: bool = False
    currency: str | None = None

    @property
    def value(self) -> float | None:
        return min(self.values) if len(self.values) == 1 else None


@lru_cache(maxsize=4096)
def normalised(text: str) -> str:
    """With one kind of space, minus and apostrophe, and "10⁶" as "10^6" and not as "106"."""
    if text.isascii():
        return text
    text = _RAISED.sub(lambda match: f"^{match[0]}", text)
    text = _FRACTION.sub(lambda m: f"{float(m[1] or 0) + unicodedata.numeric(m[2]):.4f}", text)
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


@lru_cache(maxsize=4096)
def numbers(
    text: str, context: str = "", *, locale: str = "", strict: bool = False
) -> tuple[Number, ...]:
    """The numbers written in digits."""
    text = normalised(text)
    wider = Context((text, normalised(context)), locale.replace("-", "_"), strict)
    found = (_read(match, wider) for match in _NUMBER.finditer(text) if match["digits"])
    return tuple(_joined(found))


def _read(match: re.Match[str], wider: Context) -> Number:
    text, digits, (start, end) = match.string, match["digits"], match.span()
    before, after = text[max(start - 12, 0) : start], text[end : end + 48]
    context = _nearby(match, wider)
    prefix = currency_before(before.removesuffix("-"))
    # In "CHF-5" the dash is a minus, and in "CAD-5" part of a name.
    if prefix and before.endswith("-") and before[-2].isalpha() and digits.isdecimal():
        prefix = None
    minus = _MINUS.search(before[: prefix[1]] if prefix else before)
    is_negative = bool(minus or (prefix and before.endswith("-")))
    # On rupiah, "M" is a billion.
    is_money = bool((prefix and prefix[0] != "IDR") or _MONEY_AFTER_LETTER.match(after))
    scale = scale_at(after, digits, context, is_money=is_money)
    suffix = currency_after(after[scale.length :].removeprefix("." * bool(scale.length)))
    money = suffix if suffix and (not prefix or prefix[0] in "$¥") else prefix

    found = readings(digits)
    if is_ambiguous(found):
        is_scaled = scale != NO_SCALE or bool(match["power"])
        is_rate = _RATE.match(after, suffix[1] if suffix else 0)
        is_price = bool(money) and not is_scaled and not is_rate
        if mark := context.decimal_mark(digits, is_price=is_price, is_scaled=is_scaled):
            found = {mark: found[mark]}
    sizes = scale.sizes
    factor = Decimal(10) ** int(match["power"] or 0) * (-1 if is_negative else 1)
    bases = set(found.values())
    if match["raised"]:
        bases = _raised(digits, int(match["raised"])) or bases
    may_be_bare = (1 in sizes and len(sizes) > 1) or (match["raised"] and len(bases) > 1)
    is_certain = scale.is_certain and not may_be_bare
    return Number(
        digits=digits,
        values=frozenset(
            float(Decimal(repr(base)) * Decimal(repr(size)) * factor)
            for base in bases
            for size in sizes
        ),
        start=start - bool(is_negative and before[-1] in "-–"),
        end=end + scale.length,
        scale=max(sizes),
        is_scale_certain=is_certain,
        is_negative=is_negative,
        currency=money[0] if money else None,
    )


def _raised(digits: str, power: int) -> set[float]:
    """A raised number is a power of 2 or 10, a footnote to a long number, and else either."""
    if not digits.isdecimal() or len(digits) > 2 or not int(digits):
        return set()
    return {float(digits) ** power} | (set() if digits in ("2", "10") else {float(digits)})


def _nearby(match: re.Match[str], wider: Context) -> Context:
    """With the number's own line first, since a source may join quotes in several languages."""
    text, (start, end) = match.string, match.span()
    before = text[max(start - _NEARBY, 0) : start].rpartition("\n")[2]
    line = before + match[0] + text[end : end + _NEARBY].partition("\n")[0]
    return wider if line == text else Context((line, *wider.texts), wider.locale, wider.strict)


def _joined(found: Iterator[Number]) -> list[Number]:
    """With "1億2000万" as one number."""
    joined: list[Number] = []
    for number in found:
        last = joined[-1] if joined else None
        is_joined = last and last.end == number.start and last.is_scale_certain
        if is_joined and last and last.value and number.value and number.value < last.scale:
            value = last.value + (-number.value if last.is_negative else number.value)
            money = last.currency or number.currency
            joined[-1] = replace(
                last, values=frozenset([value]), end=number.end, scale=number.scale, currency=money
            )
        else:
            joined.append(number)
    return joined


def part_values(number: Number) -> list[frozenset[float]]:
    """The values of each part, were the number a list, a date or a version."""
    return [frozenset(readings(part).values()) for part in parts(number.digits) if part]
