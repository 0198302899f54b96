"""Text that a service read for us. Its crawler meets the same walls as ours."""

from treeseeker.tools.document import Document
from treeseeker.tools.reading import read_text
from treeseeker.tools.reading.interstitials import refuse_wall
from treeseeker.tools.reading.limits import UnreadableError


def read_relayed(text: str, *, url: str, title: str, published: str | None = None) -> Document:
    """With no passages if the text is a cookie wall or a bot challenge."""
    document = read_text(text, uri=url, title=title, kind="web", published=published)
    try:
        refuse_wall(document.title, [passage.text for passage in document.passages], text)
    except UnreadableError:
        document.passages = []
    return document
