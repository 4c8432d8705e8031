"""Long counts: units of work, and the threads, checkpoints and clusters that run them."""
