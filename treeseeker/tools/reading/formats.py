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
from treeseeker.tools.reading.office.signatures import reader_by_signature
from treeseeker.tools.reading.passages import Content
from treeseeker.tools.reading.registry import FileReader
from treeseeker.tools.reading.text import decode, decode_html

SUFFIXES = frozenset(registry.BY_SUFFIX)


def read_file(path: Path, warn: Callable[[str], None]) -> Iterator[Document]:
    """The file's document, or one for each record, message and attachment in it."""
    with naming(str(path)):
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableError("it is not a regular file")
        if not (reader := registry.BY_SUFFIX.get(path.suffix.lower())):
            raise UnreadableError(f"its type is not one of {' '.join(sorted(SUFFIXES))}")
        if reader.takes == "path":
            yield from reader.load().read(path, warn)
            return
        limits.check_size(size, reader.max_bytes)
        uri = path.absolute().as_uri()
        content = parse_file(path.read_bytes(), reader, uri)
        content.title = content.title.strip() or _file_name(uri).stem
        document = assemble(content, uri=uri, kind="file")
    if content.warning:
        warn(f"{path}: {content.warning}")
    yield document


def read_bytes(data: bytes, *, uri: str, media_type: str | None, charset: str | None) -> Document:
    """The document in an HTTP response's body. `metadata["warning"]` names a part not read."""
    with naming(uri):
        limits.check_size(len(data), limits.MAX_FILE_BYTES)
        media_type = (media_type or "").partition(";")[0].strip().lower()
        reader = reader_by_signature(data) or _served_format(data, uri, media_type)
        content = _parse(data, reader, uri, charset)
        content.title = content.title.strip() or _file_name(uri).stem
        document = assemble(content, uri=uri, kind="web")
    if content.warning:
        document.metadata["warning"] = content.warning
    return document


def parse_file(data: bytes, reader: FileReader, uri: str, charset: str | None = None) -> Content:
    """`reader` is the one that the file's name asks for. A `.doc` is often RTF, an `.xls` HTML."""
    if reader.takes == "bytes":
        reader = reader_by_signature(data) or reader
    return _parse(data, reader, uri, charset)


def _served_format(data: bytes, uri: str, media_type: str) -> FileReader:
    named = registry.BY_MEDIA_TYPE.get(media_type) or registry.BY_SUFFIX.get(
        _file_name(uri).suffix.lower()
    )
    if named and named.takes != "path":
        return named
    if not media_type and data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<"):
        return registry.HTML
    if not media_type or media_type.startswith("text/") or media_type.endswith(("json", "/xml")):
        return registry.TEXT
    raise UnreadableError(f"{media_type} is not a type that can be read")


def _parse(data: bytes, reader: FileReader, uri: str, charset: str | None = None) -> Content:
    if not data:
        raise UnreadableError("it is empty")
    limits.check_size(len(data), reader.max_bytes)
    as_text = decode_html if reader is registry.HTML else decode
    source = data if reader.takes == "bytes" else as_text(data, charset)
    content: Content = reader.load().parse(source, uri)
    if not any(block.text.strip() for block in content.blocks):
        raise UnreadableError(content.warning or "it is empty of text")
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
        elif isinstance(error, MemoryError):
            cause = "memory ran out"
        elif isinstance(error, OSError) and error.strerror:
            cause = error.strerror.lower()
        else:
            cause = f"it is corrupt ({type(error).__name__}: {error!s:.120})"
        raise ReadError(" ".join(f"cannot read {name}: {cause}".split())) from error
