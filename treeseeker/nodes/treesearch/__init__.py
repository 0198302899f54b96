"""TreeSearch: plan goals, and grow a search tree for each."""
