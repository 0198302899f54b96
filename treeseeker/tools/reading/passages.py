"""What every format is parsed into, and how that is cut into passages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, NamedTuple

from treeseeker.text.sentences import split_sentences
from treeseeker.tools.document import Link, Passage

MIN_CHARS = 300
MAX_CHARS = 900
_MAX_HEADING_CHARS = 200


class Block(NamedTuple):
    text: str
    role: Literal["paragraph", "heading", "item", "term", "row", "resume"] = "paragraph"
    """A `term` stays with the definition that follows it. `resume` adds no text: it names the
    earlier heading that holds again from here."""
    page: int | None = None
    ocr: bool = False


@dataclass
class Content:
    blocks: list[Block]
    title: str = ""
    published: str | None = None
    links: list[Link] = field(default_factory=list)
    warning: str = ""
    """What part of the file could not be read."""


def cut_passages(blocks: Iterable[Block]) -> list[Passage]:
    """Passages that cross no page and no section. A heading also opens its section's text."""
    passages: list[Passage] = []
    text, heading, last = "", None, Block("")
    for block in chain(_pieces(blocks), [Block("", "resume")]):
        if text and _starts_passage(text, last, block):
            passages.append(Passage(text=text, page=last.page, heading=heading, ocr=last.ocr))
            text = ""
        if block.role in ("heading", "resume"):
            heading = block.text or None
        if block.role == "resume":
            continue
        if text:
            text += "\n" if _is_tight(last, block) else "\n\n"
        text, last = text + block.text, block
    return passages


def _is_tight(last: Block, block: Block) -> bool:
    """A blank line is left out only where the sentence splitter sees the bound without it."""
    is_list = {last.role, block.role} <= {"item", "term"}
    return is_list or (last.role == block.role and " | " in block.text)


def _starts_passage(text: str, last: Block, block: Block) -> bool:
    if block.role == "resume" or (block.page, block.ocr) != (last.page, last.ocr):
        return True
    if last.role == "heading":
        return len(text) > MIN_CHARS
    if last.role == "term" and block.role != "heading":
        return len(text) > MAX_CHARS
    if block.role == "heading" or len(text) + len(block.text) + 2 > MAX_CHARS:
        return True
    if block.role == "term":
        return len(text) >= MIN_CHARS
    return block.role == "paragraph" and min(len(text), len(block.text)) >= MIN_CHARS


def _pieces(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        text = block.text.strip()
        role = block.role
        if role == "heading" and len(text) > _MAX_HEADING_CHARS:
            role = "paragraph"
        if role == "resume":
            yield Block(text[:_MAX_HEADING_CHARS], role)
        elif len(text) > MAX_CHARS:
            # The rest of a long row would otherwise not say what it is about.
            lead = _row_lead(text) if role == "row" else ""
            for number, part in enumerate(_parts(text, MAX_CHARS - len(lead))):
                yield Block(lead + part if number else part, role, block.page, block.ocr)
        elif text:
            yield Block(text, role, block.page, block.ocr)


def _row_lead(row: str) -> str:
    end = row.rfind(" | ", 0, 150)
    return row[: end + 3] if end > 0 else ""


def _parts(text: str, limit: int) -> Iterator[str]:
    """Runs of whole sentences, of even size so that the last is no stray line."""
    target = len(text) / -(-len(text) // limit)
    spans = split_sentences(text)
    start, end = spans[0]
    for next_start, next_end in spans[1:]:
        full = end - start >= target and len(text) - next_start >= MIN_CHARS
        if full or next_end - start > limit:
            yield text[start:end]
            start = next_start
        end = next_end
    yield text[start:end]
