"""Questions about a whole collection: every match of a pattern, and SQL over its tables."""

from treeseeker.tools.collection.results import (
    Admits,
    Column,
    ExtraTables,
    Hit,
    Overview,
    QueryError,
    QueryResult,
    ScanRequest,
    ScanResult,
    TableInfo,
    Value,
)

__all__ = [
    "Admits",
    "Column",
    "ExtraTables",
    "Hit",
    "Overview",
    "QueryError",
    "QueryResult",
    "ScanRequest",
    "ScanResult",
    "TableInfo",
    "Value",
]
