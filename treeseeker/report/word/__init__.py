"""Word files: the report, and a copy of a checked draft with comments."""
