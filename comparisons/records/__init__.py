"""The file that keeps the runs of a comparison."""
