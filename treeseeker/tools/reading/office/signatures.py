"""Which reader a document needs, by its first bytes. Suffixes and servers often mislabel one."""

import io

from treeseeker.tools.reading import limits, registry
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.registry import FileReader

_HTML_STARTS = (b"<!doctype html", b"<html", b"<head", b"<body", b"<table")
_BY_MEMBER = {
    "word": registry.WORD,
    "xl": registry.WORKBOOK,
    "ppt": registry.SLIDES,
    "content.xml": registry.OPEN_DOCUMENT,
    "META-INF/container.xml": registry.EPUB,
}
_BY_STREAM = {
    "WordDocument": registry.OLD_WORD,
    "Workbook": registry.OLD_WORKBOOK,
    "Book": registry.OLD_WORKBOOK,
    "PowerPoint Document": registry.OLD_SLIDES,
}


def reader_by_signature(data: bytes) -> FileReader | None:
    start = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith(b"%pdf-"):
        return registry.PDF
    if start.startswith(b"{\\rtf"):
        return registry.RTF
    if data.startswith(b"PK\x03\x04"):
        return _by_members(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _by_streams(data)
    return registry.HTML if start.startswith(_HTML_STARTS) else None


def _by_members(data: bytes) -> FileReader:
    names = limits.open_package(data).namelist()
    if "encrypted-package" in names:
        raise UnreadableError("it is encrypted")
    members = {*names, *(name.partition("/")[0] for name in names)}
    for member, reader in _BY_MEMBER.items():
        if member in members:
            return reader
    raise UnreadableError("it is an archive, not a document")


def _by_streams(data: bytes) -> FileReader:
    import olefile  # type: ignore[import-untyped]

    if olefile.isOleFile(io.BytesIO(data)):
        with olefile.OleFileIO(io.BytesIO(data)) as storage:
            for stream, reader in _BY_STREAM.items():
                if storage.exists(stream):
                    return reader
    raise UnreadableError("it is encrypted, or not a document")
