"""Which files the `--docs` paths stand for, and which were left out."""

import os
import stat
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from treeseeker.tools.reading import SUFFIXES

_FILES_NAMED = 10
_OTHER_TYPE = "files of its type cannot be read"


@dataclass
class Scan:
    stamps: dict[Path, str] = field(default_factory=dict)
    """Each file to index, with a value that changes whenever the file does."""
    warnings: list[str] = field(default_factory=list)
    left_out: dict[Path, str] = field(default_factory=dict)
    """Each file or folder that is not indexed, with the cause."""


def scan(roots: Sequence[Path], excluded: Collection[Path]) -> Scan:
    """Walk `roots`, meeting each real file once. A root is taken even if hidden or excluded."""
    found = Scan()
    seen = set(excluded) - set(roots)
    # Each path goes with its real one. Links wait at the back, so a file keeps its own name.
    queue = deque((root, _real(root)) for root in roots)
    links: deque[tuple[Path, Path]] = deque()
    while queue or links:
        path, real = (queue or links).popleft()
        if real in seen:
            continue
        try:
            status = path.stat()
            if stat.S_ISDIR(status.st_mode):
                seen.add(real)
                for child in sorted(path.iterdir()):
                    if child.name.startswith((".", "~$")):
                        continue
                    if not os.path.islink(child):  # noqa: PTH114 (the method can raise)
                        queue.append((child, real / child.name))
                    elif not _leads_above(child, real):
                        links.append((child, _real(child)))
            elif path.suffix.lower() not in SUFFIXES:
                found.left_out[path] = _OTHER_TYPE
            elif not stat.S_ISREG(status.st_mode):
                found.left_out[path] = "it is not a regular file"
            else:
                seen.add(real)
                found.stamps[path] = _stamp(status)
        except OSError as error:
            broken = os.path.islink(path) and not isinstance(error, PermissionError)  # noqa: PTH114
            cause = "broken link" if broken else (error.strerror or str(error)).lower()
            found.left_out[path] = cause
    troubles = ((path, cause) for path, cause in found.left_out.items() if cause != _OTHER_TYPE)
    found.warnings = [f"cannot read {path}: {cause}" for path, cause in troubles]
    if skipped := [path for path, cause in found.left_out.items() if cause == _OTHER_TYPE]:
        found.warnings.append(_skipped_line(skipped))
    found.warnings = [printable(warning) for warning in found.warnings]
    return found


def printable(warning: str) -> str:
    """A file's name need not be valid Unicode, but what is printed and stored must be."""
    return warning.encode(errors="replace").decode()


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise on a link to itself."""
    return Path(os.path.realpath(path))


def _leads_above(link: Path, folder: Path) -> bool:
    """Such a link is a loop, and following it would index all that lies beside the folder."""
    return folder.is_relative_to(_real(link))


def _stamp(status: os.stat_result) -> str:
    # The change time also moves when permissions do, or when a copy keeps the old file's date.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _skipped_line(skipped: list[Path]) -> str:
    """Where there are too many to name, as many types as possible are among those named."""
    one_of_each = {path.suffix.lower(): path for path in reversed(skipped)}
    named = sorted(list(dict.fromkeys([*one_of_each.values(), *skipped]))[:_FILES_NAMED])
    files = "1 file of a type" if len(skipped) == 1 else f"{len(skipped):,} files of types"
    more = f", and {len(skipped) - len(named):,} more" if len(skipped) > len(named) else ""
    return f"skipped {files} that cannot be read: {', '.join(path.name for path in named)}{more}"
