"""Web pages. Trafilatura flattens merged cells, so the text comes from our own walk."""

import warnings
from copy import deepcopy

from treeseeker.tools.document import Link
from treeseeker.tools.reading.html.blocks import Placed, flatten_notation, walk
from treeseeker.tools.reading.html.boxes import with_box_ends
from treeseeker.tools.reading.html.content import letters, main_content
from treeseeker.tools.reading.html.metadata import page_title, published_date
from treeseeker.tools.reading.html.tree import Element, load
from treeseeker.tools.reading.interstitials import refuse_wall
from treeseeker.tools.reading.links import web_links
from treeseeker.tools.reading.passages import Block, Content

# Trafilatura's downloader, which is not used, prints this when it is imported.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")
import trafilatura  # noqa: E402

_ARTICLE_LETTERS = 400
_MAX_JUDGED_CHARS = 50_000
"""Trafilatura's time grows faster than a page's text. With more than this, the markup decides."""


def parse(text: str, uri: str) -> Content:
    tree = load(text)
    published = published_date(tree)
    linked_data = [deepcopy(s) for s in tree.xpath("//script[@type='application/ld+json']")]
    flatten_notation(tree)
    title, placed = page_title(tree), list(walk(tree))
    is_long = sum(len(each.block.text) for each in placed) > _MAX_JUDGED_CHARS
    chosen = None if is_long else _chosen_lines(tree, linked_data)
    kept = main_content(tree, placed, chosen) or placed
    blocks = list(with_box_ends(kept))
    found = len(letters("".join(block.text for block in blocks)))
    if chosen and len(letters("".join(chosen))) > max(_ARTICLE_LETTERS, 2 * found):
        # The article is only in JSON-LD, or in markup that the walk does not follow.
        blocks = [Block(line) for line in chosen]
    refuse_wall(title, [block.text for block in blocks], tree.text_content())
    return Content(blocks, title, published, _links(tree, kept, uri))


def _chosen_lines(tree: Element, linked_data: list[Element]) -> list[str]:
    copy = deepcopy(tree)
    for script in linked_data:
        script.tail = None
        copy.append(script)
    return (trafilatura.extract(copy, include_comments=False) or "").splitlines()


def _links(tree: Element, kept: list[Placed], uri: str) -> list[Link]:
    """The agent is shown only some links, so those of the content go first."""
    sources = [*dict.fromkeys(each.element for each in kept), tree]
    anchors = dict.fromkeys(anchor for source in sources for anchor in source.iter("a"))
    targets = (
        (
            a.text_content().strip() or a.get("title") or a.xpath("string(.//@alt)"),
            a.get("href", ""),
        )
        for a in anchors
    )
    return web_links(targets, uri, tree.xpath("string(//base/@href)"))
