"""Reading what other programs print."""
