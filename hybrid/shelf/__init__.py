"""Indexing a shelf of sources, and what searching many sources at once needs."""
