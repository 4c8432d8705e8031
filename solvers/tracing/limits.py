"""A trace's defaults and limits, apart from its code so that `--help` can show them cheaply."""

DEFAULT_BACKEND = "propagate:forward"
DEFAULT_NODES = 5_000
MOST_NODES = 50_000
MOST_SEARCHES = 8
