"""A heading within a box, such as "Tip", holds only until the box ends."""

import re
from collections.abc import Iterable, Iterator

from treeseeker.tools.reading.html.blocks import Placed
from treeseeker.tools.reading.html.tree import Element
from treeseeker.tools.reading.passages import Block

_BOX_TAGS = {"aside", "blockquote", "details", "fieldset", "figure"}
_BOX_NAMES = re.compile(
    r"(?<![a-z])(?:tip|hint|note|notice|warning|caution|important|danger|admonition|callout|alert"
    r"|example|sidebar|(?:info|fact)-?box|box)(?![a-z])",
    re.IGNORECASE,
)


def with_box_ends(placed: Iterable[Placed]) -> Iterator[Block]:
    """The blocks, and after each box with a heading, a return to the heading before it."""
    heading = ""
    open_boxes: list[tuple[Element, str]] = []
    for block, element in placed:
        while open_boxes and open_boxes[-1][0] not in (element, *element.iterancestors()):
            heading = open_boxes.pop()[1]
            yield Block(heading, "resume")
        if block.role == "heading":
            box = next((e for e in element.iterancestors() if _is_box(e)), None)
            is_new = box is not None and all(box is not other for other, _ in open_boxes)
            if is_new and element.tag != "h1" and not _only_frames(box, element):
                open_boxes.append((box, heading))
            heading = block.text
        yield block


def _is_box(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('role', '')}"
    return element.tag in _BOX_TAGS or bool(_BOX_NAMES.search(names))


def _only_frames(box: Element, heading: Element) -> bool:
    return bool(box.text_content().strip() == heading.text_content().strip())
