"""Models of a board, as text for other solvers."""
