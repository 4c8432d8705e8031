"""Searches in worker processes, whose time and memory are limited from outside."""
