"""The entity gate: what a question is about, and whether a passage is about that too.

A small model gives some value for any passage that it is shown, so code chooses the passages.
"""

import re

from treeseeker.state.steps import Excerpt
from treeseeker.text.words import contains, coverage, same_words, terms, tokens, within

_QUALIFIER = re.compile(r"\s*\([^()]*\)")
_DOT_IN_INITIALS = re.compile(r"(?<=\b[A-Z])\.(?=[A-Z]\.)")
_LIFE = r"[\w, ]*\([^()]*(born |\d{4} ?[-–] ?)"
_ON_TOPIC = 0.5

UNRELATED, ON_TOPIC, MENTIONED, NAMED_IN_TITLE, TITLED, EXACT = range(6)


def unqualified(name: str) -> str:
    return _QUALIFIER.sub("", name)


def aboutness(excerpt: Excerpt, question: str, subject: str) -> int:
    """How sure it is that a passage is about the question's subject."""
    title, text = excerpt.source.title, " ".join(excerpt.shown)
    name = unqualified(subject)
    if not tokens(name):
        return ON_TOPIC if coverage(question, f"{title} {text}") >= _ON_TOPIC else UNRELATED
    bare = unqualified(title)
    if bare != title and contains(question, title):
        return EXACT
    if same_words(bare, name) or (contains(question, bare) and contains(bare, name)):
        return TITLED
    if contains(title, name) or (len(tokens(bare)) > 1 and within(bare, name)):
        return NAMED_IN_TITLE
    text = f"{excerpt.heading or ''} {text}"
    if contains(text, name):
        return MENTIONED
    return ON_TOPIC if _is_reworded(name, f"{title}. {text}") else UNRELATED


def _is_reworded(name: str, text: str) -> bool:
    """Whether the text spells out its initials, adds middle names, or puts its year elsewhere."""
    name, text = (_DOT_IN_INITIALS.sub("", words) for words in (name, text))
    first, *rest = map(re.escape, name.split())
    if name.isupper() and name.isalpha() and len(name) > 2:
        return bool(re.search(r"\b" + r"[a-z'’]+ (?:(?:of|the|and|at|for) )*".join(name), text))
    if len(rest) == 1:  # Only a person has middle names: a firm with one more word is another firm.
        return bool(re.search(rf"\b{first}( [A-Z][\w.-]*){{1,3}} {rest[0]},? {_LIFE}", text))
    is_an_event = len(rest) > 1 and any(word.isdigit() for word in rest)
    return is_an_event and terms(name) <= terms(text)
