"""The formats that anydoc converts: from its document model to blocks.

The model knows struck text, but not hidden, deleted, raised or lowered text, so it would give 10⁶
as 106. It does know bold and italic, which no passage keeps. So each reader first rewrites its
file's formatting: what is not to be read becomes struck, raised text italic, and lowered text bold.
"""

from collections.abc import Iterator

import anydoc

from treeseeker.tools.reading.limits import UnreadableError, check_cells
from treeseeker.tools.reading.notation import Run, box, joined, numeral
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import EMPTY, Row, cell_of, table_blocks


def convert(data: bytes, kind: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise UnreadableError("it is encrypted") from None
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(f"it is past a limit of its format ({error})") from None


def content_of(document: anydoc.Document) -> Content:
    blocks = list(blocks_of(document.blocks))
    for note in document.notes:
        blocks.append(Block(f"[{note.id}] {cell_of(blocks_of(note.blocks)).text}"))
    return Content(blocks, blocks[0].text if blocks and blocks[0].role == "heading" else "")


def blocks_of(sources: list[anydoc.Block], *, marked: bool = True) -> Iterator[Block]:
    """Without `marked`, the file's formatting was not rewritten, and italic is only italic."""
    for source in sources:
        if source.list:
            yield from _items(source.list, marked)
        elif source.table:
            yield from _table(source.table, marked)
        elif source.blocks:
            yield from blocks_of(source.blocks, marked=marked)
        elif text := (source.text or joined(_runs(source.content or [], marked))).strip():
            is_heading = source.kind == "heading"
            yield Block(" ".join(text.split()), "heading") if is_heading else Block(text)


def _runs(inlines: list[anydoc.Inline], marked: bool) -> Iterator[Run]:
    for inline in inlines:
        if inline.content:
            yield from _runs(inline.content, marked)
        elif inline.kind == "line_break":
            yield Run("\n")
        elif inline.kind == "note_ref":
            yield Run(f"[{inline.note_id}]")
        elif inline.kind == "checkbox":
            yield Run(box(bool(inline.checked)) + " ")
        elif not (style := inline.style):
            yield Run(inline.text or "")
        elif not style.strike:
            position = "superscript" if style.italic else "subscript" if style.bold else None
            yield Run(inline.text or "", position if marked else None)


def _items(source: anydoc.List, marked: bool) -> Iterator[Block]:
    form = source.marker.replace("_alpha", "Letter").replace("_roman", "Roman")
    for number, item in enumerate(source.items, source.start):
        label = item.marker_label or f"{numeral(number, form)}."
        for index, block in enumerate(blocks_of(item.blocks, marked=marked)):
            if index or block.role in ("item", "row"):
                yield block
            elif source.marker != "bullet":
                yield Block(f"{label} {block.text}", block.role)
            else:
                yield block if block.role == "heading" else Block(f"- {block.text}", "item")


def _table(table: anydoc.Table, marked: bool) -> Iterator[Block]:
    slots = table.grid
    check_cells(sum(map(len, slots)))
    if table.kind == "layout" or len(slots) < 2 or all(len(row) < 2 for row in slots):
        cells = (slot.cell for row in slots for slot in row)
        yield from (b for cell in cells if cell for b in blocks_of(cell.blocks, marked=marked))
        return
    grid: list[Row] = []
    for line in slots:
        grid.append(row := [])
        for slot in line:
            if slot.cell:
                row.append(cell_of(blocks_of(slot.cell.blocks, marked=marked)))
            elif slot.origin_row is not None and slot.origin_col is not None:
                row.append(grid[slot.origin_row][slot.origin_col])
    width = max(map(len, grid))
    yield from table_blocks([row + [EMPTY] * (width - len(row)) for row in grid])
