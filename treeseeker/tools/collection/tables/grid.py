"""The text of one table, column by column, as its rows are added."""

from array import array
from collections.abc import Iterator

from treeseeker.tools.collection.tables.lines import MARK, Line, header_in
from treeseeker.tools.collection.tables.notes import counted, examples


class Grid:
    def __init__(self, first: Line, section: str) -> None:
        self.heading = first.heading or ""
        self.last = first
        self.cells: dict[str, list[str]] = {}
        """By key, in the order of the columns. A list ends at its column's last filled cell."""
        self.starts, self.ends = array("q"), array("q")
        self.sections = {0: section}
        """The line above each group of rows, by the number of the group's first row."""
        self.strays: list[str] = []
        """Lines among the rows that fit no column."""
        self.full_rows = 0
        """How many rows have several cells."""

    def __len__(self) -> int:
        return len(self.starts)

    def add(self, line: Line, row: dict[str, str]) -> None:
        size = len(self.starts)
        for key, text in row.items():
            if key not in self.cells:
                self._insert(key, list(row))
            column = self.cells[key]
            if len(column) < size:
                column += [""] * (size - len(column))
            column.append(text)
        self.starts.append(line.start)
        self.ends.append(line.end)
        self.full_rows += len(row) > 1
        self.last = line

    @property
    def has_headers(self) -> bool:
        return any(map(header_in, self.cells))

    def columns(self) -> list[tuple[str, list[str]]]:
        """Each header, with a cell for every row."""
        size, has_headers = len(self), self.has_headers
        columns: list[tuple[str, list[str]]] = []
        joined: dict[str, list[str]] = {}
        for key, short in self.cells.items():
            cells = joined[key] = short + [""] * (size - len(short))
            before = joined.get(key[1:]) if key.startswith(MARK) and has_headers else None
            if before and cells.count("") * 2 >= size:
                # Too rare for a column: it is the rest of a cell that has " | " in its text.
                before[:] = (f"{a} | {b}" if b else a for a, b in zip(before, cells, strict=True))
                joined[key] = before
            else:
                columns.append((header_in(key), cells))
        return [_with_whole_header(header, cells) for header, cells in columns]

    def section_cells(self) -> list[str]:
        section = ""
        return [section := self.sections.get(row, section) for row in range(len(self))]

    def notes(self) -> Iterator[str]:
        if self.strays:
            lines = counted(len(self.strays), "line has", "lines have")
            yield f"left out: {lines} cells that do not fit the headers: {examples(self.strays)}"
        if (lone := len(self) - self.full_rows) and len(self.cells) > 2:
            rows = counted(lone, "row has", "rows have")
            yield f"{rows} one cell only, perhaps a heading or a note"
        filled = {key: len(cells) - cells.count("") for key, cells in self.cells.items()}
        if not self.has_headers and len(set(filled.values())) > 1:
            yield "there are no headers and some cells are empty, so cells may have moved left"
        for key, count in filled.items():
            if header_in(key) and 0 < filled.get(key + MARK, 0) < count:
                yield f"several columns are headed {examples([key])}, so cells may have moved left"

    def _insert(self, key: str, row: list[str]) -> None:
        keys, place = list(self.cells), row.index(key)
        after = next((other for other in row[place:] if other in self.cells), None)
        keys.insert(keys.index(after) if after else len(keys), key)
        self.cells = {other: self.cells.get(other, []) for other in keys}


def _with_whole_header(header: str, cells: list[str]) -> tuple[str, list[str]]:
    """ "Price: USD: 5" was split at its first colon. All the column's cells show the second."""
    more, colon, _ = next(filter(None, cells), "").partition(": ")
    if not (
        header and colon and all(cell.startswith(more + colon) for cell in filter(None, cells))
    ):
        return header, cells
    if len(cells) - cells.count("") < 2:
        return header, cells
    return f"{header}: {more}", [cell[len(more) + 2 :] for cell in cells]
