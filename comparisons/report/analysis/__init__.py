"""From runs to the figures that every format shows."""
