"""Marks the words that a comment is about. Runs are split, and nothing else is changed."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import accumulate, count
from typing import Any

from docx.oxml.ns import qn

from treeseeker.report.word.sentences import Sentence, letters, paragraphs
from treeseeker.report.word.writing import element
from treeseeker.tools.reading.office.word import WordFile

_P, _RUN, _TEXT, _LOOK, _ID = (qn(f"w:{name}") for name in ("p", "r", "t", "rPr", "id"))
_NOTES = {qn(f"w:{name}"): f"w:{name}Reference" for name in ("footnote", "endnote")}
_INSERTIONS = (qn("w:ins"), qn("w:moveTo"))
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def is_in_note(sentence: Sentence) -> bool:
    return sentence.element.tag in _NOTES


class Anchors:
    def __init__(self, file: WordFile) -> None:
        self._file = file
        self._body = file.document.element.body
        taken = (str(id) for id in self._body.xpath("//@w:id"))
        self._ids = count(max((int(id) for id in taken if id.isdecimal()), default=0) + 1)

    def around(self, sentence: Sentence, values: Sequence[str] = ()) -> tuple[Any, Any] | None:
        """Its first and last run. In a table it is one cell: that with a doubted value, if any."""
        holder = sentence.element
        if is_in_note(sentence):  # Not every editor shows a comment that is within a note.
            marks = self._body.iter(qn(_NOTES[holder.tag]))
            runs = [mark.getparent() for mark in marks if mark.get(_ID) == holder.get(_ID)]
            return (runs[0], runs[0]) if runs else None
        if holder.tag == _P:
            return self._words(holder, sentence.text, sentence.letters_after)
        own, wanted = letters(sentence.text), [letters(value) for value in values]
        cells = paragraphs(self._file, holder)
        if not cells:
            return None

        def fitness(paragraph: Any) -> tuple[bool, bool, bool, int]:
            text = cells[paragraph]
            has_value = any(value in text for value in wanted if value)
            return text in own or own in text, text in wanted, has_value, len(text)

        best = max(cells, key=fitness)
        if own in cells[best]:
            return self._words(best, sentence.text, len(cells[best].partition(own)[2]))
        return self._words(best, self._file.text(best), 0)

    def mark(self, first: Any, last: Any, comment: int) -> None:
        reference = element("r")
        reference.append(element("commentReference", id=comment))
        _outermost(first).addprevious(element("commentRangeStart", id=comment))
        _outermost(last).addnext(end := element("commentRangeEnd", id=comment))
        end.addnext(reference)

    def _words(self, paragraph: Any, text: str, letters_after: int) -> tuple[Any, Any] | None:
        whole = "".join(piece for _, _, piece in self._file.pieces(paragraph))
        places = [place for place, sign in enumerate(whole) if sign.isalnum()]
        if not places:
            return None
        stop = max(len(places) - letters_after, 1)
        start, end = places[max(stop - len(letters(text)), 0)], places[stop - 1] + 1
        inner = [place for place, sign in enumerate(text) if sign.isalnum()] or [0]
        if whole.endswith(opening := text[: inner[0]].removeprefix("- "), 0, start):
            start -= len(opening)
        if whole.startswith(closing := text[inner[-1] + 1 :], end):
            end += len(closing)
        self._split(paragraph, start)
        self._split(paragraph, end)
        runs = [run for run, _, a, b in self._spans(paragraph) if a < end and b > start]
        return runs[0], runs[-1]

    def _spans(self, paragraph: Any) -> list[tuple[Any, Any, int, int]]:
        pieces = [piece for piece in self._file.pieces(paragraph) if piece[2]]
        ends = accumulate(len(text) for _, _, text in pieces)
        return [
            (r, c, end - len(text), end) for (r, c, text), end in zip(pieces, ends, strict=True)
        ]

    def _split(self, paragraph: Any, at: int) -> None:
        """So that a run begins at this character. An equation or a text box stays whole."""
        spans = self._spans(paragraph)
        run, child, start = next(((r, c, a) for r, c, a, b in spans if a <= at < b), (None,) * 3)
        if run is None or child is None or start is None or run.tag != _RUN:
            return
        if at > start:
            if child.tag != _TEXT:
                return
            head, child = child, element("t")
            head.text, child.text = head.text[: at - start], head.text[at - start :]
            for part in (head, child):
                part.set(_SPACE, "preserve")
            head.addnext(child)
        if all(earlier.tag == _LOOK for earlier in child.itersiblings(preceding=True)):
            return
        rest = run.makeelement(run.tag, run.attrib)
        rest.extend([*map(deepcopy, run.findall(_LOOK)), child, *child.itersiblings()])
        for change in rest.xpath("w:rPr//*[@w:id]"):  # Each tracked change has an id of its own.
            change.set(_ID, str(next(self._ids)))
        run.addnext(rest)


def _outermost(run: Any) -> Any:
    """A link, a field or a form's control takes no comment within, but a tracked insertion does."""
    found = run
    for wrapper in run.iterancestors():
        if wrapper.tag == _P:
            break
        if wrapper.tag not in _INSERTIONS:
            found = wrapper
    return found
