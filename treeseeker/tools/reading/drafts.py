"""All the text of a draft, with what a source's reader would leave out as clutter."""

from collections.abc import Sequence
from pathlib import Path

from treeseeker.tools.document import Document
from treeseeker.tools.reading.text import decode, decode_html

_SHOWN_FIELDS = ("title", "subtitle", "description", "summary")


def whole_text(path: Path, documents: Sequence[Document]) -> str:
    """`documents` is the file as `read_file` has read it."""
    texts = [passage.text for document in documents for passage in document.passages]
    if path.suffix.lower() in (".html", ".htm", ".xhtml"):
        from treeseeker.tools.reading.html.blocks import flatten_notation, walk
        from treeseeker.tools.reading.html.tree import load

        flatten_notation(tree := load(decode_html(path.read_bytes())))
        texts = [placed.block.text for placed in walk(tree)]
    elif path.suffix.lower() in (".md", ".markdown"):
        from treeseeker.tools.reading.markdown import body_blocks, by_plain_name, front_matter

        written, body = front_matter(decode(path.read_bytes()))
        fields = by_plain_name(written)
        texts = [str(fields[name]) for name in _SHOWN_FIELDS if fields.get(name)]
        texts += [block.text for block in body_blocks(body)]
    return "\n\n".join(texts)
