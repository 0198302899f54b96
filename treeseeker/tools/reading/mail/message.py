"""One e-mail: a document for its headers and text, and one for each attachment."""

import email
import email.policy
import mimetypes
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from treeseeker.errors import ReadError
from treeseeker.tools.document import Document
from treeseeker.tools.reading import limits, registry
from treeseeker.tools.reading.dates import iso_date
from treeseeker.tools.reading.documents import assemble
from treeseeker.tools.reading.formats import naming, parse_file
from treeseeker.tools.reading.html.blocks import fragment_blocks
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.text import decode, paragraphs, storable

Warn = Callable[[str], None]

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_MAX_FORWARDS = 10
_SIGNATURES = ("application/pgp-signature", "pkcs7-signature")


def read(path: Path, warn: Warn) -> Iterator[Document]:
    limits.check_size(path.stat().st_size, limits.MAX_FILE_BYTES)
    message = parse_message(path.read_bytes())
    yield from documents_of(message, path.absolute().as_uri(), (), str(path), warn)


def parse_message(data: bytes) -> EmailMessage:
    # An editor that saves a message again may add a byte-order mark, or make it UTF-16.
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        data = decode(data).encode()
    message = email.message_from_bytes(data.lstrip(), policy=email.policy.default)
    if not any(name in message for name in _HEADERS):
        raise UnreadableError("it is not an e-mail: it has no sender, date or subject")
    return message


def documents_of(
    message: EmailMessage, file_uri: str, place: tuple[str, ...], name: str, warn: Warn
) -> Iterator[Document]:
    """`place` leads to the message within its file, and `name` is what a warning calls it."""
    if len(place) > _MAX_FORWARDS:
        raise UnreadableError(f"it is forwarded past the limit of {_MAX_FORWARDS} times")
    headers = {key: " ".join(str(message[key]).split()) for key in _HEADERS if message[key]}
    published = iso_date(getattr(message["Date"], "datetime", None))
    texts: list[Block] = []
    attachments: dict[str, EmailMessage] = {}
    for part in _parts(message):
        if _is_body(part):
            texts += _body(part)
        else:
            label = _file_name(part)
            attachments[f"{len(attachments) + 1}-{label}" if label in attachments else label] = part
    if attachments:
        headers["Attachments"] = "; ".join(attachments)
    lines = Block("\n".join(f"{key}: {value}" for key, value in headers.items()))
    content = Content([lines, *texts], headers.get("Subject", "(no subject)"), published)
    yield _document(content, file_uri, place)
    for label, part in attachments.items():
        inner, called = (*place, label), f"{name}, attachment {label}"
        try:
            with naming(called):
                if forwarded := _forwarded(part, label):
                    yield from documents_of(forwarded, file_uri, inner, called, warn)
                    continue
                attached = _attachment(part, label, file_uri)
                attached.title = f"{label} (attached to: {content.title})"
                attached.published = attached.published or published
                if attached.warning:
                    warn(f"{called}: {attached.warning}")
                yield _document(attached, file_uri, inner)
        except ReadError as error:
            if isinstance(error.__cause__, MemoryError):
                raise error.__cause__ from None
            warn(str(error))


def _document(content: Content, file_uri: str, place: tuple[str, ...]) -> Document:
    fragment = "/".join(quote(step, safe="") for step in place)
    document = assemble(content, uri=f"{file_uri}#{fragment}".removesuffix("#"), kind="file")
    if place:
        document.metadata = {"id": "/".join(place)}
    return document


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """What a mail program shows or offers to save: no second copy of the text, and no logo."""
    kind = part.get_content_type()
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        children = [child for child in part.iter_parts() if isinstance(child, EmailMessage)]
        if kind == "multipart/alternative":
            # HTML keeps tables and struck text, and its plain twin is often only a stub.
            rich = [c for c in children if c.get_body(("html",)) is not None]
            children = rich[-1:] or children[:1]
        for child in children:
            yield from _parts(child)
    elif not kind.endswith(_SIGNATURES):
        is_embedded = kind.startswith("image/") and part["Content-ID"] and not part.is_attachment()
        if not is_embedded:
            yield part


def _is_body(part: EmailMessage) -> bool:
    kind = part.get_content_type()
    # A multipart whose boundary is lost is still text.
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    return is_text and not part.is_attachment() and not part.get_filename()


def _bytes(part: EmailMessage) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _charset(part: EmailMessage) -> str | None:
    """Programs that know no better say ASCII, whatever they send."""
    charset = part.get_content_charset()
    return None if charset == "us-ascii" else charset


def _body(part: EmailMessage) -> list[Block]:
    if not (data := _bytes(part)).strip():
        return []
    text = decode(data, _charset(part))
    if part.get_content_subtype() == "html":
        limits.check_size(len(data), limits.MAX_HTML_BYTES, "its HTML")
        return list(fragment_blocks(text))
    if str(part.get_param("format")).lower() == "flowed":
        # A line that ends in a space was broken only for sending.
        text = text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return paragraphs(text)


def _file_name(part: EmailMessage) -> str:
    unnamed = "unnamed" + (mimetypes.guess_extension(part.get_content_type()) or "")
    return " ".join(storable(part.get_filename() or unnamed).split())


def _forwarded(part: EmailMessage, label: str) -> EmailMessage | None:
    if part.get_content_type() == "message/rfc822":
        inner = part.get_payload(0)
        return inner if isinstance(inner, EmailMessage) else None
    return parse_message(_bytes(part)) if label.lower().endswith(".eml") else None


def _attachment(part: EmailMessage, label: str, file_uri: str) -> Content:
    by_name = registry.BY_SUFFIX.get(PurePosixPath(label).suffix.lower())
    reader = by_name or registry.BY_MEDIA_TYPE.get(part.get_content_type())
    if not reader and part.get_content_maintype() == "text":
        reader = registry.TEXT
    if not reader or reader.takes == "path":
        raise UnreadableError("attachments of its type cannot be read")
    return parse_file(_bytes(part), reader, file_uri, _charset(part))
