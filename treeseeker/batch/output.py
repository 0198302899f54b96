"""The filled copy: where it may go, what it holds, and replacing it in one step."""

import csv
import hashlib
import io
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from treeseeker.batch import xlsx
from treeseeker.batch.ledger import BatchLedger, ledger_path
from treeseeker.batch.sheets import DELIMITED, WORKBOOKS
from treeseeker.batch.table import Table
from treeseeker.errors import SettingsError, StoreError
from treeseeker.report.plain import plain

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)*%?")


def check_destination(source: Path, path: Path) -> None:
    """Raises now what would otherwise cost a file, or show only after the research."""
    suffix, given = path.suffix.lower(), "" if source.is_dir() else source.suffix.lower()
    if path.is_dir():
        raise SettingsError(f"--output: {path} is a folder")
    if suffix not in (*DELIMITED, *WORKBOOKS) or (suffix == ".xlsm" and not given):
        raise SettingsError(f"--output: {path} must end in .csv or .xlsx")
    # Excel refuses a workbook whose ending is wrong about its macros.
    if suffix in WORKBOOKS and (suffix == ".xlsm") != (given == ".xlsm"):
        raise SettingsError(f"--output: {path} must end in {given}, as the input does")
    if not path.parent.is_dir():
        raise SettingsError(f"--output: there is no folder {path.parent}")
    if path.exists() and path.samefile(source):
        raise SettingsError("--output is the input file: name another, for the filled copy")
    if path.exists() and path.stat().st_size and not ledger_path(path).exists():
        raise SettingsError(
            f"--output: {path} exists, and no batch is known to have written it: "
            "name another file, or delete it"
        )


class OutputFile:
    def __init__(self, path: Path, table: Table, headers: list[str], ledger: BatchLedger) -> None:
        self.path = path
        self._table = table
        self._headers = headers
        self._ledger = ledger
        self._check_untouched()

    def write(self, cells: Mapping[int, list[str]]) -> None:
        rows = {self._table.header: self._headers, **cells}
        data = self._rendered({i: [plain(text) for text in row] for i, row in rows.items()})
        self._check_untouched()
        # Noted first, so that a kill at any moment leaves a file that is known as ours.
        self._ledger.note_output(_digest(data))
        target = self.path.resolve()
        draft = target.with_name(f".{target.name}.part")
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise StoreError(
                f"cannot write {self.path} ({error.strerror}): close it if it is open, and run "
                "the command again. Finished rows are kept"
            ) from None

    def _check_untouched(self) -> None:
        data = self.path.read_bytes() if self.path.exists() else b""
        if data and not self._ledger.wrote(_digest(data)):
            raise SettingsError(
                f"--output: {self.path} has changed since the batch wrote it: rename or delete "
                "it, and run the command again. Finished rows are kept"
            )

    def _rendered(self, ours: dict[int, list[str]]) -> bytes:
        sheet, suffix = self._table.sheet, self.path.suffix.lower()
        if sheet.package and suffix in WORKBOOKS:
            return xlsx.with_cells(
                sheet.package, sheet.member, sheet.width, ours, self._table.header
            )
        theirs = sheet.texts
        if suffix in DELIMITED:
            ours = {index: [_inert(text) for text in row] for index, row in ours.items()}
            # What was text in a workbook must not become a formula on its way out.
            theirs = [[_inert(text) for text in row] for row in theirs] if sheet.package else theirs
        rows = [
            [*row, *[""] * (sheet.width - len(row)), *ours[index]] if index in ours else row
            for index, row in enumerate(theirs)
        ]
        if suffix in WORKBOOKS:
            return xlsx.new_workbook(dict(enumerate(rows[sheet.has_hint :])))
        separator = "\t" if suffix == ".tsv" else sheet.separator
        text = io.StringIO()
        text.write(f"sep={separator}\r\n" * sheet.has_hint)
        csv.writer(text, delimiter=separator).writerows(rows[sheet.has_hint :])
        # Without the byte order mark, Excel takes UTF-8 for the system's legacy encoding.
        return text.getvalue().encode("utf-8-sig", "replace")


def _inert(text: str) -> str:
    """CSV has no types, so an apostrophe is all that keeps a spreadsheet from computing a cell."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
