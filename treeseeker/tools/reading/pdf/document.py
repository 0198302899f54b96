"""PDF files: paragraphs, headings and table rows, each with its page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from treeseeker.tools.reading.limits import UnreadableError, check_pages
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.pdf.layout import Part, continued, parts_of
from treeseeker.tools.reading.pdf.lines import unwrapped
from treeseeker.tools.reading.pdf.pages import open_pdf
from treeseeker.tools.reading.pdf.scans import with_scans_read
from treeseeker.tools.reading.pdf.shapes import Page, Word
from treeseeker.tools.reading.tables import table_blocks

_BULLET = re.compile(r"[•▪◦●■*–-]\s|\[\w{1,10}\] [A-Z“]")
_CONTINUED = re.compile(r"\bcont(?:inued|['’]?d)\b|fortsetzung|\(suite\)|续表", re.IGNORECASE)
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
    running: set[str]
    labels: list[str] = field(default_factory=list)
    columns: list[tuple[float, float]] = field(default_factory=list)


def parse(data: bytes, uri: str) -> Content:
    with open_pdf(data) as pdf:
        check_pages(pdf.count)
        pages = [pdf.page(index) for index in range(pdf.count)]
        pages, warning = with_scans_read(pages, pdf.picture, uri)
    return content_of(pages, pdf.title, warning)


def content_of(pages: list[Page], title: str, warning: str) -> Content:
    sizes: Counter[int] = Counter()
    vocabulary: set[str] = set()
    for page in pages:
        for word in page.words:
            sizes[round(word.size)] += len(word.text)
        following = zip(["", *(word.text for word in page.words)], page.words, strict=False)
        vocabulary.update(
            w.text.strip(".,;:()").lower() for last, w in following if last[-1:] != "-"
        )
    if not sizes:
        raise UnreadableError(warning or "it is empty of text")
    parts = [parts_of(page) for page in pages]
    style = _Style(sizes.most_common(1)[0][0], vocabulary, _running_lines(parts))
    blocks = [
        block._replace(page=number, ocr=page.ocr)
        for number, page in enumerate(pages, 1)
        for block in _page_blocks(page, parts[number - 1], style)
        if block.text != str(number)
    ]
    if not title.strip() or _PLACEHOLDER_TITLE.fullmatch(title):
        title = next((b.text for b in blocks[:3] if b.role == "heading"), "")
    # The file's creation date is left out: it is the day of the last export or scan.
    return Content(blocks, title, warning=warning)


def _running_lines(pages: list[list[Part]]) -> set[str]:
    """Headers, footers and notes that are printed on more than one page."""
    counts = Counter(
        text
        for parts in pages
        for text in {line.text for part in parts if isinstance(part, list) for line in part}
    )
    return {text for text, count in counts.items() if count > 1}


def _page_blocks(page: Page, parts: list[Part], style: _Style) -> Iterator[Block]:
    is_first_table = True
    for part in parts:
        if isinstance(part, list):
            own = [w for w in part if w.text not in style.running and not _CONTINUED.search(w.text)]
            if len(own) > _MARGIN_LINES or any(_is_large(line, style) for line in own):
                style.labels = []
            blocks = _paragraphs(part, style)
            # OCR gives no sure size of type, so it gives no headings.
            yield from (Block(block.text) for block in blocks) if page.ocr else blocks
            continue
        grid = continued(part, style.columns, style.labels) if is_first_table else None
        if grid is None:
            grid, style.labels, style.columns = part.grid, [], part.columns
        is_first_table = False
        yield from table_blocks(grid, style.labels)
        if page.bottom - max(word.baseline for word in part.words) > _FOOT_POINTS:
            style.labels = []


def _is_large(line: Word, style: _Style) -> bool:
    return line.size > style.body_size * 1.15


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
        large = _is_large(group[0], style) and len(group) <= 3 and len(text) > 2
        yield Block(text, "heading" if large and not text.endswith((".", "。")) else "paragraph")


def _continues(group: list[Word], line: Word, leading: float) -> bool:
    last = group[-1]
    step = line.baseline - last.baseline
    if line.is_field or (last.is_field and not line.text[0].islower()):
        return False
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
