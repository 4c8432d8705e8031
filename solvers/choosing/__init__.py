"""From a name, a sweep, a function or `auto` to a backend."""
