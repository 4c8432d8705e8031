"""Local search: the textbook methods to teach from, and a compiled one for large boards."""
