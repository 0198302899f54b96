"""Words as lines, and lines as running text."""

import re
from collections.abc import Container, Iterable
from itertools import pairwise

from treeseeker.tools.reading.pdf.shapes import Word

Line = list[Word]

_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_BROKEN = re.compile(r"([^\W\d_]+)-$")
_LETTERS = re.compile(r"[^\W\d_]+")


def lines_of(words: Iterable[Word]) -> list[Line]:
    """In the order of drawing, which is the order of reading in nearly every file."""
    lines: list[Line] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        if (
            last
            and not (last.is_field or word.is_field)
            and abs(word.baseline - last.baseline) < max(word.size, last.size) * 0.55
            and word.left >= last.left
        ):
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def phrases(line: Line) -> list[Word]:
    """The line, parted where a gap is wider than justification makes a space."""
    groups = [[line[0]]]
    for last, word in pairwise(line):
        if word.left - last.right > word.size * 1.1:
            groups.append([])
        groups[-1].append(word)
    return [merged(group) for group in groups]


def merged(line: Line) -> Word:
    text = line[0].text
    for last, word in pairwise(line):
        close = word.left - last.right < word.size * 0.45
        text += (
            word.text
            if close and _UNSPACED.match(text[-1]) and _UNSPACED.match(word.text)
            else f" {word.text}"
        )
    body = max(line, key=lambda word: len(word.text))
    return Word(text, line[0].left, line[-1].right, body.baseline, body.size, body.is_field)


def unwrapped(lines: Iterable[str], vocabulary: Container[str] = ()) -> str:
    """Lines as one. A hyphen at a line's end stays where the file uses both halves as words."""
    text = ""
    for line in lines:
        broken, rest = _BROKEN.search(text[-40:]), _LETTERS.match(line)
        if broken and rest:
            head, tail = broken[1].lower(), rest[0]
            compound = head in vocabulary and tail in vocabulary and head + tail not in vocabulary
            text = text + line if compound or not tail.islower() else text[:-1] + line
        elif (
            not text
            or _UNSPACED.match(text[-1])
            or _UNSPACED.match(line)
            or re.search(r"\S[-–]$", text[-2:])
        ):
            text += line
        else:
            text += f" {line}"
    return text
