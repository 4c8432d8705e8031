"""The parts of a report, apart from any file format."""
