"""A row for each document: a batch over a folder, kept under the home so that it can be shown."""

import asyncio
import re
import shutil
from contextlib import aclosing, closing, suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from treeseeker.batch.folder import read_folder
from treeseeker.batch.ledger import BatchLedger
from treeseeker.batch.output import OutputFile
from treeseeker.batch.questions import Questions
from treeseeker.batch.runner import Batch
from treeseeker.batch.totals import Totals, within_totals
from treeseeker.errors import SettingsError, StoreError
from treeseeker.profiles import resources_for
from treeseeker.settings import Settings
from treeseeker.state.usage import Usage

MAX_COLUMNS = 12
_ROWS_AT_ONCE = 4
_SECONDS_BETWEEN_SAVES = 0.5


class StoredTable(BaseModel):
    id: str
    started: str
    folder: Path
    columns: list[str]
    """A question for each."""
    effort: str
    rows: list[list[str]] = []
    """As `batch` writes them."""
    runs: set[str] = set()
    """Those of rows in flight and of failed tries too."""
    usage: Usage = Usage()

    @property
    def questions(self) -> Questions:
        if not 0 < len(self.columns) <= MAX_COLUMNS:
            raise SettingsError(f"give from 1 to {MAX_COLUMNS} questions, each on its own line")
        if len(self.columns) == 1:
            return Questions.of(self.columns[0], None, of_folder=True)
        named = [f"{re.sub('[={}?]', '', text).strip()}={text}" for text in self.columns]
        try:
            return Questions.of(None, named, of_folder=True)
        except SettingsError as error:
            raise SettingsError(str(error).replace("--column", "the questions")) from None


class Tables:
    """Every method but `fill` blocks."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._folder = home / "tables"

    def _file(self, id: str) -> Path:
        return self._folder / id / "table.json"

    def exists(self, id: str) -> bool:
        return id.isalnum() and self._file(id).exists()

    def load(self, id: str) -> StoredTable:
        try:
            return StoredTable.model_validate_json(self._file(id).read_bytes())
        except (OSError, ValidationError):
            raise StoreError(f"the table in {self._file(id).parent} is damaged") from None

    def listing(self) -> list[StoredTable]:
        """Newest first."""
        found = []
        for file in self._folder.glob("*/table.json"):
            with suppress(StoreError):
                found.append(self.load(file.parent.name))
        return sorted(found, key=lambda table: table.started, reverse=True)

    def save(self, table: StoredTable) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._file(table.id).with_suffix(".draft")
        draft.parent.mkdir(exist_ok=True)
        draft.write_text(table.model_dump_json(), encoding="utf-8")
        draft.replace(self._file(table.id))

    def create(self, table: StoredTable) -> None:
        """What is wrong with the questions or the folder is raised before anything is stored."""
        read_folder(table.folder, table.questions, [self._home])
        self.save(table)

    def delete(self, id: str) -> None:
        shutil.rmtree(self._file(id).parent)

    async def fill(self, table: StoredTable, settings: Settings) -> None:
        """Researches the rows that are left, and raises whatever pauses the batch."""
        questions, output = table.questions, self._file(table.id).with_name("rows.csv")
        folder = await asyncio.to_thread(read_folder, table.folder, questions, [self._home])
        resources = await asyncio.to_thread(resources_for, settings)
        inquiries = list(folder.inquiries.values())
        with closing(BatchLedger(output)) as ledger:
            await asyncio.to_thread(folder.forget_outdated, ledger)
            resources.model = within_totals(resources.model, Totals(), ledger)
            batch = Batch(
                folder, questions, ledger, OutputFile(output, folder, questions.headers, ledger)
            )

            def save() -> None:
                rows = [row for _, row in sorted(batch.cells().items())]
                runs = table.runs | {e.run_id for e in map(ledger.get, inquiries) if e}
                if (rows, runs, ledger.spent) != (table.rows, table.runs, table.usage):
                    table.rows, table.runs, table.usage = rows, runs, ledger.spent
                    self.save(table)

            async def keep_saving() -> None:
                while True:
                    save()
                    await asyncio.sleep(_SECONDS_BETWEEN_SAVES)

            # The embedded model takes one call at a time, and waiting counts against a row's time.
            at_once = 1 if resources.model.name.startswith("local:") else _ROWS_AT_ONCE
            saving = asyncio.create_task(keep_saving())
            try:
                async with aclosing(resources):
                    pause = await batch.run(resources, batch.left(inquiries), at_once, _untold)
            finally:
                saving.cancel()
                save()
        if pause:
            raise pause


def _untold(*outcome: object) -> None:
    """The page reads each outcome from the saved rows."""
