"""A search, step by step: recorded, worded and drawn.

The limits stand here, apart from the code, so that a command's help can show them cheaply.
"""

DEFAULT_BACKEND = "propagate:forward"
DEFAULT_NODES = 5_000
MOST_NODES = 50_000
MOST_SEARCHES = 8
LARGEST_WALKED = 32  # a local search shows a number in every cell, at every step
