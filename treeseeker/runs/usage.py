"""What takes up disk space under the home folder."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from treeseeker.tools.index.stored import stored_indexes

_FOLDERS = ("cache", "models", "evaluations", "batch", "uploads", "tables")


@dataclass(frozen=True)
class Use:
    kind: str
    path: str
    bytes: int
    last_used: str | None = None
    sources: list[str] = field(default_factory=list)
    """The files and folders that an index is of."""


def disk_use(home: Path) -> list[Use]:
    """Each index is listed by itself, the longest unused first."""
    places = [("runs", home / "runs.sqlite"), ("checkpoints", home / "unfinished")]
    places += [("damaged runs", path) for path in sorted(home.glob("runs.damaged-*"))]
    places += [(name, home / name) for name in _FOLDERS]
    uses = [Use(kind, str(path), size) for kind, path in places if (size := _size(path))]
    for index in stored_indexes(home):
        used = index.last_used.isoformat(timespec="seconds")
        uses.append(Use("index", str(index.path), index.size, used, list(map(str, index.sources))))
    return uses


def _size(path: Path) -> int:
    total = 0
    for file in [path, *path.rglob("*")]:
        with suppress(FileNotFoundError):  # A journal comes and goes.
            total += file.lstat().st_size if file.is_file() else 0
    return total
