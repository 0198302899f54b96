"""The value in a user's correction, where its form leaves no doubt and no model is needed."""

import re

from treeseeker.state.facts import Assertion
from treeseeker.text.dates import calendar_date
from treeseeker.text.numbers import numbers
from treeseeker.text.words import is_unspaced, terms, tokens

_DENIAL = re.compile(
    r"\b(not?|never|neither|nor|instead|unknown|wrong|false|incorrect)\b|n['’]t\b", re.I
)
_VERBS = {"is", "was", "are", "were", "has", "had"}
_LINKS = _VERBS | {"by", "in", "on", "at", "of", "from", "to"}
_PARTICLES = {"of", "the", "de", "la", "von", "van", "der", "del", "da", "di"}
_MAX_WORDS = 5


def value_in(statement: str, old: Assertion) -> str | None:
    """All of it but the words that only name the subject, if that is of the old value's kind."""
    if tokens(old.value) in (("yes",), ("no",)):
        return tokens(statement)[0] if tokens(statement) in (("yes",), ("no",)) else None
    words = statement.rstrip(".!。 ").split()
    known = terms(f"{old.entity} {old.attribute}") | (terms(old.statement) - terms(old.value))

    def only_names(part: list[str]) -> bool:
        return terms(" ".join(part)) <= known

    starts = [n + 1 for n, word in enumerate(words) if word in _LINKS and only_names(words[:n])]
    words = words[max(starts, default=0) :]
    ends = [n for n, word in enumerate(words) if word in _VERBS and only_names(words[n:])]
    value = bare(" ".join(words[: min(ends, default=len(words))]))
    return value if value and _is_like(value, old.value) else None


def bare(text: str) -> str | None:
    """The text as a value, unless it is a sentence or a denial."""
    words = text.rstrip(".。").split()
    is_short = 0 < len(words) <= _MAX_WORDS and len(tokens(text)) <= 2 * _MAX_WORDS
    return (
        " ".join(words) if is_short and not (_VERBS & set(words) or _DENIAL.search(text)) else None
    )


def _is_like(value: str, old: str) -> bool:
    if calendar_date(old):
        return bool(calendar_date(value))
    if numbers(old):
        is_bare = not is_unspaced(value) or value[0].isdigit()
        return len(numbers(value)) == 1 and is_bare and not _LINKS & set(value.split()[2:])
    return all(word != word.lower() or word in _PARTICLES for word in value.split())
