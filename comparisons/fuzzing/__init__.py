"""Hunting for a disagreement on random boards, and shrinking it."""
