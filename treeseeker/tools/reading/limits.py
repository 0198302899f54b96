"""How much a reader takes on, and how it refuses the rest."""

import io
import zipfile
from typing import Any

MAX_FILE_BYTES = 200_000_000
"""For a file that is read whole. JSON Lines is streamed, so there it bounds one line."""
MAX_HTML_BYTES = 20_000_000
MAX_JSON_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_PAGES = 5_000
MAX_OCR_PAGES = 500
MAX_OCR_PAGES_OF_DOWNLOAD = 10
MAX_PIXELS = 80_000_000
MAX_CELLS = 10_000_000


class UnreadableError(Exception):
    """The cause alone. The entry points add the name and raise `ReadError`."""


def check_size(size: int, limit: int, what: str = "its size") -> None:
    if size > limit:
        raise UnreadableError(
            f"{what}, {size / 1e6:,.1f} MB, is past the limit of {limit / 1e6:,.0f} MB"
        )


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise UnreadableError(f"a table is past the limit of {MAX_CELLS:,} cells")


def check_pages(count: int, what: str = "pages") -> None:
    if count > MAX_PAGES:
        raise UnreadableError(f"its {count:,} {what} are past the limit of {MAX_PAGES:,}")


def parse_xml(data: bytes) -> Any:
    """Entities stay unexpanded, so that a small file cannot grow or name another."""
    from lxml import etree  # type: ignore[import-untyped]

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))


def open_package(data: bytes) -> zipfile.ZipFile:
    """A document's archive, checked before anything in it is unpacked."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableError("it is encrypted")
    archive = zipfile.ZipFile(io.BytesIO(data))
    unpacked = sum(member.file_size for member in archive.infolist())
    check_size(unpacked, MAX_UNPACKED_BYTES, "its unpacked size")
    return archive
