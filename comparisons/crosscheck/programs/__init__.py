"""External programs as solvers. They run with no shell, and are read as `judge` reads."""
