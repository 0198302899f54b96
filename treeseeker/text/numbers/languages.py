"""The language of the words around a number, as far as a few words can show it."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache

from treeseeker.text.numbers.locales import magnitudes
from treeseeker.text.numbers.unit_names import unit_languages

_COMMON_WORDS = {
    "en": """the of and is was were are has have had with for from by at to in on that which it
        its per about than up over each an or be as people long high""",
    "de": """der die das und ist war sind hat hatte mit für von im in am an auf den dem des ein eine
        einer zu bis ab etwa rund pro je bei beträgt wurde wurden nicht als was es
        einwohner""",
    "fr": """le la les des du de et est sont une un pour avec dans sur par au aux en environ été
        plus que qui il on habitants""",
    "es": "el la los las del de y es son un una para con en por que se al unos más fue tiene hasta",
    "pt": "os as do da dos das de é são um uma para com em no na por que se foi tem até mais cerca",
    "it": "il lo la gli le di del della dei è sono un una per con in che da nel al circa ha fino",
    "nl": "de het een van en is was zijn met voor op in te dat per ongeveer heeft tot aan over",
    "sv": "och är en ett av för med på till som har det den om var cirka från per",
    "da": "og er en et af for med på til som har det den om var cirka fra at",
    "nb": "og er en et av for med på til som har det den om var cirka fra at",
    "fi": "ja on oli ovat noin että ei se tai yli",
    "pl": "jest na się do że nie od około wynosi oraz przez ma to po",
    "cs": "je na se do že od asi jsou byl má pro za to přibližně",
    "tr": "ve bir bu ile için olarak yaklaşık de da",
    "id": "dan yang di dari untuk dengan adalah sekitar ini itu per",
}
# Languages that share a script here share their separators too.
_SCRIPTS = {
    "[\u0400-\u04ff]": ("ru", "uk"),
    "[\u0590-\u05ff]": ("he",),
    "[\u0900-\u097f]": ("hi",),
    "[\u3040-\u30ff\u3400-\u9fff]": ("zh", "ja"),
    "[\uac00-\ud7af]": ("ko",),
}
# Foreign words that English text has too.
_ALSO_ENGLISH = """plus circa once time timer pies pond bill mill metre metres kilometre kilometres
litre litres tonne tonnes"""
# Short, but no words of English.
_SHORT = re.compile("mio|mrd|ans|und|ist|der|auf|ein|les|une|aux|het|een|och|que|uma|una")
# Those of "Rio de Janeiro" and "Los Angeles", and acronyms such as "MIT".
_PARTICLE = re.compile(
    r"\b(?:(?:(?i:d[aeiou]|del|della|dos|l[ae]|l[ao]s|el|al|van|von) )+(?=[A-Z])|[A-Z]{2,4}\b)"
)
_WORD = re.compile(r"[^\W\d_]{2,}|[yéè]")


def _is_telling(word: str) -> bool:
    return len(word) > 3 or not word.isascii() or bool(_SHORT.fullmatch(word))


@cache
def _speakers() -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    # Short names such as "km" are borrowed too widely to show a language.
    for word, languages in [*magnitudes().items(), *unit_languages().items()]:
        if _is_telling(word):
            found[word].update(name.partition("_")[0] for name in languages)
    for language, words in _COMMON_WORDS.items():
        for word in words.split():
            found[word].add(language)
    for word in _ALSO_ENGLISH.split():
        found[word].add("en")
    return {**found, "miles": {"en"}}


@lru_cache(maxsize=1024)
def languages_of(text: str) -> frozenset[str]:
    """The languages that most of the text's telling words belong to. None where it has none."""
    votes: Counter[str] = Counter()
    for word in set(_WORD.findall(_PARTICLE.sub(" ", text).lower())):
        scripts = (own for script, own in _SCRIPTS.items() if re.match(script, word))
        speakers = _speakers().get(word) or (() if word.isascii() else next(scripts, ()))
        # One short word proves little: English has "die", "war" and "de facto" too.
        votes.update(dict.fromkeys(speakers, 1 + (_is_telling(word) or "en" in speakers)))
    most = max([2, *votes.values()])
    return frozenset(language for language, count in votes.items() if count == most)
