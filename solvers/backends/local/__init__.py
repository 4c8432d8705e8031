"""Local search by min-conflicts, for one solution of a large board."""
