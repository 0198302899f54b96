"""Hebrew and Arabic in the order of reading, worked out from where each letter stands.

PDFium's own order turns "Brindle Ferries" within Hebrew into "Ferries Brindle".
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from treeseeker.tools.reading.pdf.shapes import Word

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

# These match a letter for each glyph's class: Left, Right, Digit, Separator, Unit, or other.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S", "ET": "U"}
_NUMBER = "U?D+(?:SD+)*U?"
_FORWARD = re.compile(f"(?:{_NUMBER})?L(?:[^R]*[LD])?|{_NUMBER}")
_BACKWARD = re.compile("R(?:[^L]*R)?")
_BRACKETS = {bracket: pair for pair in ("()", "[]", "{}") for bracket in pair}


def runs_backward(text: str) -> bool:
    backward = sum(map(str.isalpha, RIGHT_TO_LEFT.findall(text)))
    return backward > 0 and backward * 2 > sum(map(str.isalpha, text))


def in_reading_order(glyphs: Iterable[Word | None], *, mirrored: bool) -> Iterator[Word | None]:
    """The glyphs of each phrase are also moved, so that they follow each other as they are read."""
    for line in _lines(glyph for glyph in glyphs if glyph):
        for phrase in _phrases(line):
            left = phrase[0].left
            for glyph in _logical(phrase[::-1] if mirrored else phrase):
                right = left + glyph.right - glyph.left
                yield None if glyph.text == " " else replace(glyph, left=left, right=right)
                left = right
            yield None


def _lines(glyphs: Iterable[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for glyph in glyphs:
        last = lines[-1][-1] if lines else None
        if last and unicodedata.combining(glyph.text[0]):
            last.text += glyph.text
        elif last and _is_at(glyph, last):
            # The letters of a ligature share one place, and PDFium gives Arabic ones backward.
            is_backward = RIGHT_TO_LEFT.match(glyph.text)
            last.text = glyph.text + last.text if is_backward else last.text + glyph.text
        elif last and abs(glyph.baseline - last.baseline) < last.size * 0.55:
            lines[-1].append(glyph)
        else:
            lines.append([glyph])
    return lines


def _is_at(glyph: Word, other: Word) -> bool:
    return (glyph.left, glyph.right, glyph.baseline) == (other.left, other.right, other.baseline)


def _phrases(line: list[Word]) -> list[list[Word]]:
    line = sorted(line, key=lambda glyph: glyph.left + glyph.right)
    phrases = [line[:1]]
    for last, glyph in pairwise(line):
        gap = glyph.left - last.right
        if gap > glyph.size * 1.1:
            phrases.append([])
        elif gap > glyph.size * 0.14:
            phrases[-1].append(replace(glyph, text=" ", left=last.right, right=glyph.left))
        phrases[-1].append(glyph)
    return phrases


def _logical(seen: list[Word]) -> list[Word]:
    """`seen` runs from left to right on the paper."""
    if runs_backward("".join(glyph.text for glyph in seen)):
        return _backward(seen)
    for run in _BACKWARD.finditer(_classes(seen)):
        seen[run.start() : run.end()] = _backward(seen[run.start() : run.end()])
    return seen


def _backward(seen: list[Word]) -> list[Word]:
    for run in _FORWARD.finditer(_classes(seen)):
        seen[run.start() : run.end()] = reversed(seen[run.start() : run.end()])
    seen.reverse()
    # Files differ in whether they mirror a bracket, but one that follows a space opens.
    for before, glyph in zip([" ", *(glyph.text for glyph in seen)], seen, strict=False):
        if pair := _BRACKETS.get(glyph.text):
            glyph.text = pair[before != " "]
    return seen


def _classes(glyphs: list[Word]) -> str:
    return "".join(_CLASSES.get(unicodedata.bidirectional(g.text[0]), " ") for g in glyphs)
