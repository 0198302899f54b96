"""What a run can be for. Every job shares the search, and differs in its plan and its result."""
