"""Exact comparison of solution sets, in bounded memory."""
