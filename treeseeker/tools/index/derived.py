"""What is worked out from an index and kept beside it, so that the next start need not redo it."""

import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

FOLDER = "derived"


def recall(path: Path, version: str) -> bytes | None:
    """None if the file is missing, damaged or of another version."""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        seal, data = file.read(len(_seal(version, b""))), file.read()
        if seal == _seal(version, data):
            return data
    return None


def keep(path: Path, version: str, data: bytes) -> None:
    """A failure, as on a full disk, costs only time at the next start."""
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            with draft.open("wb") as file:
                file.writelines([_seal(version, data), data])
            draft.replace(path)


def _seal(version: str, data: bytes) -> bytes:
    return f"{version} {zlib.crc32(data):08x}\n".encode()
