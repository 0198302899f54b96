"""The input file as grids of cells, with what is needed to write it out again."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from treeseeker.errors import ReadError, SettingsError
from treeseeker.tools.reading import delimited, limits
from treeseeker.tools.reading.formats import naming
from treeseeker.tools.reading.office import workbook
from treeseeker.tools.reading.tables import Cell, Row
from treeseeker.tools.reading.text import decode

DELIMITED = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xlsm")
_NO_SEPARATOR = "\x1f"


@dataclass
class Sheet:
    grid: list[Row]
    """What each cell shows, on one line."""
    texts: list[list[str]]
    """The same as it is written out again."""
    width: int
    """The columns in use. Ours come after them."""
    separator: str = ","
    has_hint: bool = False
    """It begins with Excel's `sep=` line."""
    name: str | None = None
    package: bytes | None = None
    """The whole workbook, of which this sheet is the file `member`."""
    member: str = ""
    uncomputed: set[tuple[int, int]] = field(default_factory=set)
    """The row and column of each formula that was saved without its value."""


def read_sheets(path: Path, name: str | None) -> Iterator[Sheet]:
    """Each way to find a table in the file, likeliest first, read only when it is asked for."""
    suffix = path.suffix.lower()
    if name is not None and suffix in DELIMITED:
        raise SettingsError(f"--sheet is for workbooks, and {path} is not one")
    titles: list[str] = []
    try:
        with naming(str(path)):
            limits.check_size(path.stat().st_size, limits.MAX_FILE_BYTES)
            if not (data := path.read_bytes()):
                raise limits.UnreadableError("it is empty")
            if suffix in DELIMITED:
                yield from _delimited(decode(data), "\t" if suffix == ".tsv" else ",")
            elif suffix in WORKBOOKS:
                yield from _worksheets(data, name, titles)
            else:
                raise limits.UnreadableError("save it as .csv or .xlsx")
    except ReadError as error:
        raise SettingsError(str(error)) from None
    if name is not None and not any(_is_named(title, name) for title in titles):
        raise SettingsError(f'{path} has no sheet "{name}": it has {", ".join(titles)}')


def _delimited(text: str, usual: str) -> Iterator[Sheet]:
    separator, has_hint = delimited.separator_of(text), bool(delimited.EXCEL_HINT.match(text))
    # The second reading is for a list of one column, where nobody thinks to quote "Acme, Inc.".
    for reading in filter(None, [separator, _NO_SEPARATOR]):
        rows = delimited.split(text, reading)
        grid = [[Cell(value) for value in row] for row in rows]
        written = reading if reading != _NO_SEPARATOR else usual
        yield Sheet(grid, rows, max(map(len, rows), default=0), written, has_hint)


def _worksheets(data: bytes, name: str | None, titles: list[str]) -> Iterator[Sheet]:
    with warnings.catch_warnings(action="ignore"):
        archive, values = workbook.open_book(data)
        _, formulas = workbook.open_book(data, formulas=True)
    titles += [sheet.title for sheet in values.worksheets]
    for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
        if not (sheet.sheet_state == "visible" if name is None else _is_named(sheet.title, name)):
            continue
        # openpyxl warns of the features that it would lose in saving, which it is not asked to do.
        with warnings.catch_warnings(action="ignore"):
            grid = workbook.merged_grid(sheet, archive)
            empty = _formulas_showing_nothing(sheet, written)
        edges = [right for _, _, right, _ in workbook.merged_ranges(sheet, archive)]
        yield Sheet(
            grid,
            [[cell.text for cell in row] for row in grid],
            max([*map(len, grid), *edges, *(column + 1 for _, column in empty)], default=0),
            name=sheet.title,
            package=data,
            member=sheet._worksheet_path,
            uncomputed={place for place, is_computed in empty.items() if not is_computed},
        )


def _is_named(title: str, name: str) -> bool:
    return title.strip().casefold() == name.strip().casefold()


def _formulas_showing_nothing(values: Any, formulas: Any) -> dict[tuple[int, int], bool]:
    """For each, whether its value is the empty text, as opposed to not saved at all."""
    formulas.reset_dimensions()
    return {
        (cell.row - 1, cell.column - 1): shown.data_type != "n"
        for rows in zip(values.iter_rows(), formulas.iter_rows(), strict=True)
        for shown, cell in zip(*rows, strict=True)
        if cell.data_type == "f" and shown.value is None
    }
