"""Certificates: proofs that a list of solutions is complete, which anyone can check."""
