"""PDF files: paragraphs, headings and table rows, each with its page."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median

from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.pdf.lines import Line, lines_of, merged, phrases, unwrapped
from treeseeker.tools.reading.pdf.pages import Page, Word, read_pages
from treeseeker.tools.reading.pdf.tables import aligned_grid, columns_of, ruled_tables
from treeseeker.tools.reading.tables import Row, table_blocks

_BULLET = re.compile(r"[•▪◦●■*–-]\s|\[\w{1,10}\] [A-Z“]")
_MARKER = re.compile(r"\W|[\[(]?(?:\d{1,3}|[a-z])[.)\]]|\[\S{1,12}\]")
_PLACEHOLDER_TITLE = re.compile(
    r"untitled|\(anonymous\)|Microsoft \w+ - .*|.*\.\w{3,4}", re.IGNORECASE
)
_MARGIN_LINES = 2
"""A running header or footer may stand between the two parts of a table."""
_FOOT_POINTS = 160
"""A table that ends further above the page's edge than this does not go on overleaf."""


@dataclass
class _Style:
    """What holds for the whole file, and the header that a table carries to the next page."""

    body_size: int
    vocabulary: set[str]
    labels: list[str] = field(default_factory=list)


def parse(data: bytes, uri: str) -> Content:
    title, pages = read_pages(data)
    sizes: Counter[int] = Counter()
    vocabulary: set[str] = set()
    for page in pages:
        for word in page.words:
            sizes[round(word.size)] += len(word.text)
        following = zip(["", *(word.text for word in page.words)], page.words, strict=False)
        vocabulary.update(
            w.text.strip(".,;:()").lower() for last, w in following if last[-1:] != "-"
        )
    if not sizes and not any(page.scanned for page in pages):
        raise UnreadableError("it is empty, or a scan with no text layer")
    if not sizes:
        raise UnreadableError("it is a scan with no text layer; run it through OCR first")
    style = _Style(sizes.most_common(1)[0][0], vocabulary)
    blocks = [
        block._replace(page=number)
        for number, page in enumerate(pages, 1)
        for block in _page_blocks(page, style)
        if block.text != str(number)
    ]
    if not title.strip() or _PLACEHOLDER_TITLE.fullmatch(title):
        title = next((b.text for b in blocks[:3] if b.role == "heading"), "")
    # The file's creation date is left out: it is the day of the last export or scan.
    content = Content(blocks, title)
    if scans := [str(number) for number, page in enumerate(pages, 1) if page.scanned]:
        named = ", ".join(scans[:10]) + ", …" * (len(scans) > 10)
        content.warning = f"scanned pages with no text layer were left out: {named}"
    return content


def _page_blocks(page: Page, style: _Style) -> Iterator[Block]:
    parts = list(_parts(page))
    for index, (grid, words) in enumerate(parts):
        if not grid:
            blocks = list(_paragraphs(words, style))
            if len(words) > _MARGIN_LINES or any(block.role == "heading" for block in blocks):
                style.labels = []
            yield from blocks
            continue
        if len(grid[0]) != len(style.labels):
            # Rows higher up the last page may have split these columns further.
            style.labels = list(dict.fromkeys(style.labels))
        if len(grid[0]) != len(style.labels) or any(before for before, _ in parts[:index]):
            style.labels = []
        yield from table_blocks(grid, style.labels)
        if page.bottom - max(word.baseline for word in words) > _FOOT_POINTS:
            style.labels = []


def _parts(page: Page) -> Iterator[tuple[list[Row], list[Word]]]:
    """The page in reading order: a table's grid and words, or no grid and lines of text."""
    tables = list(ruled_tables(page.words, page.rules))
    owner = {id(word): index for index, table in enumerate(tables) for word in table.words}
    done: set[int] = set()
    for index, words in groupby(page.words, key=lambda word: owner.get(id(word))):
        if index is None:
            yield from _unruled_parts(lines_of(words))
        elif index not in done:
            done.add(index)
            yield tables[index]


def _unruled_parts(lines: list[Line]) -> Iterator[tuple[list[Row], list[Word]]]:
    text: list[Word] = []
    for run in _runs([phrases(line) for line in lines]):
        strips = columns_of(run) if len(run) > 1 else []
        columns: list[list[Word]] = [[] for _ in range(len(strips) + 1)]
        for phrase in (phrase for line in run for phrase in line):
            columns[bisect(strips, phrase.left)].append(phrase)
        if not strips or not all(columns):
            text += map(merged, run)
        elif all(median((p.right - p.left) / p.size for p in column) > 12 for column in columns):
            # Columns of prose that were drawn across the page, a line of each in turn.
            text += (phrase for column in columns for phrase in column)
        elif len(run) + len(columns) < 5:
            text += map(merged, run)
        else:
            yield [], text
            yield aligned_grid(run, strips), run[-1]
            text = []
    yield [], text


def _runs(lines: list[list[Word]]) -> Iterator[list[list[Word]]]:
    """Neighbouring lines that all have wide gaps, and each other line alone."""
    run: list[list[Word]] = []
    gaps = [len(line) > 1 + bool(_MARKER.fullmatch(line[0].text)) for line in lines]
    for index, line in enumerate(lines):
        gapped = gaps[index]
        if run and not gapped and any(gaps[index + 1 : index + 3]):
            # A row with one value, or the rest of a wrapped cell, keeps within one column.
            under = [p for p in run[0] if p.left < line[-1].right and line[0].left < p.right]
            gapped = len(under) == 1 and line[0].baseline - run[-1][0].baseline < line[0].size * 2
        if run and not (gapped and 0 < line[0].baseline - run[-1][0].baseline < line[0].size * 3.5):
            yield run
            run = []
        if gapped:
            run.append(line)
        else:
            yield [line]
    if run:
        yield run


def _paragraphs(lines: list[Word], style: _Style) -> Iterator[Block]:
    steps = [b.baseline - a.baseline for a, b in pairwise(lines) if b.baseline > a.baseline]
    leading = median(steps) if steps else 0
    groups: list[list[Word]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, leading):
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        text = unwrapped((line.text for line in group), style.vocabulary)
        large = group[0].size > style.body_size * 1.15 and len(group) <= 3 and len(text) > 2
        yield Block(text, "heading" if large and not text.endswith((".", "。")) else "paragraph")


def _continues(group: list[Word], line: Word, leading: float) -> bool:
    last = group[-1]
    step = line.baseline - last.baseline
    if abs(line.size - last.size) > last.size * 0.12 or _BULLET.match(line.text):
        return False
    closed = last.text.endswith(tuple(".!?:。！？："))
    if line.text[0].islower() and not closed:
        return True
    if not 0 < step < min(leading * 1.3, last.size * 2.6):
        return False
    # A line that left room for the next one's first word was ended on purpose.
    first = min(len(line.text.split()[0]), 20 if line.text[0].isascii() else 2)
    margin = max(line.right, group[0].right, group[max(-2, -len(group))].right)
    room = margin - last.right > (first * 0.6 + 2) * line.size
    indented = closed and line.left - last.left > line.size * 0.8
    return not room and not indented and last.right - last.left > last.size * 10
