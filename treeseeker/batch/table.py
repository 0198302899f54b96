"""Finds the header that the placeholders name, and makes an inquiry of each row below it."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from treeseeker.batch.questions import Questions, RowQuestion, folded
from treeseeker.batch.sheets import Sheet, read_sheets
from treeseeker.errors import SettingsError
from treeseeker.text.user_input import checked_question
from treeseeker.text.words import clip
from treeseeker.tools.reading.tables import Row, is_number, table_rows

_HEADER_WITHIN = 100
_NO_VALUE = re.compile(
    r"[\s?.–—`-]*|n/a|#(n/a|ref!|value!|div/0!|name\?|num!|null!|spill!|calc!)", re.IGNORECASE
)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\u200b\ufeff]")
_TOTAL = re.compile(
    r"(grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|итого|合计|总计|合計", re.IGNORECASE
)
_UNIT = re.compile(r"\(.{1,20}\)|\[.{1,20}\]")


@dataclass
class Table:
    sheet: Sheet
    header: int
    """Rows are known by their index in the sheet, so a user sees this one as row `header + 1`."""
    inquiries: dict[int, RowQuestion] = field(default_factory=dict)
    skipped: dict[int, str] = field(default_factory=dict)
    """Why each of these rows cannot be asked about."""

    skipped_status = "skipped"

    def row(self, index: int, cells: list[str], warning: str) -> list[str]:
        """What is added to a row of the sheet, given the cells of its run."""
        return cells

    def version(self, inquiry: RowQuestion) -> tuple[str, str]:
        """The stamp and the digest of a row's document, where it has one. It blocks."""
        return "", ""


def read_table(path: Path, questions: Questions, sheet_name: str | None = None) -> Table:
    sheet, header = _located(path, questions.placeholders, sheet_name)
    names = [folded(cell.text) for cell in sheet.grid[header]]
    for ours in questions.headers:
        if folded(ours) in names:
            raise SettingsError(
                f'{path} already has a column "{ours}": rename it, or choose the new columns\' '
                "names with --column NAME=QUESTION"
            )
    columns = {name: _column(sheet.grid[header], name, path) for name in questions.placeholders}
    if unsaved := [r for r, c in sheet.uncomputed if r > header and c in columns.values()]:
        raise SettingsError(
            f"row {min(unsaved) + 1} of {path} has a formula that was saved without its value: "
            "open the file in a spreadsheet program and save it"
        )
    table = Table(sheet, header)
    below = [i for i in range(header + 1, len(sheet.grid)) if _filled(sheet.grid[i])]
    if not below:
        raise SettingsError(f"{path} has no rows below its header")
    for index in below:
        values = {name: _value(sheet.grid[index], column) for name, column in columns.items()}
        inquiry = questions.filled(values)
        if reason := _not_data(table, index, below) or _unaskable(inquiry, values):
            table.skipped[index] = reason
        else:
            table.inquiries[index] = inquiry
    if not table.inquiries:
        index, reason = next(iter(table.skipped.items()))
        raise SettingsError(f"no row of {path} can be asked about. Row {index + 1}: {reason}")
    return table


def _located(path: Path, placeholders: list[str], sheet_name: str | None) -> tuple[Sheet, int]:
    """The first row that holds every placeholder. A title may hold one too, so it comes last."""
    wanted = {folded(name) for name in placeholders}
    nearest: list[tuple[int, int, Sheet, Row]] = []
    for sheet in read_sheets(path, sheet_name):
        top = sheet.grid[:_HEADER_WITHIN]
        likely = table_rows(top)
        held = [len(wanted & {folded(cell.text) for cell in row}) for row in top]
        if whole := [index for index, count in enumerate(held) if count == len(wanted)]:
            header = next((index for index in whole if index in likely), whole[0])
            if sheet.package or len(top[header]) > 1 or sheet.width == 1:
                return sheet, header
        elif likely:
            row = top[max(likely, key=lambda index: held[index])]
            nearest.append((max(held), len(_filled(row)), sheet, row))
    if not nearest:
        raise SettingsError(f"{path} has no table in it")
    *_, sheet, row = max(nearest, key=lambda found: found[:2])
    names = {folded(text): text for text in _filled(row)}
    unknown = next(name for name in placeholders if folded(name) not in names)
    close = get_close_matches(folded(unknown), names, 1)
    raise SettingsError(
        f"{{{unknown}}} is not a column of {path}"
        + (f" (did you mean {{{names[close[0]]}}}?)" if close else "")
        + (f': its sheet "{sheet.name}" has ' if sheet.name else ": it has ")
        + clip(", ".join(names.values()), 400)
    )


def _column(header: Row, name: str, path: Path) -> int:
    alike = [cell for cell in dict.fromkeys(header) if folded(cell.text) == folded(name)]
    if len(alike) > 1:
        alike = [cell for cell in alike if cell.text == name.strip()]
    if len(alike) != 1:
        raise SettingsError(f"{{{name}}} could be either of two columns of {path}: rename one")
    return header.index(alike[0])


def _filled(row: Row) -> list[str]:
    return [cell.text for cell in dict.fromkeys(row) if cell.text]


def _value(row: Row, column: int) -> str:
    text = row[column].text if column < len(row) else ""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()


def _not_data(table: Table, index: int, below: list[int]) -> str | None:
    grid = table.sheet.grid
    row, header = grid[index], grid[table.header]
    first, *rest = texts = _filled(row)
    if list(map(folded, texts)) == list(map(folded, _filled(header))) or any(
        cell.text and cell is above for cell, above in zip(row, header, strict=False)
    ):
        return "it repeats the header"
    if _filled(row[len(header) :]):
        return f'it has more cells than the header: quote any that holds "{table.sheet.separator}"'
    if index == table.header + 1 and all(map(_UNIT.fullmatch, texts)):
        return "it is a row of units"
    # "Total" is a company too, but a company's row says something more than numbers.
    if _TOTAL.fullmatch(first.rstrip(": ")) and rest and all(map(is_number, rest)):
        return "it is a row of totals"
    if not rest and len(row) > 1 and row[0] is row[1] and header[0] is not header[1]:
        return "it is a heading across the table"
    if index == below[-1] and not rest and _stands_apart(grid, index, below):
        return "it is a note below the table"
    return None


def _stands_apart(grid: list[Row], index: int, below: list[int]) -> bool:
    """A lone cell, after a gap, below rows that all have several."""
    above = below[:-1]
    return bool(above) and above[-1] < index - 1 and all(len(_filled(grid[i])) > 1 for i in above)


def _unaskable(inquiry: RowQuestion, values: dict[str, str]) -> str | None:
    for name, value in values.items():
        if _NO_VALUE.fullmatch(value):
            return f"{{{name}}} is {f'only {value}' if value else 'empty'}"
    try:
        checked_question(inquiry.question)
    except SettingsError as error:
        return str(error)
    return None
