"""Judging a program's output, and naming its mistake."""
