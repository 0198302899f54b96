"""Tells our own reports from the user's documents. As a source, a report would confirm itself."""

import os
import re
import zipfile
import zlib
from pathlib import Path

GENERATOR = "TreeSeeker"
WORD_PROPERTIES = "docProps/app.xml"

_EDGE = 400
_PROPERTIES_BYTES = 200_000
_OPENING = re.compile(
    rb'<meta name="generator" content="TreeSeeker">|\A\{\s+"run_id": "\w+",\s+"parent'
)
_CLOSING = re.compile(rb"\nRun [0-9a-f]{10}\b[^\n]*: [\d,]+ model calls?, [^\n]*\s*\Z")


def is_report(path: Path) -> bool:
    try:
        if path.suffix.lower() == ".docx":
            return _is_saved_by_us(path)
        with path.open("rb") as file:
            opening = file.read(_EDGE)
            file.seek(max(file.seek(0, os.SEEK_END) - _EDGE, 0))
            return bool(_OPENING.search(opening) or _CLOSING.search(file.read()))
    except OSError:
        return False


def _is_saved_by_us(path: Path) -> bool:
    """Once the user has saved it in an editor, it is theirs."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(WORD_PROPERTIES) as properties:
            return f"Application>{GENERATOR}<".encode() in properties.read(_PROPERTIES_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError):
        return False
