"""The names in a text, and the check that it names nothing that its sources do not."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from treeseeker.text.amounts import one_currency
from treeseeker.text.dates import MONTHS
from treeseeker.text.name_forms import has_name, has_near_name, undotted
from treeseeker.text.numbers import missing_numbers, numbers
from treeseeker.text.numbers.currencies import currency
from treeseeker.text.numbers.scan import normalised
from treeseeker.text.sentences import split_sentences
from treeseeker.text.urls import strip_urls, urls_in
from treeseeker.text.words import STOP_WORDS, contains, tokens, unique

_WORD = re.compile(r"[^\W\d_]+")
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
    figures = [*missing_numbers(text, source), *_in_another_currency(text, source)]
    return unique([*named, *figures, *addresses])


def missing_names(text: str, source: str, *, is_sentence: bool = True) -> list[str]:
    """The names of a text that are not whole words of the source."""
    spans = split_sentences(text) if is_sentence else [(0, len(text))]
    sentences, text, lacking = [undotted(text[a:b]) for a, b in spans], undotted(text), list[str]()
    for sentence in sentences:
        named = names(sentence, is_sentence=is_sentence)
        lacking += [n for n in named if n.lower() not in MONTHS and not has_name(source, n, text)]
        # Any word may open a sentence, so it counts as a name only if the source has one like it.
        opening = names(sentence, is_sentence=False)[: -len(named) or None]
        near = (word for word in opening if has_near_name(source, word))
        lacking += [word for word in near if not has_name(source, word, text)]
    return [name for name in lacking if not _is_part_of_an_amount(name, text, source)]


def _is_part_of_an_amount(name: str, text: str, source: str) -> bool:
    """As the "M" of "$4.2M" is, and the "USD" of "5 USD" where the source has "$5"."""
    if not (found := numbers(text)):
        return False
    if own := currency(name):
        return any(n.currency and one_currency(own, n.currency) for n in numbers(source))
    return any(n.scale != 1 and name in normalised(text)[n.start : n.end] for n in found)


def _in_another_currency(text: str, source: str) -> list[str]:
    found = []
    for number in numbers(text):
        if own := number.currency:
            stated = [n.currency for n in numbers(source) if n.values & number.values]
            if stated and all(other and not one_currency(own, other) for other in stated):
                found.append(f"{normalised(text)[number.start : number.end]} {own}")
    return found


def named_in(question: str) -> list[str]:
    """The runs of capitalised words in a question, with the small words inside them."""
    words = question.strip().removesuffix("?").split()
    runs: list[list[str]] = [[]]
    for place, (word, following) in enumerate(pairwise([*words, ""])):
        initial = word.lstrip("\"'“‘(")[:1]
        opens = place == 0 and set(tokens(word)) <= STOP_WORDS
        continues = runs[-1] and (word in _JOINERS or initial.isdigit() or word[0] == "(")
        in_brackets = " ".join(runs[-1]).count("(") > " ".join(runs[-1]).count(")")
        is_pronoun = re.fullmatch(r"I(['’]\w+)?", word) and not runs[-1] and not following.istitle()
        if (initial.isupper() and not opens and not is_pronoun) or continues or in_brackets:
            runs[-1].append(word)
        else:
            runs.append([])
    for run in runs:
        while run and run[-1] in _JOINERS:
            run.pop()
    return [re.sub(r"['’]s$", "", " ".join(run).strip(',;:"“”')) for run in runs if run]


def unqualified(name: str) -> str:
    """Without what tells it from its namesakes: "Mercury (bank)" is "Mercury"."""
    return re.sub(r"\s*\([^()]*\)", "", name)


def subject_of(question: str, inputs: Sequence[str] = ()) -> str:
    """An earlier answer that the question is about, else its longest name, else nothing."""
    filled = [value for value in inputs if contains(question, value)]
    return filled[-1] if filled else max(named_in(question), key=len, default="")
