"""The vector backend."""
