"""Tells the rows that sum up others from the data, by their labels and by their arithmetic."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from treeseeker.tools.collection.tables.notes import counted, examples

_WORDS = (
    r"(?:grand |sub[- ]?|sous[- ])?tota(?:ls?|le[sn]?|li|ux|al|lt)|(?:gesamt|zwischen|end)?summe"
    r"|sum|summa|suma|soma|somme|(?:ins)?gesamt|overall|razem|celkem|toplam|yhteensä|итого|всего"
)
_UNSPACED = "[合总總小総共][计計]|합계|총계|소계"
_HAS_TOTAL = re.compile(rf"^\W*(?:{_WORDS})\b|\b(?:{_WORDS})\W*$|{_UNSPACED}|^all\b", re.I)
_IS_TOTAL = re.compile(rf"\W*(?:{_WORDS}|{_UNSPACED})\W*(?:\(.*\))?", re.I)
_IS_AVERAGE = re.compile(
    r"\W*(?:average|avg|mean|median|durchschnitt|moyenne|promedio|平均)\W*", re.I
)
_MAX_LABEL_CHARS = 60


class Cells(NamedTuple):
    header: str
    texts: list[str]
    numbers: dict[str, float]
    """Empty unless this is a column of numbers."""


@dataclass
class Totals:
    rows: set[int] = field(default_factory=set)
    doubtful: list[int] = field(default_factory=list)
    """Rows that stay in, though something about them suggests a total."""
    differences: list[str] = field(default_factory=list)

    def notes(self, columns: list[Cells]) -> Iterator[str]:
        def shown(rows: Collection[int]) -> str:
            cells = ([c.texts[row] for c in columns if c.texts[row]] for row in sorted(rows)[:4])
            return examples(map(" | ".join, cells))

        if self.rows:
            rows = counted(len(self.rows), "total row is", "total rows are")
            yield f"{rows} left out: {shown(self.rows)}"
        if self.differences:
            yield f"the printed total differs from the rows' sum: {examples(self.differences, 120)}"
        if self.doubtful:
            rows = counted(len(self.doubtful), "row counts", "rows count")
            yield f"{rows} as data but may sum up others: {shown(self.doubtful)}"


def find_totals(columns: list[Cells], group_starts: Collection[int]) -> Totals:
    totals, size = Totals(), len(columns[0].texts)
    amounts = [column for column in columns if column.numbers]
    if not amounts or size < 2:
        return totals
    labels = _labels(columns)
    usual = [c.texts for c in columns if not c.numbers and c.texts.count("") * 2 < size]
    unnamed = {row for row in range(size) if not usual[0][row]} if usual else set()
    unnamed = {row for row in unnamed if not any(texts[row] for texts in usual)}
    values = np.array([[c.numbers.get(text, np.nan) for text in c.texts] for c in amounts]).T
    # `above[n]` sums the rows before n. `taken` is the part of it that is totals.
    above = np.vstack([np.zeros(len(amounts)), np.nancumsum(values, axis=0)])
    taken, start = np.zeros(len(amounts)), 0
    largest, tail = np.fmax.accumulate(values), size
    while tail - 1 in labels:
        tail -= 1
    for row in sorted({*labels, *unnamed, *group_starts, size - 1}):
        start = row if row in group_starts else start
        label, own = labels.get(row, ""), values[row]
        is_plain = bool(_IS_TOTAL.fullmatch(label))
        is_sparse = any(not texts[row] for texts in usual)
        is_alone = all(texts[row] in ("", label) for texts in usual)
        others = above[row] - taken if row else above[size] - above[1] - _last_total(labels, values)
        fits = _equal(own, others) & (row == 0 or row - len(totals.rows) > 1)
        if row - start > (0 if is_plain else 1):
            fits |= _equal(own, above[row] - above[start])
        stands_apart = is_sparse or (is_alone and row >= tail)
        if _IS_AVERAGE.fullmatch(label):
            is_total = stands_apart
        elif label:
            # The company Total, last in a list, is smaller than some other. A total is not.
            could_be_sum = is_sparse or (row > 0 and (own >= largest[row - 1]).any())
            is_total = fits.any() or (is_plain and stands_apart and could_be_sum)
            is_total = is_total or (is_sparse and is_alone and row >= tail)
        else:
            all_fit = fits.any() and (fits | ~(np.abs(own) > 0)).all()
            is_total = all_fit and (row in unnamed or (row == size - 1 > 2 and fits.sum() > 1))
            label = "?" if all_fit and row == size - 1 > 2 else ""
        if is_total:
            if row == size - 1 and is_plain:
                totals.differences = list(_differences(amounts, row, others, fits))
            totals.rows.add(row)
            taken, start = taken + np.nan_to_num(own), row + 1
        elif label and not label.lower().startswith("all"):
            totals.doubtful.append(row)
    return totals


def _labels(columns: list[Cells]) -> dict[int, str]:
    """The rows with a cell that speaks of a total or an average."""
    labels: dict[int, str] = {}
    for _, texts, numbers in reversed(columns):
        short = (text for text in set(texts) - numbers.keys() if len(text) <= _MAX_LABEL_CHARS)
        if found := {t for t in short if _HAS_TOTAL.search(t) or _IS_AVERAGE.fullmatch(t)}:
            labels |= {row: text for row, text in enumerate(texts) if text in found}
    return labels


def _last_total(labels: dict[int, str], values: np.ndarray) -> np.ndarray | float:
    return np.nan_to_num(values[-1]) if len(values) - 1 in labels else 0.0


def _equal(printed: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """A sum of zero proves nothing."""
    equal: np.ndarray = (np.abs(printed - sums) <= 0.005 + 1e-9 * np.abs(sums)) & (printed != 0)
    return equal


def _differences(
    amounts: list[Cells], row: int, sums: np.ndarray, fits: np.ndarray
) -> Iterator[str]:
    for (header, texts, numbers), found, fit in zip(amounts, sums, fits, strict=True):
        if not fit and abs(numbers.get(texts[row], found) - found) > 0.005:
            yield f"{header}: printed {texts[row]}, summed {found:.14g}"
