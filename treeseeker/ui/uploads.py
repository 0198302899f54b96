"""Copies of the files dropped on the page. They are kept while a run or a table rests on them."""

import os
import re
import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from starlette.datastructures import UploadFile

from treeseeker.errors import SettingsError, StoreError
from treeseeker.runs.record import Record
from treeseeker.runs.store import RunStore
from treeseeker.tools.index.stored import stored_indexes
from treeseeker.tools.reading import SUFFIXES
from treeseeker.ui.tables import Tables

MAX_MEGABYTES = 200
MAX_FILES = 500
_MAX_NAME_BYTES = 200
_SETTLED_SECONDS = 3600
"""Another server may have just taken in a younger folder, and not yet stored its run."""
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*]' if os.name == "nt" else r"[\x00-\x1f\x7f]")


class Uploads:
    """Each request's files lie in a folder that is named after its run or table."""

    def __init__(self, home: Path, store: RunStore, tables: Tables) -> None:
        self._home = home
        self._folder = home / "uploads"
        self._store = store
        self._tables = tables

    def save(self, id: str, part: str, files: Sequence[UploadFile]) -> Path:
        names = [_name_of(file) for file in files]
        folder = self._folder / id / part
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(parents=True)
            for name, file in zip(names, files, strict=True):
                with _unused(folder, name).open("xb") as copy:
                    shutil.copyfileobj(file.file, copy)
        except OSError as error:
            raise StoreError(f"cannot keep the files in {self._folder}: {error.strerror}") from None
        return folder

    def shortened(self, message: str) -> str:
        """With each dropped file under the name that the user knows."""
        folder = re.escape(str(self._folder)) + r".\w+.(files|draft)"
        return re.sub(folder, "the files that you added", re.sub(folder + r"[/\\]", "", message))

    def used_by(self, record: Record) -> set[str]:
        places = [Path(path).as_uri() for path in record.settings.get("docs", [])]
        inside = f"{self._folder.as_uri()}/"
        return {
            uri.removeprefix(inside).partition("/")[0]
            for uri in [*places, *record.run.barred]
            if uri.startswith(inside)
        }

    def discard(self, id: str) -> None:
        """With every index that holds their text."""
        folder = self._folder / id
        if not folder.exists():
            return
        shutil.rmtree(folder, ignore_errors=True)
        for index in stored_indexes(self._home):
            if any(source.is_relative_to(folder) for source in index.sources):
                with suppress(StoreError):
                    index.remove()

    def discard_unused(self, ids: Iterable[str]) -> None:
        unused = {id for id in ids if not self._tables.exists(id)}
        runs = self._store.listing() if unused else []
        unused -= {run.run_id for run in runs}
        # Any other run that rests on them descends from the one that they came with.
        for run in (run for run in runs if unused and run.parent_run_id):
            try:
                unused -= self.used_by(self._store.load(run.run_id))
            except (SettingsError, StoreError):
                return
        for id in unused:
            self.discard(id)

    def sweep(self) -> None:
        """Clears up after runs that were deleted on the command line."""
        settled = time.time() - _SETTLED_SECONDS
        with suppress(OSError, StoreError):
            self.discard_unused(
                p.name for p in self._folder.iterdir() if p.stat().st_mtime < settled
            )


def _name_of(file: UploadFile) -> PurePosixPath:
    # A browser sends a quotation mark escaped.
    given = (file.filename or "").replace("%22", '"').replace("\\", "/").rpartition("/")[2]
    name = PurePosixPath(_UNSAFE.sub("_", given))
    if name.suffix.lower() not in SUFFIXES:
        raise SettingsError(
            f"“{given[:100]}” is of a type that cannot be read: take it out, or save it as a PDF, "
            "Word, Excel or text file"
        )
    # The index passes over hidden files and Word's lock files.
    stem = name.stem.lstrip(".~ ").encode(errors="replace")[:_MAX_NAME_BYTES]
    return PurePosixPath((stem.decode(errors="ignore") or "file") + name.suffix)


def _unused(folder: Path, name: PurePosixPath) -> Path:
    path, number = folder / name, 1
    while path.exists():
        number += 1
        path = folder / f"{name.stem} ({number}){name.suffix}"
    return path
