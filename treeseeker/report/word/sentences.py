"""Finds the sentences of a checked draft in its Word file, which may have changed since."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from docx.oxml.ns import qn

from treeseeker.text.sentences import split_sentences
from treeseeker.text.words import tokens
from treeseeker.tools.reading.office.word import WordFile
from treeseeker.tools.reading.passages import cut_passages

_P, _TABLE, _ROW, _CELL = (qn(f"w:{name}") for name in ("p", "tbl", "tr", "tc"))
_NOTE_MARK = re.compile(r"\[e?\d{1,3}\]")


@dataclass(frozen=True)
class Sentence:
    text: str
    element: Any
    """The paragraph, the row of a table, or the footnote or endnote that holds it."""
    letters_after: int
    """In its paragraph. They count from the end, as the reader puts a list's number in front."""


def letters(text: str) -> str:
    """What is the same in the file and in the reader's text, which marks raised text with signs."""
    return "".join(filter(str.isalnum, text))


def sentences_of(file: WordFile) -> list[Sentence]:
    """Cut as `check` cuts them."""
    found = []
    rows: dict[Any, list[Any]] = {}
    for block, holder in file.placed():
        if holder.tag == _TABLE:
            ahead = rows.setdefault(holder, list(_own(holder, _ROW)))
            holder = _row_of(file, block.text, ahead, holder)
        texts = [
            passage.text[start:end]
            for passage in cut_passages([block])
            for start, end in split_sentences(passage.text)
        ]
        left = sum(len(letters(text)) for text in texts)
        for text in texts:
            left -= len(letters(text))
            if tokens(text):
                found.append(Sentence(text, holder, left))
    return found


def matched(checked: Sequence[str], present: Sequence[Sentence]) -> dict[int, Sentence]:
    """By its number, each checked sentence that is still there word for word."""
    old, new = [_key(text) for text in checked], [_key(sentence.text) for sentence in present]
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    places = {a + n: b + n for a, b, size in blocks for n in range(size)}
    left = sorted(set(range(len(new))) - set(places.values()))
    for number, key in enumerate(old):
        moved = [place for place in left if new[place] == key] if number not in places else []
        if moved:
            places[number] = moved[0]
            left.remove(moved[0])
    return {number: present[place] for number, place in places.items()}


def _key(text: str) -> str:
    """Word numbers its footnotes anew whenever it saves."""
    return " ".join(_NOTE_MARK.sub("", text).split())


def _own(parent: Any, tag: str) -> Iterator[Any]:
    """Its rows or cells, through any wrapper, but not those of a table within."""
    for child in parent:
        yield from [child] if child.tag == tag else _own(child, tag)


def _row_of(file: WordFile, line: str, ahead: list[Any], table: Any) -> Any:
    """The reader writes `Header: value | …`. The row found, and those above, leave `ahead`."""
    parts = [letters(part) for part in line.split(" | ")]
    for agree in (all, any):
        for place, row in enumerate(ahead):
            cells = [paragraphs(file, cell) for cell in _own(row, _CELL)]
            ends = [list(cell.values())[-1] for cell in cells if cell]
            is_within = ends and all(end in "".join(parts) for end in ends)
            if is_within and agree(any(part.endswith(end) for part in parts) for end in ends):
                del ahead[: place + 1]
                return row
    return table


def paragraphs(file: WordFile, holder: Any) -> dict[Any, str]:
    """Those that show any letters, with these."""
    found = ((p, letters(file.text(p))) for p in _own(holder, _P))
    return {paragraph: text for paragraph, text in found if text}
