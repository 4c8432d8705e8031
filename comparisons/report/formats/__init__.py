"""A writer for each format of report."""
