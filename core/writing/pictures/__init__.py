"""Boards as SVG, PNG and PDF. A `Board` draws itself with these, so they do not import it."""
