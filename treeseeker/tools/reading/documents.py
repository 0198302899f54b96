"""From parsed content, or text that is already at hand, to a `Document`."""

import hashlib
import re
from typing import Literal

from treeseeker.tools.document import Document
from treeseeker.tools.reading.dates import iso_date
from treeseeker.tools.reading.passages import MAX_CHARS, Block, Content, cut_passages
from treeseeker.tools.reading.text import paragraphs, storable, unix_lines

Kind = Literal["web", "file", "retriever"]

# A heading, a table's rule, a link or raised text. Without any, the text is left as it is.
_MARKUP = re.compile(r"\n#{1,6} |\|[ :]*--|--[ :]*\||\]\((?:http|/|#)|<su[bp]>|<table")
_MARKUP_SIGNS = "#|]<"


def read_text(
    text: str, *, uri: str, title: str, kind: Kind, published: str | None = None
) -> Document:
    """Plain or Markdown text as passages. Empty text gives none."""
    text = unix_lines(text)
    # Looking for a single character first is many times faster, and most records have none.
    if any(sign in text for sign in _MARKUP_SIGNS) and _MARKUP.search(f"\n{text}"):
        from treeseeker.tools.reading import markdown

        content = markdown.parse(storable(text), uri)
    else:
        content = Content([Block(text)] if len(text) <= MAX_CHARS else paragraphs(text))
    content.title = title or content.title
    content.published = iso_date(published) or content.published
    return assemble(content, uri=uri, kind=kind)


def assemble(content: Content, *, uri: str, kind: Kind) -> Document:
    passages = cut_passages(Block(storable(b.text), *b[1:]) for b in content.blocks)
    whole = "\n\n".join(passage.text for passage in passages)
    return Document(
        kind=kind,
        uri=uri,
        title=" ".join(storable(content.title).split()),
        published=content.published,
        passages=passages,
        links=content.links,
        digest=hashlib.sha256(whole.encode()).hexdigest(),
        metadata={},  # Given, since copying the default takes longer than reading a record.
    )
