"""Which decimal mark a text uses, as its other numbers and its words show."""

import re
from dataclasses import dataclass
from functools import lru_cache

from treeseeker.text.numbers.languages import languages_of
from treeseeker.text.numbers.locales import decimal_mark, decimal_marks, groups_by_point
from treeseeker.text.numbers.separators import DIGITS, grouping_reading, readings

_DIGITS = re.compile(DIGITS)
# A section "7.2" or a day "24.12." is written with a point in every language.
_SECTION_OR_DAY = re.compile(r"\d{1,2}\.\d{1,2}")


@dataclass(frozen=True)
class Context:
    texts: tuple[str, ...] = ()
    """What stands around a number, the nearest first."""
    locale: str = ""
    strict: bool = False
    """Whether to assume nothing: neither English, nor separators from the language of words."""

    def languages(self) -> frozenset[str]:
        """Those that the nearest words allow, narrowed by the words further off."""
        if self.locale:
            return frozenset([self.locale.partition("_")[0]])
        found: frozenset[str] = frozenset()
        for text in self.texts:
            if len(found) != 1:
                shown = languages_of(text)
                found = found & shown or found or shown
        return found

    def decimal_mark(self, digits: str, *, is_price: bool, is_scaled: bool) -> str | None:
        """The mark for digits that have two readings, such as "16.000"."""
        if self.locale:
            return decimal_mark(self.locale)
        marks, whole = self._shown(digits, is_scaled), grouping_reading(digits)
        # A price has at most two decimals, and no one pads another number with three zeros.
        if is_price and digits.endswith("0"):
            marks |= {whole}
        if len(marks) == 1:
            return min(marks)
        if whole in marks and digits.endswith("000") and not is_scaled:
            return whole
        return None if marks or self.strict or "." in digits else "."

    def _shown(self, digits: str, is_scaled: bool) -> frozenset[str]:
        languages = frozenset() if self.strict else self.languages()
        # English wins a tie, except that "1.234 Meter" may as well be German.
        is_contested = "." in digits and not is_scaled and any(map(groups_by_point, languages))
        if "en" in languages and not is_contested:
            languages = frozenset(["en"])
        by_words = frozenset(mark for own in languages for mark in decimal_marks(own))
        for text in self.texts:
            by_numbers = _marks_of_numbers(text, with_sections=by_words != {","})
            if by_numbers:
                return by_numbers | by_words if len(by_words) == 1 else by_numbers
        return by_words


@lru_cache(maxsize=1024)
def _marks_of_numbers(text: str, *, with_sections: bool) -> frozenset[str]:
    written = set(_DIGITS.findall(text))
    found = (readings(d) for d in written if with_sections or not _SECTION_OR_DAY.fullmatch(d))
    return frozenset(mark for marks in found if len(marks) == 1 for mark in marks)
