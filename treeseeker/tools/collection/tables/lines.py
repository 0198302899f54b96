"""A document's lines, and the cells of one that is a row: `Year: 1993 | Film: Groundhog Day`."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from treeseeker.tools.collection.corpus import BETWEEN_DOCUMENTS, Corpus
from treeseeker.tools.reading.passages import MIN_CHARS

MARK = "\0"
"""In the key of a cell, it stands first if there is no header, and last if the header repeats."""
_MAX_HEADER_CHARS = 300
_USUAL_HEADER_CHARS = 30
_MAX_LEAD_CHARS = 150


class Line(NamedTuple):
    text: str
    start: int
    end: int
    """Offsets into the corpus. Of a row that was cut into parts, those of the first part."""
    page: int | None
    heading: str | None


def lines_of(corpus: Corpus, document: int) -> Iterator[Line]:
    layout = corpus.layout
    for number in corpus.passages_of(document):
        start, end = layout.passage_starts[number : number + 2]
        page, heading = layout.pages[number], layout.headings[number]
        for line in corpus.text[start:end].removesuffix(BETWEEN_DOCUMENTS).split(b"\n"):
            if line:
                yield Line(line.decode(), start, start + len(line), page, heading)
            start += len(line) + 1


def whole_rows(lines: Iterator[Line], *, is_sheet: bool) -> Iterator[Line]:
    """A row too long for a passage was cut into parts, each opening with the row's first cells."""
    held, parts = None, [""]
    headers: set[str] = set()
    for line in lines:
        if held and len(held.text) >= MIN_CHARS // 2 and held.heading == line.heading:
            headers.update(cells_of(held.text, ()) if len(parts) == 1 else ())
            if rest := _rest(held.text, parts[-1], line.text, headers, is_sheet=is_sheet):
                parts.append(rest if min(parts[-1][-1], rest[0]) >= "\u2e80" else f" {rest}")
                continue
        if held:
            yield held._replace(text="".join(parts)) if len(parts) > 1 else held
        held, parts = line, [line.text]
    if held:
        yield held._replace(text="".join(parts))


def _rest(first: str, last: str, text: str, headers: set[str], *, is_sheet: bool) -> str:
    """What `text` adds to the row that began with `first`, or nothing if it is another line."""
    end = first.rfind(" | ", 0, _MAX_LEAD_CHARS)
    lead = first[: end + 3] if end > 0 else ""
    if not text.startswith(lead) or ": " not in first[:_MAX_HEADER_CHARS]:
        return ""
    rest = text[len(lead) :]
    if last.endswith(" |"):
        return rest
    is_long = max(len(first), len(last)) + len(text) > 2 * MIN_CHARS
    is_cut = is_long and (lead or is_sheet or " | " in text)
    header, colon, _ = rest.partition(" | ")[0].partition(": ")
    is_short = len(header) < _USUAL_HEADER_CHARS and not rest.startswith("| ")
    opens_a_cell = colon and (header in headers or (is_short and not lead and " | " in text))
    return rest if is_cut and not opens_a_cell else ""


def cells_of(text: str, known: Container[str]) -> dict[str, str]:
    """By key. The `known` keys settle where a header ends that has a colon of its own."""
    cells: dict[str, str] = {}
    key = ""
    for piece in text.split(" | "):
        header, colon, value = piece.partition(": ")
        if ": " in value:
            more, _, rest = value.partition(": ")
            if f"{header}: {more}" in known or f" | {text}".count(f" | {header}: ") > 1:
                header, value = f"{header}: {more}", rest
        names_its_row = not cells and MARK in known and header not in known
        if not colon or names_its_row or len(header) > _MAX_HEADER_CHARS:
            header, value = MARK + key, piece
        key = header
        while key in cells:
            key += MARK
        cells[key] = value
    return cells


def header_in(key: str) -> str:
    return "" if key.startswith(MARK) else key.rstrip(MARK)
