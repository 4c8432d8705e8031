"""A reader for each format of board file."""
