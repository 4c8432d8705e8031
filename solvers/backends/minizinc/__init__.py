"""Any installed MiniZinc solver, on our model or the user's."""
