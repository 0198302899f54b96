"""Every match of a pattern in the text of a collection."""
