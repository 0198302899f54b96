"""A table with its types, ready to be loaded."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice

from treeseeker.tools.collection.results import Column, TableInfo, Value
from treeseeker.tools.collection.tables.columns import decimal_mark, numbers_in, typed
from treeseeker.tools.collection.tables.grid import Grid
from treeseeker.tools.collection.tables.names import numbered, sql_name
from treeseeker.tools.collection.tables.totals import Cells, find_totals
from treeseeker.tools.reading.text import storable

SAMPLE_ROWS = 3


@dataclass
class Table:
    info: TableInfo
    """It has no name and no document yet."""
    values: list[Sequence[Value]]
    """Column by column."""
    starts: Sequence[int] = field(default_factory=list)
    ends: Sequence[int] = field(default_factory=list)
    """Where each row stands in the corpus."""


def table_of_grid(grid: Grid) -> Table:
    written = grid.columns()
    # Only a comma is taken as a sign: a point is also in German dates, versions and clause numbers.
    mark = "," if decimal_mark(texts for _, texts in written) == "," else ""
    columns = [Cells(header, texts, numbers_in(header, texts, mark)) for header, texts in written]
    totals = find_totals(columns, grid.sections.keys())
    notes = [*totals.notes(columns), *grid.notes()]
    if len(grid.sections) > 1:
        columns.append(Cells("section", grid.section_cells(), {}))
        notes.append("the rows stand in groups; the last column has the line above each group")
    kept = [row not in totals.rows for row in range(len(grid))]
    if totals.rows:
        columns = [c._replace(texts=list(compress(c.texts, kept))) for c in columns]
    table = _typed(columns, grid.heading, notes)
    table.starts, table.ends = grid.starts, grid.ends
    if totals.rows:
        table.starts, table.ends = (
            list(compress(grid.starts, kept)),
            list(compress(grid.ends, kept)),
        )
    return table


def table_of_records(records: Sequence[Mapping[str, str]]) -> Table:
    headers: Collection[str] = dict.fromkeys(key for record in records for key in record) or [""]
    columns = []
    for header in headers:
        texts = [storable(record.get(header) or "").strip() for record in records]
        columns.append(Cells(header, texts, numbers_in(header, texts)))
    return _typed(columns, "", [] if records else ["it has no rows, and so no columns"])


def _typed(columns: list[Cells], heading: str, notes: list[str]) -> Table:
    read = [typed(column.texts, column.numbers) for column in columns]
    wanted = [sql_name(c.header or str(n), "column") for n, c in enumerate(columns, 1)]
    names = numbered([*wanted, *(f"{name.rstrip('_')}_text" for name in wanted)])
    described: list[Column] = []
    values: list[Sequence[Value]] = []
    for index, (column, found) in enumerate(zip(columns, read, strict=True)):
        name, twin = names[index], names[len(columns) + index]
        described.append(Column(name, column.header, found.type, found.unit))
        values.append(found.values)
        remarks = list(found.notes)
        if found.keeps_text:
            described.append(Column(twin, column.header, "text"))
            values.append([text or None for text in column.texts])
            remarks.append(f"is in {twin} as written")
        if remarks:
            notes.append(f"{name} {'; it '.join(remarks)}")
    rows = list(islice(zip(*values, strict=True), SAMPLE_ROWS))
    return Table(TableInfo("", None, heading, len(values[0]), described, rows, notes), values)
