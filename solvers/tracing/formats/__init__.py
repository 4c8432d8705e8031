"""A trace as text, JSON, a picture or a page."""
