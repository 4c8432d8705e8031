"""Boards as SVG, PNG and PDF."""
