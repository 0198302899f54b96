"""A page in reading order: tables, and the lines of text around them."""

from bisect import bisect
from itertools import groupby, pairwise

from treeseeker.tools.reading.pdf.aligned import aligned_parts
from treeseeker.tools.reading.pdf.lines import lines_of
from treeseeker.tools.reading.pdf.shapes import Page, Word
from treeseeker.tools.reading.pdf.tables import SLACK, PdfTable, ruled_tables
from treeseeker.tools.reading.tables import EMPTY, Row

Part = PdfTable | list[Word]


def parts_of(page: Page) -> list[Part]:
    tables = list(ruled_tables([word for word in page.words if not word.is_field], page.rules))
    owner = {id(word): index for index, table in enumerate(tables) for word in table.words}
    parts: list[Part] = []
    done: set[int] = set()
    for index, words in groupby(page.words, key=lambda word: owner.get(id(word))):
        if index is None:
            parts += filter(None, aligned_parts(lines_of(words)))
        elif index not in done:
            done.add(index)
            parts.append(tables[index])
    return _titles_first(parts)


def _titles_first(parts: list[Part]) -> list[Part]:
    """Spreadsheets draw a page's title after its table, where it would seem to end the table."""
    first = next((i for i, part in enumerate(parts) if isinstance(part, PdfTable)), None)
    if first is None or not isinstance(table := parts[first], PdfTable):
        return parts
    top = min(word.baseline for word in table.words)
    left, right = table.columns[0][0], table.columns[-1][1]

    def is_above(line: Word) -> bool:
        return line.baseline < top and line.left < right and left < line.right

    later = parts[first:]
    titles = [line for part in later if isinstance(part, list) for line in part if is_above(line)]
    rest = [[w for w in p if not is_above(w)] if isinstance(p, list) else p for p in later]
    return [part for part in (*parts[:first], titles, *rest) if part]


def continued(
    table: PdfTable, columns: list[tuple[float, float]], labels: list[str]
) -> list[Row] | None:
    """The table's rows in the columns of the last page's table, or None if they do not fit."""
    if not labels or len(table.columns) > len(labels):
        return None
    if len(table.columns) == len(labels):
        return table.grid
    # A column can be empty for a whole page, or have been split by a row further up.
    bounds = [(right + left) / 2 for (_, right), (left, _) in pairwise(columns)]
    sources: dict[int, int] = {}
    for source, (left, right) in enumerate(table.columns):
        covered = range(bisect(bounds, left + SLACK), bisect(bounds, right - SLACK) + 1)
        if len({labels[column] for column in covered}) != 1 or covered[0] in sources:
            return None
        sources.update(dict.fromkeys(covered, source))
    return [
        [row[sources[column]] if column in sources else EMPTY for column in range(len(labels))]
        for row in table.grid
    ]
