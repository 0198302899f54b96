"""Bytes to text, and plain text to paragraphs."""

import re

from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.passages import Block, Content

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\f")
_META_CHARSET = re.compile(rb"<meta[^<>]+charset\s*=\s*[\"']?(?!utf)([\w-]+)", re.IGNORECASE)
# Logs and old editors leave these in text, and they would pass for signs of a binary file.
_TERMINAL_CODES = bytes.maketrans(b"\x07\x08\x1a\x1b", b"    ")


def decode(data: bytes, charset: str | None = None) -> str:
    import chardet
    import webencodings  # type: ignore[import-untyped]

    # A server's charset is read as browsers read it: gb2312 means GBK, and latin1 Windows-1252.
    if declared := webencodings.lookup(charset or ""):
        return unix_lines(webencodings.decode(data, declared)[0])
    # UTF-16 is full of NULs, but the few that a fixed-width export leaves would pass for it too.
    sample = data.replace(b"\0", b" ") if data.count(0) * 10 < len(data) else data
    encoding = chardet.detect(
        sample.translate(_TERMINAL_CODES),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=True,
    )["encoding"]
    if not encoding:
        raise UnreadableError("it is binary data, not text")
    return unix_lines(data.decode(encoding, "replace").replace("\0", ""))


def decode_html(data: bytes, charset: str | None = None) -> str:
    """By the byte-order mark, then the server's charset, then the page's own."""
    meta = None if charset else _META_CHARSET.search(data, 0, 4096)
    # An editor that saves a page as UTF-8 leaves its old declaration in it.
    if meta and "\ufffd" in data.decode(errors="replace"):
        charset = meta[1].decode()
    return decode(data, charset)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which JSON allows but checkpoints and indexes refuse."""
    return text.encode(errors="replace").decode().replace("\0", "")


def paragraphs(text: str) -> list[Block]:
    return [Block(paragraph) for paragraph in _BLANK_LINE.split(text)]


def parse(text: str, uri: str) -> Content:
    return Content(paragraphs(text))
