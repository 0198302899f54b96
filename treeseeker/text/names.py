"""The names in a text, and the check that it names nothing that its sources do not."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from treeseeker.text.dates import MONTHS
from treeseeker.text.numbers import missing_numbers
from treeseeker.text.urls import strip_urls, urls_in
from treeseeker.text.words import STOP_WORDS, contains, tokens, unique

_WORD = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SPLIT_NAME = re.compile(r"\b(?=([^\W\d_]+)(?:[-_'’]| (?=[A-Z]))([^\W\d_]+))")
_DOTTED = re.compile(r"\b(?:[A-Z]\.)+[A-Z]\b")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_TAKES_ES = ("s", "x", "z", "ch", "sh")
_JOINERS = {"of", "the", "de", "la", "von", "van", "der", "del", "da", "di", "on", "in", "a", "&"}


def names(text: str, *, is_sentence: bool = True) -> list[str]:
    """Capitalised words. A sentence's first word counts only where the second is one too."""
    words = _WORD.findall(unicodedata.normalize("NFC", text))
    opens_with_name = not is_sentence or (len(words) > 1 and words[1][0].isupper())
    return [word for word in words[not opens_with_name :] if word[0].isupper()]


def is_grounded(text: str, source: str, *, is_sentence: bool = True) -> bool:
    """Whether the names, numbers and addresses of a text all occur in its source."""
    return not ungrounded(text, source, is_sentence=is_sentence)


def ungrounded(text: str, source: str, *, is_sentence: bool = True) -> list[str]:
    """The names, numbers and addresses of a text that its source lacks."""
    addresses = [address for address in urls_in(text) if address not in source]
    text = strip_urls(text)
    named = missing_names(text, source, is_sentence=is_sentence)
    return unique([*named, *missing_numbers(text, source), *addresses])


def missing_names(text: str, source: str, *, is_sentence: bool = True) -> list[str]:
    """The names that are not whole words of the source, in the singular or the plural."""
    known = _words(source)
    return [
        name
        for name in names(text, is_sentence=is_sentence)
        if name.lower() not in MONTHS and not _is_among(name, known)
    ]


@lru_cache(maxsize=256)
def _words(source: str) -> frozenset[str]:
    """Its words, those inside identifiers such as "XLogRecord", and split names written as one."""
    words = tokens(source)
    inner = tokens(_HUMP.sub(" ", source))
    joined = ("".join(tokens(a + b)) for a, b in _SPLIT_NAME.findall(source))
    spelled_out = tokens(unicodedata.normalize("NFC", source).lower().translate(_UMLAUTS))
    dotted = (letters.replace(".", "").lower() for letters in _DOTTED.findall(source))
    return frozenset([*words, *inner, *joined, *spelled_out, *dotted, *STOP_WORDS])


def _is_among(name: str, known: frozenset[str]) -> bool:
    spellings = {tokens(name), tokens(name.lower().translate(_UMLAUTS))}
    return any(all(_forms(word) & known for word in words) for words in spellings)


def _forms(word: str) -> set[str]:
    """The word, with what may be its plural or its singular."""
    forms = {word, f"{word}s", word.removesuffix("s")}
    if word.endswith(_TAKES_ES):
        forms = {word, f"{word}es"} | (set() if word.endswith("ss") else forms)
    if word.endswith("es") and word[:-2].endswith(_TAKES_ES):
        forms.add(word[:-2])
    return forms | {re.sub("(?<=...)y$", "ies", word), re.sub("(?<=...)ies$", "y", word)}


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
