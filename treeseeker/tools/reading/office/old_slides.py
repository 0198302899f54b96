"""PowerPoint files in the format from before 2007."""

import io
import struct
from collections.abc import Iterator

import olefile  # type: ignore[import-untyped]

from treeseeker.tools.reading.notation import Run, joined
from treeseeker.tools.reading.office.converted import blocks_of, convert
from treeseeker.tools.reading.office.decks import as_notes
from treeseeker.tools.reading.passages import Block, Content

# Kinds of record, and the bytes that each bit of a format's mask stands for, as in [MS-PPT].
_TEXTS, _FORMATS, _CONTAINER = {4000: "utf-16-le", 4008: "latin-1"}, 4001, 0xF
_BEFORE_TABS = {0xF: 2, 0x40: 2, 0x80: 2, 0x10: 2, 0x20: 4, 0x800: 2, 0x1000: 2, 0x2000: 2}
_BEFORE_TABS |= {0x4000: 2, 0x100: 2, 0x400: 2, 0x8000: 2}
_TABS, _AFTER_TABS = 0x100000, {0x10000: 2, 0xE0000: 2, 0x200000: 2}
_BEFORE_RISE = {0xFFFF: 2, 0x10000: 2, 0x200000: 2, 0x400000: 2, 0x800000: 2, 0x20000: 2}
_BEFORE_RISE |= {0x40000: 4}
_RISE = 0x80000


def parse(data: bytes, uri: str) -> Content:
    blocks: list[Block] = []
    for source in convert(data, "ppt").blocks:
        # An asterisk stands where the page's number would be filled in.
        found = [block for block in blocks_of([source], marked=False) if block.text != "*"]
        blocks += as_notes(found) if source.kind == "block_quote" else found
    # The converter gives 10⁶ as 106, so paragraphs with raised text are looked up in the file.
    exact = dict(_shifted_paragraphs(data))
    for index, block in enumerate(blocks):
        plain = block.text.removeprefix("- ").removeprefix("Notes: ")
        if plain in exact:
            blocks[index] = block._replace(text=block.text.removesuffix(plain) + exact[plain])
    return Content(blocks, blocks[0].text if blocks and blocks[0].role == "heading" else "")


def _shifted_paragraphs(data: bytes) -> Iterator[tuple[str, str]]:
    with olefile.OleFileIO(io.BytesIO(data)) as storage:
        stream = storage.openstream("PowerPoint Document").read()
    at, text = 0, ""
    while at + 8 <= len(stream):
        version, kind, size = struct.unpack_from("<HHI", stream, at)
        at += 8
        if version & _CONTAINER == _CONTAINER:
            continue
        if kind in _TEXTS:
            text = stream[at : at + size].decode(_TEXTS[kind], "replace").replace("\v", "\n")
        elif kind == _FORMATS and text:
            exact = joined(_runs(text, stream[at : at + size]))
            pairs = zip(text.split("\r"), exact.split("\r"), strict=False)
            yield from ((plain.strip(), own.strip()) for plain, own in pairs if plain != own)
            text = ""
        at += size


def _runs(text: str, formats: bytes) -> Iterator[Run]:
    """The formats of the paragraphs come first, and are only stepped over."""
    at = covered = 0
    while covered <= len(text) and at + 10 <= len(formats):
        count, _, mask = struct.unpack_from("<IHI", formats, at)
        at += 10 + _size(mask, _BEFORE_TABS)
        if mask & _TABS:
            at += 2 + 4 * int.from_bytes(formats[at : at + 2], "little")
        at, covered = at + _size(mask, _AFTER_TABS), covered + count
    covered = 0
    while at + 8 <= len(formats):
        count, mask = struct.unpack_from("<II", formats, at)
        at += 8 + _size(mask, _BEFORE_RISE)
        rise = int.from_bytes(formats[at : at + 2], "little", signed=True) if mask & _RISE else 0
        position = "superscript" if rise > 0 else "subscript" if rise < 0 else None
        yield Run(text[covered : covered + count], position)
        at, covered = at + _size(mask, {_RISE: 2}), covered + count
    yield Run(text[covered:])


def _size(mask: int, fields: dict[int, int]) -> int:
    return sum(size for bits, size in fields.items() if mask & bits)
