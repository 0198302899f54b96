"""Word documents in the format from before 2007."""

import io
import re
import struct

import olefile  # type: ignore[import-untyped]

from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.office.converted import content_of, convert
from treeseeker.tools.reading.passages import Content

# A property is a code of two bytes and a value of one, so each is swapped where it stands.
# See `converted` for why.
_BOLD, _ITALIC, _STRIKE, _OUTLINE = b"\x35\x08", b"\x36\x08", b"\x37\x08", b"\x38\x08"
_DELETED, _HIDDEN, _DOUBLE_STRIKE, _POSITION = b"\x00\x08", b"\x3c\x08", b"\x53\x2a", b"\x48\x2a"
_SWAPS = {
    **{code + bytes([on]): _OUTLINE + b"\0" for code in (_BOLD, _ITALIC) for on in (1, 0x81)},
    **{
        code + bytes([on]): _STRIKE + b"\1"
        for code in (_DELETED, _HIDDEN, _DOUBLE_STRIKE)
        for on in (1, 0x81)
    },
    _POSITION + b"\1": _ITALIC + b"\1",
    _POSITION + b"\2": _BOLD + b"\1",
}
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_PAGE = 512
# Places in the file's header, as [MS-DOC] gives them.
_FLAGS, _STYLES, _RUN_PAGES = 0x0A, 0xA2, 0xFA
_ENCRYPTED, _SECOND_TABLE, _WORD_97 = 0x100, 0x200, 0xC0


def parse(data: bytes, uri: str) -> Content:
    file = io.BytesIO(data)
    with olefile.OleFileIO(file, write_mode=True) as storage:
        main = bytearray(storage.openstream("WordDocument").read())
        version, flags = (struct.unpack_from("<H", main, at)[0] for at in (2, _FLAGS))
        if flags & _ENCRYPTED:
            raise UnreadableError("it is encrypted")
        if version < _WORD_97:
            raise UnreadableError("it is from before Word 97; save it as .docx")
        name = "1Table" if flags & _SECOND_TABLE else "0Table"
        table = bytearray(storage.openstream(name).read())
        _mark_runs(main, table)
        _mark_styles(main, table)
        storage.write_stream("WordDocument", bytes(main))
        storage.write_stream(name, bytes(table))
        marked = file.getvalue()
    return content_of(convert(marked, "doc"))


def _mark_runs(main: bytearray, table: bytearray) -> None:
    start, size = struct.unpack_from("<II", main, _RUN_PAGES)
    count = (size - 4) // 8
    for number in struct.unpack_from(f"<{count}I", table, start + 4 * (count + 1)):
        page = (number & 0x3FFFFF) * _PAGE
        runs = main[page + _PAGE - 1]
        offsets = page + 4 * (runs + 1)
        for offset in set(main[offsets : offsets + runs]) - {0}:
            at = page + 2 * offset
            _mark(main, at + 1, at + 1 + main[at])


def _mark_styles(main: bytearray, table: bytearray) -> None:
    """Only the styles' own properties hold these bytes, so they are found without parsing."""
    start, size = struct.unpack_from("<II", main, _STYLES)
    codes = re.compile(b"|".join(re.escape(old) for old in _SWAPS if old[:2] != _DELETED))
    table[start : start + size] = codes.sub(lambda m: _SWAPS[m[0]], bytes(table[start:][:size]))


def _mark(stream: bytearray, at: int, end: int) -> None:
    """Swaps within one run's list of properties. A code's top three bits give its value's size."""
    while at + 2 < end:
        old = bytes(stream[at : at + 3])
        stream[at : at + 3] = _SWAPS.get(old, old)
        at += 2 + (_OPERAND_BYTES[old[1] >> 5] or old[2] + 1)
