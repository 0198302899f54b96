"""A table's rows as the page shows and exports them, each at its latest correction."""

from dataclasses import dataclass

from treeseeker.batch.cells import cells_of
from treeseeker.batch.xlsx import new_workbook
from treeseeker.report.plain import plain
from treeseeker.runs.listing import ListedRun
from treeseeker.runs.store import RunStore
from treeseeker.ui.tables import StoredTable

_CELL_WIDTH = 5


@dataclass(frozen=True)
class Cell:
    answer: str
    status: str
    quote: str
    source: str
    page: str


@dataclass(frozen=True)
class Row:
    texts: list[str]
    """The file, the parts of each cell, the run's id and the warning."""
    is_corrected: bool = False

    @property
    def file(self) -> str:
        return self.texts[0]

    @property
    def cells(self) -> list[Cell]:
        starts = range(1, len(self.texts) - 2, _CELL_WIDTH)
        return [Cell(*self.texts[start : start + _CELL_WIDTH]) for start in starts]

    @property
    def run_id(self) -> str:
        return self.texts[-2]

    @property
    def warning(self) -> str:
        return self.texts[-1]

    @property
    def is_left(self) -> bool:
        return any(cell.status in ("pending", "failed") for cell in self.cells)


def files_by_run(table: StoredTable) -> dict[str, str]:
    """The name is empty for a run that no row shows, such as a try that failed."""
    shown = {row.run_id: row.file for row in map(Row, table.rows)}
    return {id: shown.get(id, "") for id in table.runs}


def rows_of(table: StoredTable, store: RunStore) -> list[Row]:
    """It blocks."""
    inquiry = table.questions.about(table.folder)
    latest = _latest(table, store.listing())
    rows = []
    for row in map(Row, table.rows):
        if row.run_id in latest and (result := store.load(latest[row.run_id]).result):
            row = Row([row.file, *cells_of(inquiry, result), "\n".join(result.warnings)], True)
        rows.append(row)
    return rows


def _latest(table: StoredTable, runs: list[ListedRun]) -> dict[str, str]:
    """For a row's run, its newest descendant that has answered the same question."""
    origins: dict[str | None, ListedRun] = {}
    latest = {}
    for run in reversed(runs):
        origin = origins.get(run.parent_run_id)
        if run.run_id in table.runs:
            origins[run.run_id] = run
        elif origin and origin.question == run.question:
            origins[run.run_id] = origin
            if run.status in ("answered", "partial", "not_found"):
                latest[origin.run_id] = run.run_id
    return latest


def as_workbook(table: StoredTable, rows: list[Row]) -> bytes:
    lines = [table.questions.headers, *(row.texts for row in rows)]
    return new_workbook(
        {number: [plain(text) for text in line] for number, line in enumerate(lines)}
    )
