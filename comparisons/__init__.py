"""Cross-checking backends and other programs, and reporting on them."""
