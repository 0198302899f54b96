"""The indexes under a home, so that those no longer in use can be removed."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from treeseeker.errors import StoreError

SOURCES = "sources.json"


@dataclass(frozen=True)
class StoredIndex:
    path: Path
    sources: list[Path]
    """The files and folders that it indexes. Empty where an older release did not record them."""
    size: int
    """In bytes."""
    last_used: datetime

    def remove(self) -> None:
        """The next run on its sources builds it anew."""
        try:
            with lock_of(self.path).acquire(timeout=0), suppress(FileNotFoundError):
                shutil.rmtree(self.path)
        except Timeout:
            raise StoreError(f"the index {self.path} is being updated; try again later") from None
        except OSError as error:
            raise StoreError(f"cannot remove {self.path}: {error.strerror or error}") from error


def stored_indexes(home: Path) -> list[StoredIndex]:
    """The longest unused first. No index is opened."""
    found = []
    for folder in (home / "index").glob("[0-9a-f]" * 16):
        with suppress(FileNotFoundError):  # Another process may be rebuilding it.
            found.append(_described(folder))
    return sorted(found, key=lambda index: index.last_used)


def record_use(folder: Path, sources: Sequence[Path]) -> None:
    """On a full disk, an index that is up to date must still serve."""
    path, text = folder / SOURCES, json.dumps(list(map(str, sources)))
    with suppress(OSError):
        if _sources(folder) != list(sources):
            path.write_text(text, encoding="ascii")
        path.touch()


def lock_of(folder: Path) -> FileLock:
    """It lies beside the folder, which a rebuild removes."""
    return FileLock(folder.with_suffix(".lock"))


def _described(folder: Path) -> StoredIndex:
    statuses = [path.stat() for path in folder.rglob("*") if path.is_file()]
    changed = max((status.st_mtime for status in statuses), default=folder.stat().st_mtime)
    size = sum(status.st_size for status in statuses)
    return StoredIndex(folder, _sources(folder), size, datetime.fromtimestamp(changed, UTC))


def _sources(folder: Path) -> list[Path]:
    try:
        return list(map(Path, json.loads((folder / SOURCES).read_bytes())))
    except (OSError, ValueError, TypeError):
        return []
