"""A folder as a table, with a row for each file, and telling which files have changed."""

import hashlib
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from treeseeker.batch.ledger import BatchLedger, ledger_path
from treeseeker.batch.questions import Questions, RowQuestion
from treeseeker.batch.sheets import Sheet
from treeseeker.batch.table import Table
from treeseeker.errors import SettingsError
from treeseeker.text.user_input import checked_question
from treeseeker.tools.collection.corpus import natural_key
from treeseeker.tools.index.discovery import printable, scan

_NOT_UNICODE = "its name is not valid Unicode, which a run cannot store: rename it"


@dataclass
class Folder(Table):
    names: dict[int, str] = field(default_factory=dict)
    """Each row's path within the folder."""
    stamps: dict[Path, str] = field(default_factory=dict)
    other_outputs: list[str] = field(default_factory=list)
    """Sheets of other batches. They quote the documents, and so get no row."""

    skipped_status = "unreadable"

    def row(self, index: int, cells: list[str], warning: str) -> list[str]:
        return [self.names[index], *cells, warning]

    def version(self, inquiry: RowQuestion) -> tuple[str, str]:
        assert inquiry.document
        return self.stamps[inquiry.document], _digest(inquiry.document)

    def forget_outdated(self, ledger: BatchLedger) -> int:
        """Returns how many files have changed. Only one whose stamp has moved is read to tell."""
        changed = 0
        for inquiry in self.inquiries.values():
            assert inquiry.document
            if (entry := ledger.get(inquiry)) is None:
                continue
            if entry.unreadable:  # Trying again is free, and OCR may have been installed since.
                ledger.forget(inquiry)
            elif entry.stamp != self.stamps[inquiry.document]:
                stamp, digest = self.version(inquiry)
                if digest == entry.digest:
                    ledger.put(inquiry, entry.model_copy(update={"stamp": stamp}))
                else:
                    ledger.forget(inquiry)
                    changed += 1
        return changed


def read_folder(path: Path, questions: Questions, excluded: Collection[Path]) -> Folder:
    """`excluded` are the files and folders of the batch itself, which may lie inside."""
    root = path.resolve()
    checked_question(questions.about(root).question)
    found = scan([root], [Path(os.path.realpath(own)) for own in excluded])
    if root in found.left_out:
        raise SettingsError(f"cannot read {path}: {found.left_out[root]}")
    every = found.stamps.keys() | found.left_out.keys()
    outputs = {file for file in found.stamps if ledger_path(file) in every}
    files = sorted((f for f in every - outputs if not _is_ledger(f)), key=_natural_order)
    if not files:
        raise SettingsError(f"{path} has no files in it, or only hidden ones")
    blank = Sheet([], [[] for _ in range(len(files) + 1)], width=0)
    folder = Folder(blank, header=0, stamps=found.stamps)
    folder.other_outputs = sorted(file.relative_to(root).as_posix() for file in outputs)
    for index, file in enumerate(files, start=1):
        folder.names[index] = file.relative_to(root).as_posix()
        if file in found.left_out:
            folder.skipped[index] = found.left_out[file]
        elif printable(str(file)) != str(file):
            folder.skipped[index] = _NOT_UNICODE
        else:
            folder.inquiries[index] = questions.about(file)
    return folder


def _is_ledger(path: Path) -> bool:
    """SQLite leaves its journal beside the ledger when a batch is killed."""
    return re.search(r"\.(csv|tsv|txt|xls[xm])\.progress(-journal)?$", path.name, re.I) is not None


def _natural_order(path: Path) -> tuple[list[str], Path]:
    return [natural_key(part) for part in path.parts], path


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:  # Reading it for its row names the cause.
        return ""
