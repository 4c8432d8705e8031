"""A strict reader for each solver's own output format."""
