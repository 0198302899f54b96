"""How text becomes terms. Documents and queries take the same way, so that they meet."""

import re
import threading
import unicodedata

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

WORD = r"[\p{L}\p{N}\p{M}]+"
LONGEST_TERM = 130

# Accents, the optional vowels of Hebrew and Arabic, and invisible marks inside words. Other
# combining marks, as in kana and Devanagari, tell words apart and stay.
_IGNORED = re.compile(
    "[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652\u00ad\u200c\u200d\u2060\ufe00-\ufe0f]"
)
_APOSTROPHE = re.compile("[\u2018\u2019\u02bb\u02bc\u00b4]")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_SPACED_WORD = re.compile(r"(?:[^\W_]|[\u0b82-\u0bcd])+")  # The range is the vowel signs of Tamil.
_POSSESSIVE = re.compile(r"'s\b")
# Scripts that set no spaces between words (Thai, Lao, kana, Han), and Hangul, which joins
# particles to them.
_UNSPACED = re.compile(
    "[\u0e01-\u0eff\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf"
    "\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U000323af]+"
)


def analyzer() -> TextAnalyzer:
    """The half of the work that tantivy does, on text that `prepare` has seen."""
    return (
        TextAnalyzerBuilder(Tokenizer.regex(WORD))
        .filter(Filter.remove_long(LONGEST_TERM))
        .filter(Filter.ascii_fold())
        .filter(Filter.stemmer("english"))
        .build()
    )


def exact_analyzer() -> TextAnalyzer:
    """Words as they stand, on text that `prepare` has seen."""
    builder = TextAnalyzerBuilder(Tokenizer.simple())
    return builder.filter(Filter.remove_long(LONGEST_TERM)).build()


_ANALYZER, _EXACT_ANALYZER = analyzer(), exact_analyzer()
_ANALYZER_LOCK = threading.Lock()


def prepare(text: str) -> str:
    """Fold case and accents, and cut unspaced scripts into characters and their pairs."""
    if text.isascii():
        return _POSSESSIVE.sub("", text.lower())
    text = _APOSTROPHE.sub("'", text.encode(errors="replace").decode())
    # Decomposed, "Acme™" would become the one word "acmetm".
    text = unicodedata.normalize("NFKD", text.replace("™", " ")).casefold()
    text = unicodedata.normalize("NFC", _IGNORED.sub("", text))
    return _POSSESSIVE.sub("", _UNSPACED.sub(_characters_and_pairs, text))


def terms(text: str) -> list[str]:
    with _ANALYZER_LOCK:
        return _ANALYZER.analyze(prepare(text))


def exact_terms(text: str) -> list[str]:
    with _ANALYZER_LOCK:
        return _EXACT_ANALYZER.analyze(prepare(text))


def identifiers(prepared: str) -> set[str]:
    """Names such as max_wal_size, whose parts mean little alone."""
    if "_" not in prepared:
        return set()
    words = (word.strip("_") for word in _ASCII_WORD.findall(prepared))
    return {word for word in words if "_" in word and len(word) < LONGEST_TERM}


def spaced_words(text: str) -> list[str]:
    """With their accents, for a stemmer."""
    return _SPACED_WORD.findall(unicodedata.normalize("NFKC", _UNSPACED.sub(" ", text)))


def is_unspaced(term: str) -> bool:
    return _UNSPACED.match(term) is not None


def names(title: str) -> set[str]:
    """What a query may call a page: "Mercury (planet)" also answers to "Mercury"."""
    short = re.split(r"[(（,|]| [-–—] ", title, maxsplit=1)[0]
    return {" ".join(terms(name)) for name in {title, short}} - {""}


def _characters_and_pairs(match: re.Match[str]) -> str:
    """Pairs stand in for words with no dictionary; characters find words of one."""
    run = match[0]
    pieces = [f"{run[i]} {run[i : i + 2]}" for i in range(len(run) - 1)]
    return f" {' '.join(pieces)} {run[-1]} "
