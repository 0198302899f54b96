"""Files and responses as documents. Every function is synchronous and safe in any thread."""

from treeseeker.tools.reading.dates import iso_date
from treeseeker.tools.reading.documents import read_text
from treeseeker.tools.reading.formats import SUFFIXES, read_bytes, read_file
from treeseeker.tools.reading.limits import MAX_FILE_BYTES
from treeseeker.tools.reading.pdf.scans import OCR_INSTALLED

_REVISION = 6
"""Raise it when the same file would give other passages, so that indexes are rebuilt."""
READER_VERSION = 10 * _REVISION + OCR_INSTALLED
"""It also changes when OCR is installed, so that the scans that were left out are then read."""

__all__ = [
    "MAX_FILE_BYTES",
    "READER_VERSION",
    "SUFFIXES",
    "iso_date",
    "read_bytes",
    "read_file",
    "read_text",
]
