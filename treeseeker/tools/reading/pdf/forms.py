"""What was filled into a PDF form, each value beside its label."""

import ctypes
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pypdfium2.raw as raw  # type: ignore[import-untyped]

from treeseeker.tools.reading.notation import box
from treeseeker.tools.reading.pdf.lines import lines_of, merged, phrases
from treeseeker.tools.reading.pdf.shapes import Rule, Upright, Word

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN


class Field(NamedTuple):
    name: str
    value: str
    is_box: bool
    place: Rule


def fields_of(page: Any, upright: Upright) -> Iterator[Field]:
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw) if page.formenv else 0):
        widget = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            if not raw.FPDFAnnot_GetFlags(widget) & _HIDDEN:
                yield from _field(page.formenv.raw, widget, upright)
        finally:
            raw.FPDFPage_CloseAnnot(widget)


def _field(form: Any, widget: Any, upright: Upright) -> Iterator[Field]:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _BOXES:
        value = box(bool(raw.FPDFAnnot_IsChecked(form, widget)))
    elif kind in (*_CHOICES, raw.FPDF_FORMFIELD_TEXTFIELD):
        # A list's value may be a code, such as 3 for the option that shows "Norway".
        chosen = [
            _string(raw.FPDFAnnot_GetOptionLabel, form, widget, option)
            for option in range(raw.FPDFAnnot_GetOptionCount(form, widget))
            if raw.FPDFAnnot_IsOptionSelected(form, widget, option)
        ]
        value = "; ".join(chosen) or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    else:
        return
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, widget)
    raw.FPDFAnnot_GetRect(widget, rect := raw.FS_RECTF())
    corners = upright(rect.left, rect.top), upright(rect.right, rect.bottom)
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    yield Field(name, value or "[left blank]", kind in _BOXES, Rule(left, top, right, bottom))


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())


def with_fields(words: list[Word], fields: list[Field]) -> list[Word]:
    """Each line that labels a field becomes one word, so that no table is made of such lines."""
    if not fields:
        return words
    lines = lines_of(words)
    parted = [phrases(line) for line in lines]
    candidates = [phrase for line in parted for phrase in line]
    labelled: dict[int, list[Field]] = defaultdict(list)
    loose: list[Word] = []
    for field in fields:
        if label := _label(field, candidates):
            labelled[id(label)].append(field)
        else:
            left, _, right, bottom = field.place
            loose.append(Word(_filled(field.name, [field]), left, right, bottom, 1, is_field=True))
    result: list[Word] = []
    for line, parts in zip(lines, parted, strict=True):
        if any(id(phrase) in labelled for phrase in parts):
            whole = merged(parts)
            texts = (_filled(phrase.text, labelled.get(id(phrase), [])) for phrase in parts)
            result.append(replace(whole, text="; ".join(texts).replace("?; ", "? "), is_field=True))
        else:
            result += line
    return result + loose


def _label(field: Field, candidates: list[Word]) -> Word | None:
    """A box is named by what follows it. Any field is by what precedes it, or else stands above."""
    left, top, right, bottom = field.place
    level = [p for p in candidates if top < p.baseline - p.size * 0.3 < bottom]
    after = [p for p in level if field.is_box and -p.size < p.left - right < p.size * 2.5]
    before = [p for p in level if p.left < left]
    above = [
        p
        for p in candidates
        if p.left < right and left < p.right and -p.size * 0.3 < top - p.baseline < p.size * 1.2
    ]
    if after:
        return min(after, key=lambda phrase: phrase.left)
    if beside := max(before, key=lambda phrase: phrase.left, default=None):
        return beside
    return max(above, key=lambda phrase: phrase.baseline, default=None)


def _filled(label: str, fields: list[Field]) -> str:
    if not fields:
        return label
    if len(fields) == 1 and fields[0].is_box:
        return f"{fields[0].value} {label}"
    # Several fields in a row share its label, so each also gives its own name.
    values = (f"{f.value} ({f.name})" if len(fields) > 1 else f.value for f in fields)
    return f"{label.rstrip(':：_. ')}: {', '.join(values)}"
