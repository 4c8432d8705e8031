"""Reading output that follows no standard, as learners print it."""
