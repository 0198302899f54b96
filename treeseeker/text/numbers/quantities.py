"""The one number that a value stands for, and what is left of the value without it."""

import math
import re
from functools import lru_cache

from treeseeker.text.numbers.scan import normalised, numbers
from treeseeker.text.numbers.spelled import spelled_quantity
from treeseeker.text.words import tokens

_IN_BRACKETS = re.compile(r"\s*[^\w\s()]*\s*\([^()]*\)\s*")


def quantity(
    text: str, context: str = "", *, locale: str = "", strict: bool = False
) -> float | None:
    """The one number that a value such as "4.2 million people" or "three" stands for.

    None where it holds several, or two readings remain. `context` is the text that the value came
    from, and `locale` a name such as "de" or "de_CH". With no clue in either, "1,365" and "billion"
    are read as English. `strict` assumes no English, and lets no words decide a separator.
    """
    found = numbers(text, context, locale=locale, strict=strict)
    if not found:
        return spelled_quantity(tokens(text))
    if len(found) > 1 or (value := found[0].value) is None or not math.isfinite(value):
        return None
    # Accounts put a loss in brackets. Without a currency, the brackets may be an aside.
    is_a_loss = found[0].currency and _IN_BRACKETS.fullmatch(text)
    return -abs(value) if is_a_loss or text.lower().startswith(("minus ", "negative ")) else value


@lru_cache(maxsize=4096)
def unit_of(value: str) -> str:
    """The value in lower case, less its numbers and their words of magnitude."""
    text = normalised(value)
    # A letter that may be a unit, as in "5m tall", stays.
    spans = [
        (n.start, n.end if n.value is not None else text.index(n.digits, n.start) + len(n.digits))
        if not n.is_scale_certain
        else (n.start, n.end)
        for n in numbers(value)
    ]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return " ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)).lower()
