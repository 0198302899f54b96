"""Search over the user's own files."""

from treeseeker.tools.index.entries import IndexedPassage
from treeseeker.tools.index.local import LocalIndex
from treeseeker.tools.index.stored import StoredIndex, stored_indexes

__all__ = ["IndexedPassage", "LocalIndex", "StoredIndex", "stored_indexes"]
