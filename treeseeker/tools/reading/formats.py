"""Chooses the parser for a file or a response, and turns every failure into one line."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from treeseeker.errors import ReadError
from treeseeker.tools.document import Document
from treeseeker.tools.reading import limits, registry
from treeseeker.tools.reading.documents import assemble
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.passages import Content
from treeseeker.tools.reading.records import read_records
from treeseeker.tools.reading.registry import FileReader

_RECORDS = (".jsonl", ".ndjson")
_HTML_STARTS = (b"<!doctype html", b"<html", b"<head", b"<body")

SUFFIXES = frozenset([*registry.BY_SUFFIX, *_RECORDS])


def read_file(path: Path, warn: Callable[[str], None]) -> Iterator[Document]:
    """The file's document, or one for each record of JSON Lines."""
    suffix = path.suffix.lower()
    with naming(str(path)):
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableError("it is not a regular file")
        if suffix not in SUFFIXES:
            raise UnreadableError(f"its type is not one of {' '.join(sorted(SUFFIXES))}")
        if suffix in _RECORDS:
            yield from read_records(path, warn)
            return
        limits.check_size(size, limits.MAX_FILE_BYTES)
        uri = path.absolute().as_uri()
        content = _parse(path.read_bytes(), registry.BY_SUFFIX[suffix], uri)
        document = assemble(content, uri=uri, kind="file")
    if content.warning:
        warn(f"{path}: {content.warning}")
    yield document


def read_bytes(data: bytes, *, uri: str, media_type: str | None, charset: str | None) -> Document:
    """The document in an HTTP response's body."""
    with naming(uri):
        limits.check_size(len(data), limits.MAX_FILE_BYTES)
        media_type = (media_type or "").partition(";")[0].strip().lower()
        content = _parse(data, _served_format(data, uri, media_type), uri, charset)
        return assemble(content, uri=uri, kind="web")


def _served_format(data: bytes, uri: str, media_type: str) -> FileReader:
    """Servers mislabel downloads, so the first bytes outrank the header."""
    start = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith(b"%pdf-"):
        return registry.PDF
    if start.startswith(b"pk\x03\x04"):
        folders = {name.partition("/")[0] for name in limits.open_package(data).namelist()}
        if folders & {"word", "xl"}:
            return registry.WORD if "word" in folders else registry.WORKBOOK
        raise UnreadableError("it is an archive, not a document")
    if start.startswith(_HTML_STARTS):
        return registry.HTML
    if named := registry.BY_MEDIA_TYPE.get(media_type) or registry.BY_SUFFIX.get(
        _file_name(uri).suffix.lower()
    ):
        return named
    if not media_type and start.startswith(b"<"):
        return registry.HTML
    if not media_type or media_type.startswith("text/") or media_type.endswith(("json", "/xml")):
        return registry.TEXT
    raise UnreadableError(f"{media_type} is not a type that can be read")


def _parse(data: bytes, reader: FileReader, uri: str, charset: str | None = None) -> Content:
    if not data:
        raise UnreadableError("it is empty")
    content = reader.parse(data, uri, charset)
    content.title = content.title.strip() or _file_name(uri).stem
    if not any(block.text.strip() for block in content.blocks):
        raise UnreadableError("it is empty of text")
    return content


def _file_name(uri: str) -> PurePosixPath:
    return PurePosixPath(unquote(urlsplit(uri).path))


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise
    except Exception as error:
        # Parsers meet damaged input with errors of every class, and one file must not end a run.
        if isinstance(error, UnreadableError):
            cause = str(error)
        elif isinstance(error, OSError) and error.strerror:
            cause = error.strerror.lower()
        else:
            cause = f"it is corrupt ({type(error).__name__}: {error!s:.120})"
        raise ReadError(" ".join(f"cannot read {name}: {cause}".split())) from error
