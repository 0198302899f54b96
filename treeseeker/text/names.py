"""The names in a text, and the check that it names nothing that its sources do not."""

import re
from collections.abc import Sequence

from treeseeker.text.dates import MONTHS
from treeseeker.text.numbers import numbers_occur
from treeseeker.text.urls import urls_in
from treeseeker.text.words import STOP_WORDS, contains, terms, tokens

_WORD = re.compile(r"[^\W\d_]+")
_JOINERS = {"of", "the", "de", "la", "von", "van", "der", "del", "da", "di", "on", "in", "a", "&"}


def names(text: str, *, is_sentence: bool = True) -> list[str]:
    """Capitalised words. A sentence's first word counts only where the second is one too."""
    words = _WORD.findall(text)
    opens_with_name = not is_sentence or (len(words) > 1 and words[1][0].isupper())
    return [word for word in words[not opens_with_name :] if word[0].isupper()]


def is_grounded(text: str, source: str, *, is_sentence: bool = True) -> bool:
    """Whether the names, numbers and addresses of a text all occur in its source."""
    known = terms(source) | set(tokens(source))
    named = (name for name in names(text, is_sentence=is_sentence) if name.lower() not in MONTHS)
    return (
        all(terms(name) <= known or set(tokens(name)) <= known for name in named)
        and numbers_occur(text, source)
        and all(address in source for address in urls_in(text))
    )


def named_in(question: str) -> list[str]:
    """The runs of capitalised words in a question, with the small words inside them."""
    words = question.strip().removesuffix("?").split()
    runs: list[list[str]] = [[]]
    for place, word in enumerate(words):
        initial = word.lstrip("\"'“‘(")[:1]
        opens = place == 0 and set(tokens(word)) <= STOP_WORDS
        continues = runs[-1] and (word in _JOINERS or initial.isdigit() or word[0] == "(")
        in_brackets = " ".join(runs[-1]).count("(") > " ".join(runs[-1]).count(")")
        if (initial.isupper() and not opens) or continues or in_brackets:
            runs[-1].append(word)
        else:
            runs.append([])
    for run in runs:
        while run and run[-1] in _JOINERS:
            run.pop()
    return [re.sub(r"['’]s$", "", " ".join(run).strip(',;:"“”')) for run in runs if run]


def subject_of(question: str, inputs: Sequence[str] = ()) -> str:
    """An earlier answer that the question is about, else its longest name, else nothing."""
    filled = [value for value in inputs if contains(question, value)]
    return filled[-1] if filled else max(named_in(question), key=len, default="")
