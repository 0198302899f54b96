"""The words that make a number a bound or an estimate."""

import re
from typing import Literal

Qualifier = Literal["about", "from", "at least", "more than", "up to", "less than"]

LOWER_BOUNDS = frozenset(["from", "at least", "more than"])
UPPER_BOUNDS = frozenset(["up to", "less than"])

# The order matters: "no more than" must be found before "more than".
_BEFORE: dict[Qualifier, str] = {
    "up to": "up to|at most|(?:no|not) more than|not? (?:to )?exceed(?:ing)?|as (?:many|much) as|"
    "max(?:imum)?(?: of)?|within|bis(?: zu)?|höchstens|maximal|jusqu'à|au plus|hasta|até|fino a|"
    "до|не более|≤|<=|最多|不超过",
    "at least": "at least|(?:no|not) (?:less|fewer) than|min(?:imum)?(?: of)?|mindestens|"
    "au moins|al menos|pelo menos|almeno|не менее|≥|>=|至少",
    "from": "from|starting (?:at|from)|starts at|ab|à partir de|dès|desde|a partir de|от",
    "more than": "(?:more|greater) than|over|above|exceeding|in excess of|upwards of|mehr als|über|"
    "plus de|más de|mais de|più di|oltre|более|свыше|>|超过",
    "less than": "(?:less|fewer) than|under|below|weniger als|unter|moins de|menos de|meno di|"
    "менее|<|不到|不足",
    "about": "about|around|roughly|approx(?:imately)?|nearly|almost|some|circa|ca|c|close to|"
    "est(?:imated)?(?: at)?|etwa|rund|ungefähr|knapp|fast|environ|près de|cerca de|unos|unas|"
    "aproximadamente|alrededor de|ongeveer|около|примерно|~|≈|约|約",
}
_AFTER: dict[Qualifier, str] = {
    "at least": r"^\+(?! ?\d)|\b(?:or (?:more|over|above)|and (?:up|over|above)|at least)\b|以上",
    "up to": r"\b(?:or (?:less|fewer|under|below)|at most)\b|\bmax\.?$|以下|以内",
    "more than": "^[多余]",
    "about": r"\bor so\b|^-?(?:ish|odd)\b|\bapprox(?:imately)?\W*$|左右",
}
_EARLIER = {
    name: re.compile(rf"(?<![a-zà-ÿа-я])(?:{words})[.:]? ?$") for name, words in _BEFORE.items()
}
_LATER = {name: re.compile(words) for name, words in _AFTER.items()}


def qualifier_of(before: str, after: str) -> Qualifier | None:
    """From the words on either side of an amount. A bound outranks "about": "up to about 5"."""
    before, after = before.lower()[-60:], after.lower()[:60]
    for name, pattern in _EARLIER.items():
        if match := pattern.search(before):
            return (name == "about" and qualifier_of(before[: match.start()], after)) or name
    return next((name for name, pattern in _LATER.items() if pattern.search(after)), None)
