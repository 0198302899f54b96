"""The wording that a table's notes share."""

from collections.abc import Iterable
from itertools import islice

_EXAMPLES = 3


def counted(count: int, one: str, several: str) -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {several}"


def examples(texts: Iterable[str], length: int = 80) -> str:
    first = list(islice(dict.fromkeys(texts), _EXAMPLES + 1))
    shown = [f'"{text[:length]}…"' if len(text) > length else f'"{text}"' for text in first]
    return ", ".join(shown[:_EXAMPLES] + ["…"] * (len(first) > _EXAMPLES))
