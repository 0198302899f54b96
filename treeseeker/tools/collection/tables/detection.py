"""Which lines of a document are rows, and where one table ends and the next begins."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath

from treeseeker.tools.collection.corpus import Corpus, file_name
from treeseeker.tools.collection.tables.grid import Grid
from treeseeker.tools.collection.tables.lines import Line, cells_of, header_in, lines_of, whole_rows

_SHEETS = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}
# These have no tables, and what looks like a row in them is code or a drawing.
_PLAIN_TEXT = {".txt", ".text", ".rst"}
# In these, cells with no header may also be a menu or a program's output.
_OFFICE = {*_SHEETS, ".pdf", ".docx", ".doc", ".odt", ".rtf", ".pptx", ".ppt", ".odp"}
_MAX_LINES_BETWEEN_PAGES = 12
_MAX_SECTION_CHARS = 120
_CONTINUED = re.compile(r"\bcont(?:inued|'?d|\.)|fortsetzung|\bsuite\b|续|続|\bpage \d", re.I)


def suffix_of(uri: str) -> str:
    return PurePosixPath(file_name(uri)).suffix.lower() if uri.startswith("file:") else ""


def is_sheet(uri: str) -> bool:
    return suffix_of(uri) in _SHEETS


def may_have_tables(corpus: Corpus, document: int) -> bool:
    uri, starts = corpus.layout.headers[document].uri, corpus.layout.document_starts
    if corpus.text.find(b" | ", starts[document], starts[document + 1]) >= 0:
        return suffix_of(uri) not in _PLAIN_TEXT
    return uri.lower().endswith(tuple(_SHEETS))


def grids_of(corpus: Corpus, document: int) -> list[Grid]:
    uri = corpus.layout.headers[document].uri
    reader = _Reader(is_sheet(uri), needs_headers=suffix_of(uri) not in _OFFICE)
    for line in whole_rows(lines_of(corpus, document), is_sheet=reader.is_sheet):
        reader.read(line)
    reader.close()
    return [grid for grid in reader.grids if reader.is_table(grid)]


class _Reader:
    def __init__(self, is_sheet: bool, *, needs_headers: bool) -> None:
        self.is_sheet, self._needs_headers = is_sheet, needs_headers
        self.grids: list[Grid] = []
        self._grid: Grid | None = None
        self._between: list[Line] = []
        """The lines since the last row."""
        self._seen = Counter[str]()
        """The lines that are no rows. One that comes again is a page's running head."""

    def read(self, line: Line) -> None:
        grid = self._grid
        row = cells_of(line.text, grid.cells if grid else ())
        if grid and self._continues(grid, line, row):
            if self._between:
                self._take_between(grid, line)
            grid.add(line, row)
        elif len(row) > 1 and self._opens_table(line, row):
            self._open(line, cells_of(line.text, ()))
        else:
            self._between.append(line)
            self._seen[line.text] += 1

    def close(self) -> None:
        if grid := self._grid:
            for line in self._between:
                if line.heading != grid.last.heading or not (self.is_sheet or " | " in line.text):
                    break
                if " | " in line.text:
                    grid.strays.append(line.text)
        if self.is_sheet:
            self.grids += self._single_columns()
        self._between = []

    def is_table(self, grid: Grid) -> bool:
        if self.is_sheet and grid.has_headers:
            return True
        return grid.full_rows > 1

    def _continues(self, grid: Grid, line: Line, row: dict[str, str]) -> bool:
        is_known = row.keys() <= grid.cells.keys()
        is_adjacent = not self._between and line.heading == grid.last.heading
        if is_known and is_adjacent and len(row) == len(grid.cells):
            return True
        headers = [key for key in row if header_in(key)]
        if bool(headers) != grid.has_headers or (not headers and len(row) < 2):
            return False
        # A row leaves out its empty cells, so it may bring headers that none before it had.
        shared = sum(key in grid.cells for key in headers)
        is_alike = shared * 2 > len(headers) or (shared > 0 and (self.is_sheet or len(grid) < 3))
        if line.page != grid.last.page:
            runs_on = line.heading == grid.last.heading or self._is_running_head(line.heading)
            is_next = (line.page or 0) - (grid.last.page or 0) == 1
            is_near = len(self._between) <= _MAX_LINES_BETWEEN_PAGES
            return runs_on and is_next and is_near and len(row) > 1 and (is_known or is_alike)
        if line.heading != grid.last.heading:
            return False
        prose = [other.text for other in self._between[-50:] if " | " not in other.text]
        if not prose:
            return is_known or is_alike or not headers
        if self.is_sheet:
            return is_known or shared * 2 > len(headers)
        return is_known and len(row) > 1 and len(prose) == 1 and len(prose[0]) <= _MAX_SECTION_CHARS

    def _is_running_head(self, heading: str | None) -> bool:
        return not heading or self._seen[heading] > 1 or bool(_CONTINUED.search(heading))

    def _take_between(self, grid: Grid, row: Line) -> None:
        if row.page == grid.last.page:
            for line in self._between:
                if " | " in line.text:
                    grid.strays.append(line.text)
                else:
                    grid.sections[len(grid)] = line.text
        else:
            # A page's footer may have bars too, but not as many as a row.
            bars = max(len(grid.cells) // 2, 2)
            grid.strays += [line.text for line in self._between if line.text.count(" | ") >= bars]
        self._between = []

    def _opens_table(self, line: Line, row: dict[str, str]) -> bool:
        if sum(bool(header_in(key)) for key in row) * 2 >= len(row):
            return True
        grid = self._grid
        is_stray = grid and grid.has_headers and line.heading == grid.last.heading
        return not self._needs_headers and not is_stray

    def _open(self, line: Line, row: dict[str, str]) -> None:
        # The first rows may have had one cell only, and so have passed for other lines.
        rows = [(line, row)]
        while self._between and (above := self._between[-1]).heading == line.heading:
            cells = cells_of(above.text, row)
            if len(cells) > 1 or not all(header_in(key) and key in row for key in cells):
                break
            rows.append((self._between.pop(), cells))
        above_all = self._between[-1].text if self._between else ""
        self.close()
        grid = self._grid = Grid(line, above_all[:_MAX_SECTION_CHARS])
        for each in reversed(rows):
            grid.add(*each)
        self.grids.append(grid)

    def _single_columns(self) -> Iterator[Grid]:
        def column(line: Line) -> tuple[str | None, str]:
            return line.heading, line.text.partition(": ")[0] if ": " in line.text else ""

        for (_, header), group in groupby(self._between, column):
            if header and len(lines := list(group)) > 1:
                grid = Grid(lines[0], "")
                for line in lines:
                    grid.add(line, {header: line.text[len(header) + 2 :]})
                yield grid
