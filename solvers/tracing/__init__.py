"""A search, step by step: recorded, worded and drawn."""
