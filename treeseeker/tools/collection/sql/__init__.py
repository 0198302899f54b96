"""Read-only SQL over the tables, on SQLite, with an account of the rows that went in."""
