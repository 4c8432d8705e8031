"""Looking for a disagreement on random boards, and shrinking it."""

MAX_SIZE = 14  # here, so that the command line can read it and import nothing more
DEFAULT_MAX_SIZE = 7
