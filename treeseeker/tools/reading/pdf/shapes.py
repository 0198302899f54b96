"""What a page is made of: words and ruled lines, upright, with y growing downward."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

Upright = Callable[[float, float], tuple[float, float]]
"""From the file's coordinates to ours, in which text runs from left to right."""


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_field: bool = False
    """A whole line of a form, with what was filled in."""


class Rule(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Page(NamedTuple):
    words: list[Word]
    rules: list[Rule]
    bottom: float
    scanned: bool
    """It shows a picture, or letters drawn as shapes, with no text layer to speak of."""
    ocr: bool = False
