"""From the lines that the readers write for a table's rows, back to typed columns."""
