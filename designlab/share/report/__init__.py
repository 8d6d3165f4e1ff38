"""Notebooks as one HTML file whose controls work with no Python."""
