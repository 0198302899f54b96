"""When a source has a name: as a whole word, in any case, number or transcription."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from treeseeker.text.countries import as_written, country
from treeseeker.text.words import STOP_WORDS, tokens

_WORD = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?<!Mac)(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SPLIT_NAME = re.compile(r"\b(?=([^\W\d_]+)(?:[-_'’]| (?=[A-Z]))([^\W\d_]+))")
_DOTTED = re.compile(r"\b(?:[A-Z]\.)+[A-Z]\b")
_COUNTED = re.compile(
    r"\b(?:(?i:the|an?|each|every|any|all|both|some|no|this|these|those|its|their|other|many|"
    r"several|one|two|three|four|five)|\d+) (?:[a-z]+ )??((?:[A-Z][\w-]* ?)+)"
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_TAKES_ES = ("s", "x", "z", "ch", "sh")
_CONTINENTS = {"europe": "european"} | {
    name: f"{name}n" for name in ("africa", "america", "asia", "eurasia", "scandinavia")
}
_ENDING = re.compile(
    r"(?:e|y|i?e?[sd]|ing|ly|ers?|ors?|al|ally|a?t?ions?|ments?|ity|ive|[ae]n(?:t|ce|cy)|able)?"
)


def has_name(source: str, name: str, claim: str) -> bool:
    """Whether the source has this word of the claim."""
    words = tokens(name)
    if name in source and name in _WORD.findall(source):
        return True
    known = _words(source)
    if known.issuperset(words) or known.issuperset(tokens(name.lower().translate(_UMLAUTS))):
        return True
    word = " ".join(words)
    others = _other_numbers(word) & known
    if name.isupper() and name.endswith("S"):  # HTTPS is no plural of HTTP, nor the reverse.
        others = set()
    others -= {other for other in others if other == f"{word}s" and other.upper() in source}
    # "Williams" is no plural of "William", so one of the two must be used as things are counted.
    if others and (others & _countable(source) or word in _countable(claim)):
        return True
    if f"{word}s" in others and re.search(rf"{re.escape(name)}['’]s", claim):
        return True
    places = {other for pair in _CONTINENTS.items() if word in pair for other in pair}
    return bool(places & known or (country(name) and as_written(source, name)))


def has_near_name(source: str, word: str) -> bool:
    """Whether the source has a name that the word could be mistaken for, and not just inflects."""
    own = " ".join(tokens(word))
    alike = {name for name in _WORD.findall(source) if name[:2] == word[:2] and name != word}
    for other in (" ".join(tokens(name)) for name in alike):
        shared = next((n for n in range(len(own)) if own[n] != other[n : n + 1]), len(own))
        if shared < 4 or other in _countable(source):
            continue
        is_near = shared >= 7 or SequenceMatcher(None, own, other).ratio() >= 0.8
        stems = range(shared - 2, shared + 1)
        if is_near and not any(all(_ENDING.fullmatch(w, n) for w in (own, other)) for n in stems):
            return True
    return False


def undotted(text: str) -> str:
    """With "U.S" as "US"."""
    return _DOTTED.sub(lambda match: match[0].replace(".", ""), text)


@lru_cache(maxsize=256)
def _words(source: str) -> frozenset[str]:
    """Its words, those inside identifiers such as "XLogRecord", and split names written as one."""
    source = unicodedata.normalize("NFC", source)
    joined = " ".join(a + b for a, b in _SPLIT_NAME.findall(source))
    dotted = " ".join(map(undotted, _DOTTED.findall(source)))
    spelled_out = "" if source.isascii() else source.lower().translate(_UMLAUTS)
    others = f"{_HUMP.sub(' ', source)} {joined} {dotted} {spelled_out}"
    return frozenset([*tokens(source), *tokens.__wrapped__(others), *STOP_WORDS])


@lru_cache(maxsize=256)
def _countable(text: str) -> frozenset[str]:
    """Words in lower case, acronyms, and names that follow an article or a number."""
    words = [
        word
        for word in _WORD.findall(text)
        if word.islower() or (word.removesuffix("s").isupper() and not word.endswith("S"))
    ]
    return frozenset(tokens.__wrapped__(" ".join([*words, *_COUNTED.findall(text)])))


def _other_numbers(word: str) -> set[str]:
    """What may be the word's plural or its singular."""
    forms = {f"{word}s", f"{word}es"} if word.endswith(_TAKES_ES) else {f"{word}s"}
    forms |= {re.sub("(?<=...)y$", "ies", word), re.sub("(?<=...)ies$", "y", word)}
    if word.endswith("s") and not word.endswith("ss"):
        forms.add(word[:-1])
    if word.endswith("es") and word[:-2].endswith(_TAKES_ES):
        forms.add(word[:-2])
    return forms - {word} - STOP_WORDS
