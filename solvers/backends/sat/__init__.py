"""N-Queens as Boolean satisfiability, on the solvers that PySAT ships."""
