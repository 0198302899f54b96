"""ReTree: bind evidence to its passage, and backtrack on a confirmed contradiction."""
