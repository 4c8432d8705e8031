"""Reading what other programs print, and judging it."""
