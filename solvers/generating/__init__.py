"""Seeded instances: three random models, and puzzles with one solution."""
