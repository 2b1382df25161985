"""Meaning graphs and their similarity. Loads no model."""
