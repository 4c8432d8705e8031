"""Writers of solutions: text formats, terminal drawings and pictures."""
