"""The engines, and nothing else. They share no search code, and never import the checker."""
