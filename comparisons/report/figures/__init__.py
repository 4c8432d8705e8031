"""Charts, with their colours and axes."""
