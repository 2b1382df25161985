"""Readers of evaluation and training datasets."""
