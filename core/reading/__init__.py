"""Readers of boards, archives and published verdicts. Files are parsed, never evaluated."""
