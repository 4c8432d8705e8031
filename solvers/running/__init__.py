"""Running backends: in this process, on background threads, and in worker processes."""
