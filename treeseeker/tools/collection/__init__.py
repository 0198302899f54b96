"""Questions about a whole collection: every match of a pattern, and SQL over its tables."""

from treeseeker.tools.collection.results import (
    Hit,
    Overview,
    QueryError,
    ScanRequest,
    ScanResult,
)

__all__ = ["Hit", "Overview", "QueryError", "ScanRequest", "ScanResult"]
