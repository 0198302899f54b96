"""Search over the user's own files."""

from treeseeker.tools.index.entries import IndexedPassage
from treeseeker.tools.index.local import LocalIndex

__all__ = ["IndexedPassage", "LocalIndex"]
