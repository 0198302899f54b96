"""Rich Text Format."""

import re
import struct
from contextlib import suppress

from treeseeker.tools.reading.office.converted import content_of, convert
from treeseeker.tools.reading.passages import Content

# See `converted` for why. An escaped backslash is matched too, so that `C:\\b` stays text.
_CONTROL = re.compile(rb"\\\\|\\(i|b|v|deleted|super|sub|nosupersub|up|dn)(?![a-zA-Z])(-?\d*)")
_MARKS = {b"v": rb"\strike", b"deleted": rb"\strike"}
_MARKS |= {b"super": rb"\i", b"up": rb"\i", b"sub": rb"\b", b"dn": rb"\b"}
_NO_EFFECT = rb"\outl0"


def parse(data: bytes, uri: str) -> Content:
    with suppress(UnicodeDecodeError):
        # Scripts write UTF-8 into the file as it is, whatever code page its first line names.
        data = re.sub("[^\0-\x7f]+", _escaped, data.decode("utf-8-sig")).encode()
    content = content_of(convert(_CONTROL.sub(_marked, data), "rtf"))
    unescaped = re.sub(rb"\\[\\{}]", b"", data)
    if b"\\bin" not in unescaped and unescaped.count(b"{") > unescaped.count(b"}"):
        content.warning = "it is cut short, so its end is missing"
    return content


def _escaped(letters: re.Match[str]) -> str:
    units = struct.iter_unpack("<h", letters[0].encode("utf-16-le"))
    return "{\\uc0" + "".join(f"\\u{unit}" for (unit,) in units) + "}"


def _marked(control: re.Match[bytes]) -> bytes:
    if not control[1]:
        return control[0]
    if control[1] == b"nosupersub":
        return rb"\i0\b0"
    if control[1] not in _MARKS:
        return _NO_EFFECT
    return _MARKS[control[1]] + (b"0" if control[2] == b"0" else b"1")
