"""Researching each row of a spreadsheet, or each file of a folder, into a sheet of answers."""
