"""A run on a terminal: as it happens, and when it has ended."""
