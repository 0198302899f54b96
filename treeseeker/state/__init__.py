"""The data of a run and its pure rules: goals, trees, facts, repair. No I/O and no model."""
