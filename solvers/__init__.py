"""The backends, and what runs them."""
