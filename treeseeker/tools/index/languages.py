"""The language of a document, and the stems of words in it. English is stemmed in `terms`."""

import re
import threading
from functools import cache
from typing import Any

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from treeseeker.tools.document import Document
from treeseeker.tools.index.terms import LONGEST_TERM, WORD

STEMMERS = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
}
_PASSAGES_SAMPLED = 5
_FEWEST_WORDS = 4
_ENGLISH = frozenset(["the", "and", "of", "with", "that", "this", "from", "by", "are", "it"])
_SPACED_WORD = re.compile(r"[^\W\d_\u2e80-\U0010ffff]{2,}")
_LOCK = threading.Lock()


def language_of(document: Document) -> str | None:
    """Its code, if it is one of `STEMMERS`."""
    passages = document.passages[:: len(document.passages) // _PASSAGES_SAMPLED + 1]
    sample = " ".join(passage.text[:400] for passage in passages).lower()
    words = _SPACED_WORD.findall(sample)
    # Plain English needs no model, which takes a second to load.
    if len(words) < _FEWEST_WORDS or sum(word in _ENGLISH for word in words) * 16 >= len(words):
        return None
    with _LOCK:
        code: str = _identifier().classify(sample.encode(errors="replace"))[0]
    return code if code in STEMMERS else None


def stemming(language: str) -> TextAnalyzer:
    """Accents go last, since the stemmers' rules know endings by them."""
    return (
        TextAnalyzerBuilder(Tokenizer.regex(WORD))
        .filter(Filter.remove_long(LONGEST_TERM))
        .filter(Filter.lowercase())
        .filter(Filter.stemmer(STEMMERS[language]))
        .filter(Filter.ascii_fold())
        .build()
    )


def stems(text: str, language: str) -> list[str]:
    with _LOCK:
        return _shared_stemming(language).analyze(text)


_shared_stemming = cache(stemming)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # With fewer to choose from, a short Russian text is not taken for Bulgarian.
    identifier.set_languages([*STEMMERS, "en", "zh", "ja", "ko", "pl", "cs"])
    return identifier
